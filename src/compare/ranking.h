/* The ranked table of cases, as data. The rules of profile.h hold, with the ranking's own arena. */
#pragma once

#include "profile/coverage.h"

/* When a case was measured, or failed, and at which commit. Either text may be NULL. */
struct ranking_date {
    const char *time; /* ISO 8601 */
    const char *commit;
    bool modified; /* the checkout differed from the commit */
};

/* What the caller knows of a case. All but `name` may be NULL. */
struct ranking_case {
    const char *name;
    const char *group;  /* NULL: the profile's, if it has one */
    const char *status; /* a word or two: "ok", "up to date", "failed", "exceeded". NULL: the profile's, or "ok" */
    const char *reason;
    const char *link;         /* the report's path, relative to the table's folder */
    bool failed;              /* the status is bad news */
    const char *unranked;     /* why it must have no rank, beyond what its profile says */
    const char *log;          /* the last lines of the log that tells why it failed */
    const char *log_link;     /* the file that keeps them, like `link` */
    struct ranking_date date; /* a profile has its own */
};

struct ranking_row {
    struct ranking_case about;
    const char *backend;
    const char *chip;   /* with the mode, where the profiler has several */
    const char *kernel; /* the one that costs most over all its launches */
    size_t kernel_count;
    const char *metric;
    const char *unit;
    struct spread spread; /* of one launch of that kernel */
    double total;         /* the median over the repeats, of every measured launch */
    struct coverage coverage;
    size_t repeats;
    double error_pct;  /* of the total, as its costliest kernel states it; else NAN */
    double spread_pct; /* of the total: maximum less minimum, over the median; NAN for one repeat */
    struct limiter limiter;
    bool in_doubt;
    bool competes; /* it is sound, and meant to be set against others */
    /* Among its rivals, by the total. Set by `ranking_finish`. */
    long rank;    /* from 1; -1 for none */
    double ratio; /* to the best */
};

/* A zeroed one is empty. */
struct ranking {
    struct arena arena;
    VECTOR(struct ranking_row) rows;
};

#define AUTO_RANKING AUTO(ranking_release) struct ranking

/* Copies what it needs. `profile` is NULL for a case that gave none. A case of a project is ranked only within
 * its group; results that are no cases were named together, and so are ranked together. */
void ranking_add(struct ranking *ranking, const struct ranking_case *about, const struct profile *profile);
#define RANKING_WANDERS                                                                                                \
    "its count differs from run to run; give the program a fixed amount of work, or use BACKEND perf"
/* Whether its total is a count that differs too much between repeats to be ranked. */
bool ranking_count_wanders(const struct profile *profile);
/* Whether two rows share a group, a back end, a chip and a metric. */
bool ranking_are_rivals(const struct ranking_row *left, const struct ranking_row *right);
/* Sorts by group (none first), then each set of rivals from the best to the worst, with the unranked last. Call it
 * before printing. */
void ranking_finish(struct ranking *ranking);
void ranking_release(struct ranking *ranking);
