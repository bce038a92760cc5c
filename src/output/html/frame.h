/* The frame around every page: its head, its styles and its script, from templates/report. */
#pragma once

#include "base/error.h"
#include "output/page/page.h"

/* `page` is in HTML. The page's policy forbids every request, and every script but ours. */
bool frame_write(const char *path, const char *title, const struct page *page, bool with_script, struct error *err);
