/* From a run's dumps to the profile. */
#pragma once

#include "backend/backend.h"

/* In the findings of a measuring pass: {conditions, warning}. */
#define RUN_KEY "callgrind_run"

struct read_report {
    bool cut;           /* a dump does not reach its end */
    bool has_own_lines; /* the user's own code has source lines, or none of it ran */
    bool lost_launches; /* a kernel that was chosen has no launch */
};

bool callgrind_read_reporting(const struct native *native, struct profile *profile, struct read_report *report,
                              struct error *err);
bool callgrind_read(const struct native *native, struct profile *profile, struct error *err);
