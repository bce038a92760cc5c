/* One run of a program, with as little as can be between the clock and it.
 *
 * This runs inside a pass, so the supervisor of base/process.h already holds the deadline and the descendants. Its
 * keeper process would be timed too, and so the program is started directly. */
#pragma once

#include "backend/perf/counters.h"

struct timed_run_spec {
    char *const *argv;
    int output_descriptor; /* where the program's two streams go */
    int error_descriptor;
    const struct counter_event *events; /* optional */
    double *counts;                     /* gets COUNTER_COUNT values, if there are events */
};

/* `return_code` is as in `struct process_result`. A program that cannot be started is an error. */
bool timed_run(const struct timed_run_spec *spec, struct timing *out, int *return_code, struct error *err);
