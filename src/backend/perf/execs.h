/* Works around a fault of perf's unwinder, seen in release 6.1.
 *
 * perf does not forget a process's mappings when it execs, and takes a library to start at the lowest of them. When the
 * earlier program's C library lay lower, as it does every second time, no stack can be followed through it. */
#pragma once

#include "base/error.h"

/* Edits a recording in place, so that a process keeps no mapping from before its last exec. What cannot be understood
 * is left for perf to judge. */
bool execs_forget_earlier_mappings(const char *recording, struct error *err);
/* The same for its bytes, which must be aligned to 8. */
void execs_edit(char *bytes, size_t length);
