/* From a run's dumps to the profile. */
#pragma once

#include "backend/callgrind/read/launch.h"

/* Why a feature is missing. */
#define GAP_NO_DEVICE "callgrind counts a host program's instructions, and measures no time and no device"
#define GAP_NO_CACHES "no caches were simulated; run callgrind with --cache-sim=yes"
#define GAP_NO_LINES "the code that ran has no line tables; build it with -g"

extern const char *const callgrind_absent_features[];

/* profile.c. `dumps` are those at `native->path`. */
bool callgrind_read_dumps(const struct native *native, const dump_set *dumps, struct profile *profile,
                          struct read_report *report, struct error *err);
bool callgrind_read(const struct native *native, struct profile *profile, struct error *err);
