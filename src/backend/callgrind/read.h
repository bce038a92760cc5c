/* From a run's dumps to the profile. */
#pragma once

#include "backend/backend.h"

/* In the findings of a measuring pass: {conditions, warning}. */
#define RUN_KEY "callgrind_run"

/* Why a feature is missing. */
#define GAP_NO_DEVICE "callgrind counts a host program's instructions; it measures no time and no device"
#define GAP_NO_CACHES "no caches were simulated; run callgrind with --cache-sim=yes"
#define GAP_NO_LINES "the code that ran has no line tables; build it with -g"

extern const char *const callgrind_absent_features[];

struct read_report {
    bool cut;           /* a dump does not reach its end */
    bool has_own_lines; /* the user's own code has source lines, or none of it ran */
    bool lost_launches; /* a kernel that was chosen has no launch */
};

bool callgrind_read_reporting(const struct native *native, struct profile *profile, struct read_report *report,
                              struct error *err);
bool callgrind_read(const struct native *native, struct profile *profile, struct error *err);
