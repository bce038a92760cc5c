#include "backend/ncu/read/export.h"

#include "backend/ncu/read/units.h"
#include "base/intern.h"
#include "base/strvec.h"
#include "base/text.h"
#include "format/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ELAPSED ".avg.pct_of_peak_sustained_elapsed"
#define ACTIVE ".avg.pct_of_peak_sustained_active"

enum { KEY_COLUMN_COUNT = 2 /* the first of the identity */, METRIC_LIMIT = 2000, CELL_LIMIT = 1 << 23 };

/* The details page shows labels for the metrics of sections. */
static const struct {
    const char *label;
    const char *metric;
    const char *unit; /* a glob, where one label has two meanings */
} label_rows[] = {
    {"Duration", "gpu__time_duration.sum", "*"},
    {"Elapsed Cycles", "gpc__cycles_elapsed.max", "*"},
    {"SM Active Cycles", "sm__cycles_active.avg", "*"},
    {"SM Frequency", "gpc__cycles_elapsed.avg.per_second", "*"},
    {"Compute (SM) Throughput", "sm__throughput" ELAPSED, "%"},
    {"Memory Throughput", "gpu__compute_memory_throughput" ELAPSED, "%"},
    {"Memory Throughput", "dram__bytes.sum.per_second", "*byte/s*"},
    {"DRAM Throughput", "gpu__dram_throughput" ELAPSED, "%"},
    {"L1/TEX Cache Throughput", "l1tex__throughput" ACTIVE, "%"},
    {"L2 Cache Throughput", "lts__throughput" ELAPSED, "%"},
    {"L1/TEX Hit Rate", "l1tex__t_sector_hit_rate.pct", "%"},
    {"L2 Hit Rate", "lts__t_sector_hit_rate.pct", "%"},
    {"Executed Ipc Active", "sm__inst_executed.avg.per_cycle_active", "*"},
    {"Executed Instructions", "smsp__inst_executed.sum", "*"},
    {"One or More Eligible", "smsp__issue_active" ACTIVE, "%"},
    {"Warp Cycles Per Issued Instruction", "smsp__average_warp_latency_per_inst_issued.ratio", "*"},
    {"Avg. Active Threads Per Warp", "smsp__thread_inst_executed_per_inst_executed.ratio", "*"},
    {"Achieved Occupancy", "sm__warps_active" ACTIVE, "%"},
    {"Theoretical Occupancy", "sm__maximum_warps_per_active_cycle_pct", "%"},
    {"Block Size", "launch__block_size", "*"},
    {"Grid Size", "launch__grid_size", "*"},
    {"Threads", "launch__thread_count", "*"},
    {"Registers Per Thread", "launch__registers_per_thread", "*"},
    {"Waves Per SM", "launch__waves_per_multiprocessor", "*"},
};

/* They say which launch a row is of. The host's name is left behind. */
static const char *const identity_columns[] = {"ID",     "Process ID", "Process Name", "Kernel Name", "Context",
                                               "Stream", "Block Size", "Grid Size",    "Device",      "CC"};
static const char *const rule_columns[] = {"Rule Name", "Rule Type", "Rule Description", "Estimated Speedup Type"};

struct exported_cell {
    size_t metric;
    const char *text;
    const char *unit;
};

struct exported_launch {
    const char *identity[ARRAY_SIZE(identity_columns)];
    VECTOR(struct exported_cell) cells;
};

struct exported_rule {
    size_t launch;
    const char *texts[ARRAY_SIZE(rule_columns)];
    const char *speedup;
};

/* Numbers stay text until every cell has had its say on the decimal mark. */
struct export_table {
    struct arena arena;
    struct intern texts;
    struct intern metrics;
    struct intern launch_keys;
    VECTOR(struct exported_launch) launches;
    VECTOR(struct exported_rule) rules;
    size_t cell_count;
    char decimal_mark;
};

#define AUTO_EXPORT AUTO(export_release) struct export_table

