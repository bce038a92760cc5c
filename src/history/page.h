/* history.html: a chart for each case, and for each step the commits, the pipes and the lines that moved. */
#pragma once

#include "history/timeline.h"

bool history_page_write(const char *path, const struct commit_timeline *timeline, struct error *err);
/* The same from the history in `folder`. */
bool history_page_refresh(const char *path, const char *folder, const struct repository *repository, struct error *err);
