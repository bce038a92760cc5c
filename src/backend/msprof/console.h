/* The profiler's console output, for when that is all a user has kept: it repeats each launch's basic facts. */
#pragma once

#include "backend/msprof/outline.h"

/* The log of a failed run is an error that explains it. */
bool console_read(struct outline *outline, launch_visitor visit, void *context, struct error *err);
/* Fails if a log that was saved above the folder `run`, but within `found_in`, is that run's alone and tells of a
 * failure. `found_in` may be NULL. */
bool console_check_beside(const char *run, const char *found_in, struct error *err);