static void export_release(struct export_table *table)
{
    intern_release(&table->texts);
    intern_release(&table->metrics);
    intern_release(&table->launch_keys);
    arena_release(&table->arena);
}

static bool open_export(const char *path, struct csv **csv, struct error *err)
{
    return csv_open(path, (const char *const[]){"Process Name", NULL}, csv, err);
}

bool ncu_export_recognise(const char *path)
{
    AUTO_CSV csv = NULL;
    struct error ignored;
    return text_matches_any(path, (const char *const[]){CSV_GLOB, "*.txt", "*.log", NULL}) &&
           open_export(path, &csv, &ignored) && csv_find_column(csv, "ID") != CSV_NO_COLUMN &&
           csv_find_column(csv, "Kernel Name") != CSV_NO_COLUMN;
}

static const char *keep(struct export_table *table, const char *text)
{
    size_t index = intern_add_text(&table->texts, text);
    return table->texts.keys.items[index].bytes;
}

static const char *keep_named(struct export_table *table, const struct csv *csv, const char *column)
{
    return keep(table, csv_cell(csv, csv_find_column(csv, column)));
}

/* A launch's rows need not follow each other, and joined exports of other processes use the same IDs again. */
static size_t find_launch(struct export_table *table, const struct csv *csv)
{
    struct exported_launch launch = {0};
    for (size_t i = 0; i < ARRAY_SIZE(identity_columns); i++)
        launch.identity[i] = keep_named(table, csv, identity_columns[i]);
    size_t index = intern_add(&table->launch_keys, launch.identity, KEY_COLUMN_COUNT * sizeof(*launch.identity));
    if (index == table->launches.count)
        *ARENA_PUSH(&table->arena, &table->launches) = launch;
    return index;
}

static void add_cell(struct export_table *table, size_t launch, const char *metric, const char *unit, const char *text)
{
    if (!*text || !strstr(metric, "__") || strchr(metric, ' '))
        return;
    if (!table->decimal_mark)
        table->decimal_mark = ncu_decimal_mark_of(text);
    table->cell_count++;
    *ARENA_PUSH(&table->arena, &table->launches.items[launch].cells) =
        (struct exported_cell){intern_add_text(&table->metrics, metric), keep(table, text), keep(table, unit)};
}

static void read_details_row(struct export_table *table, const struct csv *csv)
{
    size_t launch = find_launch(table, csv);
    const char *name = keep_named(table, csv, "Metric Name");
    const char *unit = keep_named(table, csv, "Metric Unit");
    for (size_t i = 0; i < ARRAY_SIZE(label_rows); i++)
        if (text_equal(name, label_rows[i].label) && text_matches(unit, label_rows[i].unit))
            name = label_rows[i].metric;
    add_cell(table, launch, name, unit, keep_named(table, csv, "Metric Value"));
    struct exported_rule rule = {.launch = launch, .speedup = keep_named(table, csv, "Estimated Speedup")};
    for (size_t i = 0; i < ARRAY_SIZE(rule_columns); i++)
        rule.texts[i] = keep_named(table, csv, rule_columns[i]);
    if (*rule.texts[0])
        *ARENA_PUSH(&table->arena, &table->rules) = rule;
}

/* A row with no ID gives the units of those after it. */
static void read_raw_row(struct export_table *table, struct csv *csv, struct strvec *units)
{
    bool gives_units = !*csv_cell(csv, csv_find_column(csv, "ID"));
    if (gives_units)
        strvec_release(units);
    else if (!units->count)
        csv_reject_row(csv, "the row of units is missing; export the page again");
    size_t launch = gives_units || !units->count ? SIZE_MAX : find_launch(table, csv);
    for (size_t column = 0; column < csv_column_count(csv); column++) {
        if (gives_units)
            strvec_push(units, csv_cell(csv, column));
        else if (launch != SIZE_MAX)
            add_cell(table, launch, csv_column_name(csv, column), units->items[column], csv_cell(csv, column));
    }
}

