/* The board's CSV files, and dump/op_basic_info.txt. */
#include "backend/msprof/read/formats.h"

#include "backend/msprof/read/gauge.h"
#include "base/text.h"
#include "format/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct counter_rule {
    enum csv_kind file;
    enum fold fold;
    const char *column; /* without the side's prefix */
    const char *name;
    double scale;
};

#define PIPE(column, pipe)                                                                                             \
    {CSV_PIPE_UTILIZATION, FOLD_MEAN, column "_ratio", "pipe_" pipe "_pct", 100},                                      \
    {                                                                                                                  \
        CSV_PIPE_UTILIZATION, FOLD_MEAN, column "_time(us)", "pipe_" pipe "_us", 1                                     \
    }

static const struct counter_rule rules[] = {
    PIPE("cube", "cube"),
    PIPE("vec", "vector"),
    PIPE("scalar", "scalar"),
    PIPE("mte1", "mte1"),
    PIPE("mte2", "mte2"),
    PIPE("mte3", "mte3"),
    PIPE("fixpipe", "fixpipe"),
    {CSV_PIPE_UTILIZATION, FOLD_MAXIMUM, "total_cycles", "cycles", 1},
    {CSV_PIPE_UTILIZATION, FOLD_MEAN, "icache_miss_rate", "icache_miss_pct", 100},
    {CSV_PIPE_UTILIZATION, FOLD_MEAN, "mte2_active_bw(GB/s)", "load_active_gb_per_s", 1},
    {CSV_PIPE_UTILIZATION, FOLD_MEAN, "mte3_active_bw(GB/s)", "store_active_gb_per_s", 1},
    {CSV_ARITHMETIC, FOLD_SUM, "cube_fops", "cube_operations", 1},
    {CSV_ARITHMETIC, FOLD_SUM, "vec_fops", "vector_operations", 1},
    {CSV_L2_CACHE, FOLD_HIT_RATE, "read_hit_rate(%)", "l2_read_hit_pct", 1},
    {CSV_L2_CACHE, FOLD_HIT_RATE, "write_hit_rate(%)", "l2_write_hit_pct", 1},
    {CSV_L2_CACHE, FOLD_MEAN, "l2_cache_hit_rate(%)", "l2_hit_pct", 1},
    {CSV_MEMORY, FOLD_SUM, "read_main_memory_datas(KB)", "dram_read_bytes", 1024},
    {CSV_MEMORY, FOLD_SUM, "write_main_memory_datas(KB)", "dram_write_bytes", 1024},
    {CSV_MEMORY, FOLD_SUM, "mte2_instructions", "load_transfers", 1},
    {CSV_MEMORY, FOLD_SUM, "mte3_instructions", "store_transfers", 1},
    {CSV_CONFLICTS, FOLD_MEAN, "vec_total_cflt_ratio", "vector_conflict_pct", 100},
    {CSV_CONFLICTS, FOLD_MEAN, "cube_wait_ratio", "wait_cube_pct", 100},
    {CSV_CONFLICTS, FOLD_MEAN, "vec_wait_ratio", "wait_vector_pct", 100},
    {CSV_CONFLICTS, FOLD_MEAN, "mte1_wait_ratio", "wait_mte1_pct", 100},
    {CSV_CONFLICTS, FOLD_MEAN, "mte2_wait_ratio", "wait_mte2_pct", 100},
    {CSV_CONFLICTS, FOLD_MEAN, "mte3_wait_ratio", "wait_mte3_pct", 100},
};

/* The columns of Memory.csv that describe a memory path. */
static const struct {
    long path;
    const char *kilobytes;
    const char *bandwidth;
} path_rules[] = {
    {0, "read_main_memory_datas(KB)", "main_mem_read_bw(GB/s)"},
    {1, "write_main_memory_datas(KB)", "main_mem_write_bw(GB/s)"},
    {2, "GM_to_L1_datas(KB)", NULL},
    {9, "L0C_to_L1_datas(KB)", NULL},
    {10, "L0C_to_GM_datas(KB)", NULL},
    {12, "GM_to_UB_datas(KB)", "gm_to_ub_bw(GB/s)"},
    {13, "UB_to_GM_datas(KB)", "ub_to_gm_bw(GB/s)"},
};

