/* The hardware counters in a row of the table, as the metrics that `msprof op` gives for the same things. */
#pragma once

#include "format/csv.h"
#include "profile/profile.h"

/* A chip with one kind of core has its columns on the first side. */
enum { CORE_SIDE_COUNT = 2 };

enum counter_role {
    COUNTER_PIPE,    /* of the kind of core on which the unit was busy for longer */
    COUNTER_LARGEST, /* of the two kinds */
    COUNTER_SUM,     /* over both kinds, and over columns of the same metric */
    COUNTER_HITS,    /* hits, over the sum of them and their metric's misses */
    COUNTER_MISSES,
};

struct counter_column {
    size_t column;
    size_t metric; /* in `metrics` */
    size_t core_kind;
    enum counter_role role;
    double scale;
    bool is_ratio;
};

struct counter_columns {
    size_t times[CORE_SIDE_COUNT];
    size_t cycles[CORE_SIDE_COUNT];
    VECTOR(struct counter_column) columns;
    measure_list metrics; /* their names and units */
};

/* Everything in `out` lives in `arena`. */
void counter_columns_find(const struct csv *csv, struct arena *arena, struct counter_columns *out);

/* A quick look at the current row: whether its cores claim far more time than the task took. */
bool counters_outlast(const struct counter_columns *columns, struct csv *csv, double duration_us);
/* Appends the current row's measures, in `arena`. False, with nothing appended, if any counter is impossible. */
bool counters_read_row(const struct counter_columns *columns, struct csv *csv, struct arena *arena, measure_list *out);
