/* The third step: runs the remaining passes, with their retries, repeats and follow-ups. */
#pragma once

#include "collect/dependencies.h"
#include "collect/schedule.h"

/* Before the first profiler it takes the device and runs the build's steps. A pass that fails, and an abort, are not
 * errors: they are in the schedule's account. */
bool execute(struct schedule *schedule, struct dependencies *dependencies, struct workspace *workspace,
             struct error *err);