bool counters_next_row(struct csv *csv)
{
    if (!csv_next_row(csv))
        return false;
    if (!csv_row_is_unterminated(csv) || csv_cell_count(csv) >= csv_column_count(csv))
        return true;
    csv_reject_row(csv, "the file is cut short after %zu of this row's %zu cells", csv_cell_count(csv),
                   csv_column_count(csv));
    return false;
}

void counters_keep_row(struct launch_data *data, const char *title, const char *core, const struct csv *csv)
{
    if (!launch_data_wants(data, DETAIL_TABLES))
        return;
    struct table *table = launch_data_table(data, title);
    size_t leading = core ? 1 : 0;
    if (!table->columns.count) {
        if (core)
            launch_data_add_text(data, &table->columns, "core");
        for (size_t column = 0; column < csv_column_count(csv); column++)
            launch_data_add_text(data, &table->columns, csv_column_name(csv, column));
    }
    if (!table_begin_row(table))
        return;
    if (core)
        launch_data_add_text(data, &table->cells, core);
    for (size_t column = 0; leading + column < table->columns.count; column++) {
        const char *name = table->columns.items[leading + column];
        bool in_place = column < csv_column_count(csv) && text_equal(csv_column_name(csv, column), name);
        launch_data_add_text(data, &table->cells, csv_cell(csv, in_place ? column : csv_find_column(csv, name)));
    }
}

static size_t find_either_column(const struct csv *csv, const char *name, const char *other_name)
{
    size_t column = csv_find_column(csv, name);
    return column != CSV_NO_COLUMN ? column : csv_find_column(csv, other_name);
}

static const char *copy_cell(struct launch_data *data, const struct csv *csv, size_t column)
{
    return *csv_cell(csv, column) ? launch_data_copy(data, csv_cell(csv, column)) : NULL;
}

static double positive_cell(struct csv *csv, const char *column)
{
    double value = csv_number(csv, csv_find_column(csv, column));
    return value > 0 ? value : (double)NAN;
}

static bool labels_total(const char *cell)
{
    static const char *const totals[] = {"[Tt][Oo][Tt][Aa][Ll]", "[Ss][Uu][Mm]", "合计", "总计", NULL};
    return text_matches_any(cell, totals);
}

/* Passes over the rows that people add: units under the header, a total at the end. */
static bool next_launch_row(struct csv *csv)
{
    while (counters_next_row(csv)) {
        const char *name = csv_cell(csv, find_either_column(csv, "Op Name", "Kernel Name"));
        const char *type = csv_cell(csv, find_either_column(csv, "Op Type", "Kernel Type"));
        const char *duration = csv_cell(csv, csv_find_column(csv, "Task Duration(us)"));
        bool is_units = !strpbrk(duration, "0123456789") && !*name;
        if (!is_units && (*type || !labels_total(name)))
            return true;
    }
    return false;
}

static void read_basic_info(struct launch_data *data, struct csv *csv, const struct csv_file *file)
{
    if (!next_launch_row(csv))
        return;
    struct launch_basics *basics = &data->basics;
    basics->name = copy_cell(data, csv, find_either_column(csv, "Op Name", "Kernel Name"));
    basics->type = copy_cell(data, csv, find_either_column(csv, "Op Type", "Kernel Type"));
    basics->duration_us = positive_cell(csv, "Task Duration(us)");
    basics->block_dim = positive_cell(csv, "Block Dim");
    basics->mix_block_dim = positive_cell(csv, "Mix Block Dim");
    basics->device = csv_number(csv, csv_find_column(csv, "Device Id"));
    basics->clock_mhz = positive_cell(csv, "Current Freq");
    basics->rated_clock_mhz = positive_cell(csv, "Rated Freq");
    counters_keep_row(data, file->plain_name, NULL, csv);
    data->counters.files |= 1U << CSV_BASIC_INFO;
    if (next_launch_row(csv))
        csv_reject_row(csv, "the profiler writes one row here; give each launch a folder of its own");
}

/* The gauges of one counter file. */
struct counter_sheet {
    size_t block_column;
    size_t unit_column;
    size_t core_count;
    double last_block;
    size_t vector_count; /* in that block so far */
    struct intern blocks;
    bool has_counter;
    struct counter_gauge time_us;
    struct counter_gauge cycles;
    struct counter_gauge measures[ARRAY_SIZE(rules)];
    struct counter_gauge kilobytes[ARRAY_SIZE(path_rules)];
};

static void sheet_release(struct counter_sheet *sheet)
{
    intern_release(&sheet->blocks);
}

