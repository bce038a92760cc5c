/* A Gaussian process that predicts a point's speed from those measured.
 *
 * Two points are alike as far as each parameter's values are: equal, near in rank, and both powers of two or neither.
 * How much each of these counts for each parameter is learned from the measurements, a little at every fit. */
#pragma once

#include "sweep/grid.h"

/* A fit takes time in the cube of this. */
enum { MODEL_POINT_LIMIT = 160 };

struct model_point {
    struct levels levels;
    double speed; /* higher is better; NAN for a point that is still being measured */
};

struct model;

/* It borrows the grid. */
struct model *model_new(const struct grid *grid);
/* Those with a speed come first, and there is at least one. */
void model_fit(struct model *model, const struct model_point *points, size_t count);
/* The expected improvement on the best speed, in units that hold until the next fit. */
double model_promise(struct model *model, const struct levels *levels);
void model_free(struct model *model);
