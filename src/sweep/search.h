/* Chooses which points of a grid to measure, so as to find the fastest in few tries. It touches no file or clock: the
 * same calls give the same points, and the first points do not depend on how many will follow. */
#pragma once

#include "base/memory.h"
#include "sweep/grid.h"

/* Everything is borrowed. */
struct search_problem {
    const struct grid *grid;
    bool (*allows)(uint64_t code, void *context);
    void *context;
    uint64_t seed;
    const uint64_t *hints; /* points that did well in like problems, to try first */
    size_t hint_count;
};

struct point_search;

#define AUTO_SEARCH AUTO(search_auto_free) struct point_search *

struct point_search *search_new(const struct search_problem *problem);
/* A point that is allowed and new; false if none can be found. Earlier ones need not have been told yet. */
bool search_next(struct point_search *search, uint64_t *code);
/* Whether the next point can be chosen with no result. */
bool search_is_exploring(const struct point_search *search);
/* What the oldest point without a result cost: lower is better, and NAN is a failure. */
void search_tell(struct point_search *search, double cost);
void search_auto_free(struct point_search **search);
