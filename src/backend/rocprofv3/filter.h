/* Which launches count. rocprofv3 traces them all, so the choice is made when the trace is read. */
#pragma once

#include "backend/job.h"

#include <regex.h>

/* A zeroed one chooses everything. */
struct launch_filter {
    char *kernel_name;
    regex_t pattern;
    bool has_pattern;
    long skip;    /* of all launches */
    long warm_up; /* of each kernel's */
    long count;   /* of the chosen ones; 0: all */
};

#define AUTO_LAUNCH_FILTER AUTO(launch_filter_release) struct launch_filter

/* The finding that records a request's choice, so that a collection is always read as it was judged. */
#define LAUNCH_FILTER_FINDING "launch_filter"
json_t *launch_filter_record(const struct capture *capture);
/* `record` may be NULL. */
bool launch_filter_init(struct launch_filter *filter, const json_t *record, struct error *err);
bool launch_filter_takes_kernel(const struct launch_filter *filter, const char *name);
void launch_filter_release(struct launch_filter *filter);
