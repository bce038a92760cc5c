/* A history in git's order, case by case, with its segments and steps. */
#pragma once

#include "history/git.h"
#include "history/store.h"

struct timeline_point {
    const struct history_point *point;
    const struct commit *commit; /* NULL if git does not list it */
    size_t segment;
    bool is_merged; /* from a branch that was merged, where it may lack what the main line had by then */
};

/* The results of a case that share their conditions. */
struct timeline_segment {
    const struct history_point *first;
    size_t count;
};

struct timeline_step {
    const struct timeline_point *last_before;
    const struct timeline_point *first_after;
    double before; /* the two levels */
    double after;
    double change_pct;
};

struct case_timeline {
    const char *name;
    /* Oldest first. A commit has one for each segment, and then those of uncommitted work on top of it. */
    VECTOR(struct timeline_point) points;
    VECTOR(struct timeline_segment) segments; /* by their first points */
    VECTOR(struct timeline_step) steps;       /* oldest first; among committed points of the main line */
};

/* A zeroed one is empty. It borrows the history. */
struct commit_timeline {
    const struct history *history;
    VECTOR(struct case_timeline) cases; /* by name */
    struct commit_list commits;
    size_t elsewhere_count; /* results that were left out, since HEAD does not contain their commits */
};

#define AUTO_TIMELINE AUTO(timeline_release) struct commit_timeline

/* Without a repository, or where it does not know the commits, they are ordered by their dates. */
bool timeline_make(const struct history *history, const struct repository *repository, struct commit_timeline *out,
                   struct error *err);
/* Whether it counts for steps. */
bool timeline_point_is_on_line(const struct timeline_point *point);
void timeline_release(struct commit_timeline *timeline);
