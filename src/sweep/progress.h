/* A line for each point that ends: how it went, the best so far, and the time left. */
#pragma once

#include "sweep/runner.h"

struct sweep_progress {
    const struct space *space;
    size_t total; /* the caller sets it */
    size_t ended_count;
    size_t new_count;
    size_t twin_count;
    size_t old_failure_count;
    size_t provisional_count;
    double started_seconds;
    double printed_seconds;
    const struct attempt *best; /* of the shape that is under way */
    char unit[64];
};

struct sweep_progress progress_start(const struct space *space);
void progress_point_ended(struct sweep_progress *progress, const struct attempt *attempt);
/* Says what was not measured now. */
void progress_conclude(const struct sweep_progress *progress);
/* A reason in one line, with the first line of its log that tells of an error. The caller frees it. */
char *reason_in_short(const char *reason);
