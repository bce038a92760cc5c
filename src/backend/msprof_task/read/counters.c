#include "backend/msprof_task/read/counters.h"

#include "base/text.h"
#include "format/spreadsheet.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { METRIC_LIMIT = 48 };

/* Core time is derived from cycles and the rated clock, and real files have it a few percent above the duration. */
static const double OUTLAST_FACTOR = 1.5;
static const double OUTLAST_MARGIN_US = 1;
static const double HIGHEST_RATIO = 1.1;

struct column_rule {
    const char *glob; /* of the column's key, without the core's prefix or `exe` */
    const char *metric;
    enum counter_role role;
    double scale;
};

#define PIPE(column, unit)                                                                                             \
    {column "ratio", "pipe_" unit "_pct", COUNTER_PIPE, 100},                                                          \
    {                                                                                                                  \
        column "timeus", "pipe_" unit "_us", COUNTER_LARGEST, 1                                                        \
    }

static const struct column_rule rules[] = {
    PIPE("mac", "cube"),
    PIPE("vec", "vector"),
    PIPE("scalar", "scalar"),
    PIPE("mte1", "mte1"),
    PIPE("mte2", "mte2"),
    PIPE("mte3", "mte3"),
    PIPE("fixpipe", "fixpipe"),
    {"icachemissrate", "icache_miss_pct", COUNTER_LARGEST, 100},
    {"mac*[0-9]ratio", "pipe_cube_pct", COUNTER_SUM, 100},
    {"vec*[0-9]ratio", "pipe_vector_pct", COUNTER_SUM, 100},
    {"vecmiscratio", "pipe_vector_pct", COUNTER_SUM, 100},
    {"cubefops", "cube_operations", COUNTER_SUM, 1},
    {"vectorfops", "vector_operations", COUNTER_SUM, 1},
    {"readmainmemorydataskb", "dram_read_bytes", COUNTER_SUM, 1024},
    {"writemainmemorydataskb", "dram_write_bytes", COUNTER_SUM, 1024},
    {"vecbankgroupcfltratio", "vector_conflict_pct", COUNTER_SUM, 100},
    {"vecbankcfltratio", "vector_conflict_pct", COUNTER_SUM, 100},
    {"vecresccfltratio", "vector_conflict_pct", COUNTER_SUM, 100},
    {"r[01]readcachehit", "l2_read_hit_pct", COUNTER_HITS, 1},
    {"r[01]readcachemissallocate", "l2_read_hit_pct", COUNTER_MISSES, 1},
    {"readlocall2hit", "l2_read_hit_pct", COUNTER_HITS, 1},
    {"readlocall2miss", "l2_read_hit_pct", COUNTER_MISSES, 1},
    {"readlocall2victim", "l2_read_hit_pct", COUNTER_MISSES, 1},
    {"writecachehit", "l2_write_hit_pct", COUNTER_HITS, 1},
    {"writecachemissallocate", "l2_write_hit_pct", COUNTER_MISSES, 1},
    {"*bw*gbs", NULL, COUNTER_LARGEST, 1},
};

static void remove_all(char *text, const char *part)
{
    for (char *at = text; (at = strstr(at, part));)
        memmove(at, at + strlen(part), strlen(at + strlen(part)) + 1);
}

/* "bandwidth_main_mem_read_gb_per_s" for "aic_main_mem_read_bw(GB/s)"; NULL for a name that is no plain word. */
static const char *name_bandwidth(struct arena *arena, const char *column)
{
    AUTO_FREE char *whole = text_fold_name(column, '_');
    whole[strspn(whole, "abcdefghijklmnopqrstuvwxyz0123456789_")] = '\0';
    const char *path = whole + (text_matches(whole, "ai[cv]_*") ? strlen("aic_") : 0);
    if (!strstr(path, "_bw"))
        return NULL;
    remove_all(whole, "_bw");
    return arena_format(arena, "bandwidth_%s_gb_per_s", path);
}

static void add_column(struct counter_columns *out, struct arena *arena, struct counter_column column, const char *name)
{
    while (column.metric < out->metrics.count && !text_equal(out->metrics.items[column.metric].name, name))
        column.metric++;
    if (!name || column.metric == METRIC_LIMIT)
        return;
    if (column.metric == out->metrics.count)
        *ARENA_PUSH(arena, &out->metrics) = (struct measure){name, metric_unit(name), NAN};
    *ARENA_PUSH(arena, &out->columns) = column;
}

void counter_columns_find(const struct csv *csv, struct arena *arena, struct counter_columns *out)
{
    *out = (struct counter_columns){
        .times = {csv_find_column(csv, "aicore_time(us)"), csv_find_column(csv, "aiv_time(us)")},
        .cycles = {csv_find_column(csv, "aic_total_cycles"), csv_find_column(csv, "aiv_total_cycles")}};
    if (out->cycles[0] == CSV_NO_COLUMN)
        out->cycles[0] = csv_find_column(csv, "total_cycles");
    for (size_t i = 0; i < csv_column_count(csv); i++) {
        AUTO_FREE char *key = csv_column_key(csv, i);
        remove_all(key, "exe");
        bool is_vector = text_starts_with(key, "aiv");
        const char *name = key + (is_vector || text_starts_with(key, "aic") ? strlen("aic") : 0);
        const struct column_rule *rule = rules;
        while (rule < rules + ARRAY_SIZE(rules) && !text_matches(name, rule->glob))
            rule++;
        if (rule == rules + ARRAY_SIZE(rules))
            continue;
        const struct counter_column column = {.column = i,
                                              .core_kind = is_vector,
                                              .role = rule->role,
                                              .scale = rule->scale,
                                              .is_ratio = rule->scale == 100};
        add_column(out, arena, column, rule->metric ? rule->metric : name_bandwidth(arena, csv_column_name(csv, i)));
    }
}