static bool row_has_counter(const struct csv *csv)
{
    static const char *const others[] = {"*block_id", "ai?_time(us)", "ai?_total_cycles", NULL};
    for (size_t column = 0; column < csv_column_count(csv); column++)
        if (strpbrk(csv_cell(csv, column), "0123456789") && !text_matches_any(csv_column_name(csv, column), others))
            return true;
    return false;
}

/* NULL for a row that has no core, or whose core is not wanted. */
static struct core_row *read_core(struct launch_data *data, struct csv *csv, struct counter_sheet *sheet)
{
    size_t earlier_vector_rows = sheet->time_us.tallies[SIDE_VECTOR].count;
    double time_us = gauge_read(&sheet->time_us, csv);
    double cycles = gauge_read(&sheet->cycles, csv);
    double block = csv_number(csv, sheet->block_column);
    if (isnan(time_us) || !launch_data_wants(data, DETAIL_CORES))
        return NULL;
    /* A 310P has one row, and neither column. */
    if (isnan(block) && sheet->core_count) {
        csv_reject_row(csv, "this row has no block_id, so its core is unknown; use the file as the profiler wrote it");
        return NULL;
    }
    sheet->core_count++;
    sheet->vector_count = block == sheet->last_block ? sheet->vector_count : 0;
    sheet->last_block = block;
    /* Without its name, the columns that a row fills tell the kind of core. */
    char inferred[32] = "cube0";
    if (sheet->time_us.tallies[SIDE_VECTOR].count > earlier_vector_rows)
        snprintf(inferred, sizeof(inferred), "vector%zu", sheet->vector_count++);
    const char *unit = csv_cell(csv, sheet->unit_column);
    struct core_row *core = launch_data_core(data, block, *unit || isnan(block) ? unit : inferred);
    if (isnan(core->time_us)) {
        core->time_us = time_us;
        core->cycles = cycles;
    }
    return core;
}

static void keep_pipe(struct launch_data *data, struct core_row *core, const struct counter_rule *rule, double value)
{
    if (core && !data->checks_all && !isnan(value) && text_matches(rule->name, "pipe_*_pct"))
        *ARENA_PUSH(&data->detail->arena, &core->pipes) = (struct measure){rule->name, "%", value * rule->scale};
}

static void fold_sheet(struct launch_data *data, const struct counter_sheet *sheet, enum csv_kind kind)
{
    double busiest_pct = NAN;
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
        if (rules[i].file != kind)
            continue;
        double value = gauge_fold(&sheet->measures[i], rules[i].fold) * rules[i].scale;
        /* The files have six decimals; more would only show the rounding of the sums. */
        launch_data_measure(data, rules[i].name, round(value * 1e6) / 1e6);
        if (text_starts_with(rules[i].name, "pipe_"))
            busiest_pct = fmax(busiest_pct, value);
    }
    if (busiest_pct == 0)
        data->counters.state = COUNTERS_LOST;
    data->counters.files |= 1U << kind;
    data->counters.blank_files |= sheet->has_counter ? 0 : 1U << kind;
    data->counters.block_counts[kind] = sheet->blocks.keys.count;
}

static void read_counters(struct launch_data *data, struct csv *csv, const struct csv_file *file)
{
    AUTO(sheet_release)
    struct counter_sheet sheet = {
        .block_column = csv_find_column(csv, "block_id"),
        .unit_column = csv_find_column(csv, "sub_block_id"),
        .time_us = gauge_find(csv, "time(us)"),
        .cycles = gauge_find(csv, "total_cycles"),
    };
    struct counter_gauge bandwidths[ARRAY_SIZE(path_rules)];
    size_t path_count = file->kind == CSV_MEMORY ? ARRAY_SIZE(path_rules) : 0;
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
        if (rules[i].file != file->kind)
            continue;
        sheet.measures[i] = gauge_find(csv, rules[i].column);
        if (rules[i].fold == FOLD_HIT_RATE)
            gauge_weigh_by_requests(&sheet.measures[i], csv, rules[i].column);
    }
    for (size_t i = 0; i < path_count; i++) {
        sheet.kilobytes[i] = gauge_find(csv, path_rules[i].kilobytes);
        bandwidths[i] = gauge_find(csv, path_rules[i].bandwidth);
    }
    size_t row_count = 0;
    while (counters_next_row(csv)) {
        const char *block = csv_cell(csv, sheet.block_column);
        if (!isdigit((unsigned char)*block) && labels_total(block))
            continue;
        row_count++;
        if (isdigit((unsigned char)*block))
            intern_add_text(&sheet.blocks, block);
        sheet.has_counter = sheet.has_counter || row_has_counter(csv);
        struct core_row *core = read_core(data, csv, &sheet);
        for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
            if (rules[i].file == file->kind)
                keep_pipe(data, core, &rules[i], gauge_read(&sheet.measures[i], csv));
        for (size_t i = 0; i < path_count; i++) {
            struct path_tally *path = memory_map_path(data, path_rules[i].path);
            memory_map_add(data, path,
                           (struct core_traffic){strtol(block, NULL, 10), gauge_read(&bandwidths[i], csv),
                                                 gauge_read(&sheet.kilobytes[i], csv) * 1024, NAN});
        }
        counters_keep_row(data, file->plain_name, NULL, csv);
    }
    if (row_count)
        fold_sheet(data, &sheet, file->kind);
    else
        data->counters.rowless_files |= 1U << file->kind;
}

