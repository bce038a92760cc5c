/* Which kernels and launches a page holds, and in what order their detail is loaded. It borrows the profile. */
#pragma once

#include "output/html/report.h"

enum { HOT_LINE_COUNT = 5 };

struct chosen_launch {
    const struct launch *launch;
    json_t *detail; /* from `capture_detail`; NULL until it is loaded */
};

struct chosen_kernel {
    const struct kernel *kernel;
    const struct metric *main; /* may be NULL */
    double total;              /* the main metric over all launches of one repeat; NAN if it is absent */
    size_t first_repeat_count; /* how many of the kernel's launches belong to its first repeat */
    /* Of the first repeat. The one asked for, or else the first, leads; then the slowest; then others in order. */
    VECTOR(struct chosen_launch) launches;
    const char *hot_line_texts[HOT_LINE_COUNT]; /* NULL where the source is unknown */
};

struct selection {
    struct arena arena;
    VECTOR(struct chosen_kernel) kernels; /* by falling total */
    size_t matching_count;                /* more than `kernels.count` when the list was cut */
    double total;                         /* of every kernel in the profile */
};

#define AUTO_SELECTION AUTO(selection_release) struct selection

/* Fails when the options name a kernel or a launch that is not there. */
bool selection_make(struct selection *out, const struct profile *profile, const struct report_options *options,
                    struct error *err);
void selection_release(struct selection *selection);
/* The launch's main metric; NAN if it is absent. */
double selection_launch_cost(const struct profile *profile, const struct launch *launch);
