/* Which kernels and launches a page holds, and in what order their detail is loaded. It borrows the profile. */
#pragma once

#include "output/view/view.h"

struct chosen_launch {
    const struct launch *launch;
    json_t *detail; /* from `capture_detail`; NULL until it is loaded */
};

struct chosen_kernel {
    const struct kernel *kernel;
    const struct metric *main; /* may be NULL */
    size_t first_repeat_count; /* how many of the kernel's launches belong to its first repeat */
    /* Of the first repeat. The one asked for, or else the first, leads; then the slowest; then others in order. */
    VECTOR(struct chosen_launch) launches;
    const char **line_texts; /* those of its entry in the order */
};

struct selection {
    struct arena arena;
    struct kernel_order order;
    VECTOR(struct chosen_kernel) kernels; /* in that order */
};

#define AUTO_SELECTION AUTO(selection_release) struct selection

/* Fails for a kernel or a launch that is not there. `kernel_glob` may be NULL, and `launch_index` -1. The
 * costliest kernel comes first, unless `leader` is another that is on the page. */
bool selection_make(struct selection *out, const struct profile *profile, const char *kernel_glob, long launch_index,
                    const struct kernel *leader, struct error *err);
void selection_release(struct selection *selection);
/* The launch's main metric; NAN if it is absent. */
double selection_launch_cost(const struct profile *profile, const struct launch *launch);
