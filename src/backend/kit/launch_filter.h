/* Which launches count, for a profiler that records them all: the choice is made when its output is read. */
#pragma once

#include "backend/job.h"
#include "backend/plan.h"

#include <regex.h>

/* A zeroed one chooses everything; likewise a zeroed filter. */
struct launch_choice {
    bool is_recorded; /* from a request, and not for imported output */
    char *kernel_name;
    long skip;    /* of all launches */
    long warm_up; /* of each kernel's */
    long count;   /* of the chosen ones; all if 0, or -1 in a listing */
};

struct launch_filter {
    struct launch_choice choice; /* its text is borrowed */
    regex_t pattern;
    bool has_pattern;
};

#define AUTO_LAUNCH_FILTER AUTO(launch_filter_release) struct launch_filter

/* Findings that are a `struct launch_choice`, so that a collection is always read as it was judged. */
extern const struct findings_type launch_choice_findings;

/* What the request chooses for this pass. The caller frees its `kernel_name`. */
struct launch_choice launch_choice_of(const struct capture *capture, const struct pass *pass);
/* `choice` may be NULL. */
bool launch_filter_init(struct launch_filter *filter, const struct launch_choice *choice, struct error *err);
bool launch_filter_takes_kernel(const struct launch_filter *filter, const char *name);
void launch_filter_release(struct launch_filter *filter);
