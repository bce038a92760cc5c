/* Measures the points of a sweep once each: all of them or, with a budget, those that the search chooses. */
#pragma once

#include "sweep/runner.h"

struct shape_points {
    size_t shape;
    VECTOR(const struct attempt *) attempts; /* ended, in the order in which they were chosen */
};

typedef VECTOR(struct shape_points) shape_points_list;

#define AUTO_SHAPE_POINTS AUTO(shape_points_release) shape_points_list

/* Appends those of the plan's shapes that belong to this shard. */
bool explore(struct runner *runner, struct space *space, shape_points_list *out, struct error *err);
/* Replaces *out by its attempts that can be used, fastest first, and of twins only the first. Free
 * `out->attempts.items`.
 */
void shape_points_rank(const struct shape_points *points, struct shape_points *out);
void shape_points_release(shape_points_list *list);
