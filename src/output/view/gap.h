/* The one line that stands in for a missing section: why it is missing, and what to run. */
#pragma once

#include "output/page/page.h"
#include "result/result.h"

/* `feature` is a name of profile/feature.h. The line follows a colon, and its commands are between backquotes.
 * The caller frees it. */
char *gap_line(const struct result *result, const char *feature);
void view_gap(struct page *page, const struct result *result, const char *feature);