/* A word in place of a number is an impossible counter, and no reason to stop reading the durations. */
static double read_counter(struct csv *csv, size_t column)
{
    const char *cell = csv_cell(csv, column);
    if (isalpha((unsigned char)cell[*cell == '-']))
        return spreadsheet_is_absent(cell) ? (double)NAN : -1;
    return csv_number(csv, column);
}

bool counters_outlast(const struct counter_columns *columns, struct csv *csv, double duration_us)
{
    for (size_t kind = 0; kind < CORE_SIDE_COUNT; kind++) {
        double time_us = read_counter(csv, columns->times[kind]);
        if (time_us < 0 || time_us > OUTLAST_FACTOR * duration_us + OUTLAST_MARGIN_US)
            return true;
    }
    return false;
}

struct row_counters {
    double times_us[CORE_SIDE_COUNT];
    bool is_used[CORE_SIDE_COUNT];
    double values[METRIC_LIMIT];
    double weights[METRIC_LIMIT]; /* a pipe's busy time, or a cache's requests */
};

/* The kind of core that a kernel does not use shows zeros, which are not measurements. */
static void find_used_cores(const struct counter_columns *columns, struct csv *csv, struct row_counters *row)
{
    for (size_t kind = 0; kind < CORE_SIDE_COUNT; kind++) {
        row->times_us[kind] = read_counter(csv, columns->times[kind]);
        row->is_used[kind] = row->times_us[kind] > 0 || read_counter(csv, columns->cycles[kind]) > 0;
    }
    VECTOR_EACH (column, &columns->columns)
        if (!row->is_used[column->core_kind] && columns->cycles[column->core_kind] == CSV_NO_COLUMN)
            row->is_used[column->core_kind] = read_counter(csv, column->column) > 0;
}

static void fold_counter(struct row_counters *row, const struct counter_column *column, double value)
{
    double *folded = &row->values[column->metric];
    double *weight = &row->weights[column->metric];
    double time_us = row->times_us[column->core_kind];
    if (column->role == COUNTER_LARGEST) {
        *folded = fmax(*folded, value);
    } else if (column->role == COUNTER_PIPE) {
        double busy = time_us > 0 ? value * time_us : value;
        *folded = busy >= *weight ? value : *folded;
        *weight = fmax(*weight, busy);
    } else {
        *folded = fmax(*folded, 0) + (column->role == COUNTER_MISSES ? 0 : value);
        *weight += value;
    }
}

static void add_measure(struct arena *arena, measure_list *out, struct measure measure, double value)
{
    /* More decimals would only show the rounding of the scaling. */
    measure.value = round(value * 1e6) / 1e6;
    if (isfinite(measure.value))
        *ARENA_PUSH(arena, out) = measure;
}

/* A core that ran kept some pipe busy, so zeros throughout mean that the counters were lost. */
static bool pipes_are_lost(const struct counter_columns *columns, const struct row_counters *row)
{
    double busiest = NAN;
    VECTOR_EACH (column, &columns->columns)
        if (column->role == COUNTER_PIPE)
            busiest = fmax(busiest, row->values[column->metric]);
    return busiest == 0;
}

bool counters_read_row(const struct counter_columns *columns, struct csv *csv, struct arena *arena, measure_list *out)
{
    struct row_counters row = {0};
    bool is_rate[METRIC_LIMIT] = {0};
    for (size_t i = 0; i < METRIC_LIMIT; i++)
        row.values[i] = NAN;
    find_used_cores(columns, csv, &row);
    VECTOR_EACH (column, &columns->columns) {
        double value = row.is_used[column->core_kind] ? read_counter(csv, column->column) : (double)NAN;
        if (value < 0 || (column->is_ratio && value > HIGHEST_RATIO))
            return false;
        /* At the lowest level of detail the profiler knows no block count, and gives every time as 0. */
        bool is_time = text_equal(columns->metrics.items[column->metric].unit, "us");
        if (!isnan(value) && !(is_time && row.times_us[column->core_kind] == 0))
            fold_counter(&row, column, value * column->scale);
        is_rate[column->metric] = column->role == COUNTER_HITS || column->role == COUNTER_MISSES;
    }
    if (pipes_are_lost(columns, &row))
        return false;
    double core_time_us = fmax(row.times_us[0], row.times_us[1]);
    if (core_time_us > 0)
        add_measure(arena, out, (struct measure){"core_time_mean_us", "us", 0}, core_time_us);
    for (size_t i = 0; i < columns->metrics.count; i++)
        add_measure(arena, out, columns->metrics.items[i],
                    is_rate[i] ? 100 * row.values[i] / row.weights[i] : row.values[i]);
    return true;
}