static bool read_export(const char *path, struct export_table *table, struct error *err)
{
    AUTO_CSV csv = NULL;
    AUTO_STRVEC units = {0};
    if (!open_export(path, &csv, err))
        return false;
    size_t value_column = csv_find_column(csv, "Metric Value");
    size_t whole_count = value_column == CSV_NO_COLUMN ? csv_column_count(csv) : value_column + 1;
    while (csv_next_row(csv)) {
        const char *id = csv_cell(csv, csv_find_column(csv, "ID"));
        bool is_short = csv_cell_count(csv) < whole_count;
        if (is_short && csv_row_is_unterminated(csv))
            csv_reject_row(csv, "the file is cut short; copy or export it again");
        else if (table->metrics.keys.count > METRIC_LIMIT || table->cell_count > CELL_LIMIT)
            csv_reject_row(csv, "it is past the limit of 2,000 metrics or 8 million values; export fewer");
        else if (id[strspn(id, "0123456789")] ||
                 (is_short && *id && csv_cell_count(csv) < ARRAY_SIZE(identity_columns)))
            continue; /* a message of ncu's or of the program's */
        else if (value_column == CSV_NO_COLUMN)
            read_raw_row(table, csv, &units);
        else if (*id)
            read_details_row(table, csv);
    }
    return csv_finish(csv, err);
}

/* Pages do not escape their cells, so one must not hold what would end it. */
static void write_text(FILE *page, const char *text)
{
    fputs(",\"", page);
    for (; *text; text++)
        fputc(*text == '"' ? '\'' : *text == '\n' ? ' ' : *text, page);
    fputc('"', page);
}

static void write_number(FILE *page, const struct export_table *table, const char *text, const char *unit)
{
    double value = ncu_base_value(text, unit, table->decimal_mark);
    if (isfinite(value))
        fprintf(page, ",\"%.15g\"", value);
    else
        write_text(page, *unit ? "" : text);
}

static void write_launch(FILE *page, const struct export_table *table, const struct exported_launch *launch)
{
    AUTO_FREE const struct exported_cell **cells = xcalloc(table->metrics.keys.count, sizeof(*cells));
    VECTOR_EACH (cell, &launch->cells)
        cells[cell->metric] = cell;
    fprintf(page, "\"%td\"", launch - table->launches.items);
    for (size_t i = 1; i < ARRAY_SIZE(identity_columns); i++)
        write_text(page, launch->identity[i]);
    for (size_t i = 0; i < table->metrics.keys.count; i++)
        write_number(page, table, cells[i] ? cells[i]->text : "", cells[i] ? cells[i]->unit : "");
    fputc('\n', page);
}

bool ncu_export_write_raw(const char *path, FILE *page, struct error *err)
{
    AUTO_EXPORT table = {0};
    if (!read_export(path, &table, err))
        return false;
    fputs("\"ID\"", page);
    for (size_t i = 1; i < ARRAY_SIZE(identity_columns); i++)
        write_text(page, identity_columns[i]);
    VECTOR_EACH (metric, &table.metrics.keys)
        write_text(page, metric->bytes);
    fputs("\n\"\"\n", page);
    VECTOR_EACH (launch, &table.launches)
        write_launch(page, &table, launch);
    return true;
}

bool ncu_export_write_rules(const char *path, FILE *page, struct error *err)
{
    AUTO_EXPORT table = {0};
    if (!read_export(path, &table, err))
        return false;
    fputs("\"ID\"", page);
    for (size_t i = 0; i < ARRAY_SIZE(rule_columns); i++)
        write_text(page, rule_columns[i]);
    fputs(",\"Estimated Speedup\"\n", page);
    VECTOR_EACH (rule, &table.rules) {
        fprintf(page, "\"%zu\"", rule->launch);
        for (size_t i = 0; i < ARRAY_SIZE(rule_columns); i++)
            write_text(page, rule->texts[i]);
        write_number(page, &table, rule->speedup, "%");
        fputc('\n', page);
    }
    return true;
}
