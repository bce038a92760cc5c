/* How each parameter bears on a sweep's figures, as far as its measured points tell. */
#pragma once

#include "sweep/grid.h"
#include "sweep/result.h"

struct scored_point {
    struct levels levels;
    size_t shape;
    /* From 0 to 1, where 1 is the fastest: of its shape if the sweep is tuned, and else of all, by the declared work if
     * there is any. NAN for a point that cannot be used. */
    double score;
};

struct effects {
    struct arena arena;
    size_t parameter_count;
    text_list values[GRID_AXIS_LIMIT]; /* numbers rising; texts as first seen */
    VECTOR(struct scored_point) points;
    /* The share of the variance in the scores' logarithms that the parameter explains alone, less what chance would.
     * NAN where it has one value, or is swept while others are tuned. */
    double importance[GRID_AXIS_LIMIT];
};

#define AUTO_EFFECTS AUTO(effects_release) struct effects

/* It borrows the result's texts. */
void effects_make(const struct sweep_result *result, struct effects *out);
/* Fills `cells`, by rows of the second parameter, with the best score at each pair of values: NAN where there is no
 * point, and 0 where all failed. */
void effects_map(const struct effects *effects, size_t across, size_t down, double *cells);
void effects_release(struct effects *effects);
