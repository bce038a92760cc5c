/* Folds a column of a counter file, which has a row for each block, into one figure for the launch. */
#pragma once

#include "backend/msprof/read/launch_data.h"
#include "format/csv.h"

/* Cube cores and vector cores have columns of their own; a few columns serve both. */
enum side { SIDE_CUBE, SIDE_VECTOR, SIDE_BOTH, SIDE_COUNT };

enum fold {
    FOLD_MEAN,     /* over the cores of one side; the higher side counts, so that idle cube cores dilute nothing */
    FOLD_HIT_RATE, /* over all cores, each weighted by its requests */
    FOLD_SUM,
    FOLD_MAXIMUM,
};

struct hit_rate {
    size_t request_columns[16];
    size_t column_count;
    double requests;
    double weighted_pct;
};

/* One quantity, in up to three columns. */
struct counter_gauge {
    size_t columns[SIDE_COUNT];
    struct figure_tally tallies[SIDE_COUNT];
    struct hit_rate hit_rate;
};

/* `column` is without the side's prefix; NULL finds nothing. */
struct counter_gauge gauge_find(const struct csv *csv, const char *column);
/* For FOLD_HIT_RATE, which is FOLD_MEAN in a file that counts no requests. */
void gauge_weigh_by_requests(struct counter_gauge *gauge, const struct csv *csv, const char *rate_column);
/* Takes in the current row, and returns its value from whichever side has one. */
double gauge_read(struct counter_gauge *gauge, struct csv *csv);
double gauge_fold(const struct counter_gauge *gauge, enum fold fold);
