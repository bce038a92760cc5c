/* The frame around every page: its head, its styles and its script, from templates/report. */
#pragma once

#include "base/error.h"

/* `title` is text and `body` is HTML. The page's policy forbids every request, and every script but ours. */
bool frame_write(const char *path, const char *title, const char *body, bool with_script, struct error *err);
