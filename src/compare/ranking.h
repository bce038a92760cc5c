/* The ranked table of cases, as data. The rules of profile.h hold, with the ranking's own arena. */
#pragma once

#include "profile/profile.h"

/* What the caller knows of a case. All but `name` may be NULL. */
struct ranking_case {
    const char *name;
    const char *group;  /* NULL: the profile's, if it has one */
    const char *status; /* a word or two: "ok", "up to date", "failed", "exceeded". NULL: the profile's, or "ok" */
    const char *reason;
    const char *link; /* the report's path, relative to the table's folder */
    bool failed;      /* the status is bad news */
};

struct ranking_row {
    struct ranking_case about;
    const char *backend;
    const char *kernel; /* the one that costs most over all its launches */
    size_t kernel_count;
    const char *metric;
    const char *unit;
    struct spread spread;
    size_t repeats;
    double spread_pct; /* maximum less minimum, over the median; NAN for one repeat */
    struct limiter limiter;
    /* Among the rows of its group that have the same metric. Set by `ranking_finish`. */
    long rank;    /* from 1 */
    double ratio; /* to the best */
};

/* A zeroed one is empty. */
struct ranking {
    struct arena arena;
    VECTOR(struct ranking_row) rows;
};

#define AUTO_RANKING AUTO(ranking_release) struct ranking

/* Copies what it needs. `profile` is NULL for a case that gave none. */
void ranking_add(struct ranking *ranking, const struct ranking_case *about, const struct profile *profile);
/* Sorts by group (none first), then from the best to the worst, then those with no figure. Call it before printing. */
void ranking_finish(struct ranking *ranking);
void ranking_release(struct ranking *ranking);