static bool read_csv(struct launch_data *data, const struct csv_file *file, struct error *err)
{
    static const char *const basic_columns[] = {"Op Name", "Kernel Name", NULL};
    static const char *const counter_columns[] = {"block_id", "aic_time(us)", "aiv_time(us)",
                                                  "aic_l2_cache_hit_rate(%)", NULL};
    bool counts = file->kind < CSV_COUNTER_COUNT;
    if (file->kind <= CSV_BASIC_INFO && (data->counters.files & (1U << file->kind)))
        return fail(err, ERROR_INPUT, "%s is a second %s in one folder; give each launch a folder of its own",
                    file->path, file->plain_name);
    AUTO_CSV csv = NULL;
    if (!csv_open(file->path,
                  counts                         ? counter_columns
                  : file->kind == CSV_BASIC_INFO ? basic_columns
                                                 : NULL,
                  &csv, err))
        return false;
    if (counts)
        read_counters(data, csv, file);
    else if (file->kind == CSV_BASIC_INFO)
        read_basic_info(data, csv, file);
    else
        while (counters_next_row(csv))
            counters_keep_row(data, file->plain_name, NULL, csv);
    return csv_finish(csv, err);
}

static void read_facts(struct launch_data *data, const char *path)
{
    struct error ignored = {0};
    AUTO_LINES lines = NULL;
    if (!lines_open(path, &lines, &ignored))
        return;
    for (struct line line; lines_next_with(lines, '=', &line);) {
        char *value = line.text;
        const char *key = strsep(&value, "=");
        if (!value || !*value)
            continue;
        if (text_equal(key, "Op Name"))
            data->basics.symbol = launch_data_copy(data, value);
        else if (text_equal(key, "Run Soc Version"))
            data->basics.chip = launch_data_copy(data, value);
        else if (text_equal(key, "Has Simt"))
            data->basics.simt = text_equal(value, "0") ? SIMT_NO : SIMT_YES;
        else if (text_equal(key, "Is MC2") || text_equal(key, "Is Lccl"))
            data->basics.communicates |= !text_equal(value, "0");
    }
}

static unsigned parts_from(enum csv_kind kind)
{
    if (kind == CSV_BASIC_INFO)
        return DETAIL_TABLES | DETAIL_FACTS;
    return DETAIL_TABLES | (kind < CSV_COUNTER_COUNT ? DETAIL_CORES | DETAIL_MEMORY_PATHS : 0);
}

void counters_read(struct launch_data *data, const struct launch_files *files)
{
    if (files->facts && launch_data_needs(data, DETAIL_FACTS))
        read_facts(data, files->facts);
    VECTOR_EACH (file, &files->csvs) {
        bool known = file->kind <= CSV_BASIC_INFO;
        if (!(known ? launch_data_needs : launch_data_wants)(data, parts_from(file->kind)))
            continue;
        struct error err = {0};
        struct launch_checkpoint checkpoint;
        launch_data_save(data, &checkpoint);
        if (read_csv(data, file, &err))
            continue;
        launch_data_restore(data, &checkpoint);
        if (known)
            launch_data_damage(data, file->kind == CSV_BASIC_INFO ? PROFILED_BLOCKS : REPLAYED_BLOCKS, err.message);
    }
}
