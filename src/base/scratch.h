/* Private folders under TMPDIR. For the main thread only. */
#pragma once

#include "base/error.h"

/* Declare the result `AUTO_SCRATCH char *` to have it removed. NULL on failure. While one exists SIGPIPE waits, so that
 * `show ARCHIVE | head` leaves nothing. Those that another signal left a day ago or more are removed here. */
char *scratch_new(struct error *err);
/* The same with no space in its path: under /tmp if TMPDIR has one. */
char *scratch_new_without_spaces(struct error *err);
void scratch_release(char **path);
#define AUTO_SCRATCH AUTO(scratch_release)
