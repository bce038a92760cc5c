/* The one line that stands in for a missing section: why it is missing, and what to run. */
#pragma once

#include "result/result.h"

/* `feature` is a name of profile/feature.h. The line follows a colon, and its commands are between backquotes.
 * The caller frees it. */
char *gap_line(const struct result *result, const char *feature);
/* Each feature that has a section, to its line. */
json_t *gap_lines(const struct result *result);
