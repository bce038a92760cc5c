/* Which launches count. rocprofv3 traces them all, so the choice is made when the trace is read. */
#pragma once

#include "backend/job.h"

#include <regex.h>

/* A zeroed one chooses everything. */
struct selection {
    char *kernel_name;
    regex_t pattern;
    bool has_pattern;
    long skip;    /* of all launches */
    long warm_up; /* of each kernel's */
    long count;   /* of the chosen ones; 0: all */
};

#define AUTO_SELECTION AUTO(selection_release) struct selection

/* The finding that records a request's choice, so that a collection is always read as it was judged. */
#define SELECTION_FINDING "launch_selection"
json_t *selection_record(const struct capture *capture);
/* `record` may be NULL. */
bool selection_init(struct selection *selection, const json_t *record, struct error *err);
bool selection_takes_kernel(const struct selection *selection, const char *name);
void selection_release(struct selection *selection);
