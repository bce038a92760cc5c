/* The kernels of a profile, costliest first. */
#pragma once

#include "profile/profile.h"

/* How many of a kernel's lines HTML shows. */
enum { HOT_LINE_COUNT = 5 };

struct ordered_kernel {
    const struct kernel *kernel;
    double total; /* the main metric over all launches of one repeat; NAN if it is absent */
    size_t index; /* in the profile */
    /* The texts of its HOT_LINE_COUNT costliest lines, from a caller that has read its source. NULL: the view reads it.
     */
    const char *const *line_texts;
};

struct kernel_order {
    VECTOR(struct ordered_kernel) kernels; /* by falling total */
    size_t matching_count;                 /* more than `kernels.count` when the list was cut */
    double total;                          /* of every kernel in the profile */
};

/* At most `limit` of the kernels that `glob` selects; NULL selects all. */
struct kernel_order kernel_order_make(struct arena *arena, const struct profile *profile, const char *glob,
                                      size_t limit);
