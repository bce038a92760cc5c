/* Finds where a series of figures changes its level. */
#pragma once

#include "base/memory.h"

/* A smaller change is no step, however certain it is. */
#define STEP_SMALLEST_PCT 1.0

struct figure_series {
    const double *values; /* above 0, oldest first */
    size_t count;
    bool exact;
    double noise; /* of one value as a share of it, as far as its own repeats tell; else 0 */
};

struct level_change {
    size_t index;  /* of the first value at the new level */
    double before; /* the two levels */
    double after;
};

typedef VECTOR(struct level_change) level_change_list;

/* Appends them in order. Exact values step wherever they differ. In others, a step must stand out from the noise
 * between neighbours, and in a long series a lone spike is none. */
void steps_find(struct figure_series series, level_change_list *out);
