/* The sections of visualize_data.bin that describe memory: paths, tables and cache lines. */
#include "backend/msprof/read/formats.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { CACHE_LINE_LIMIT = 1 << 20, CACHE_COLUMN_LIMIT = 16 };

/* The second vector core has paths of its own, with the same ends. */
static const struct {
    const char *from;
    const char *to;
} path_ends[MEMORY_PATH_LIMIT] = {
    [0] = {"GM", "L2"},          [1] = {"L2", "GM"},          [2] = {"L2", "L1"},          [3] = {"L1", "L2"},
    [4] = {"L1", "L0A"},         [5] = {"L1", "L0B"},         [6] = {"L0A", "Cube"},       [7] = {"L0B", "Cube"},
    [8] = {"Cube", "L0C"},       [9] = {"L0C", "L1"},         [10] = {"L0C", "L2"},        [11] = {"L0C", "Cube"},
    [12] = {"L2", "UB"},         [13] = {"UB", "L2"},         [14] = {"UB", "Vector"},     [15] = {"Vector", "UB"},
    [16] = {"L2", "UB"},         [17] = {"UB", "L2"},         [18] = {"UB", "Vector"},     [19] = {"Vector", "UB"},
    [20] = {"L2", "L1"},         [21] = {"L1", "L0A"},        [22] = {"L1", "L0B"},        [23] = {"Vector", "L0C"},
    [24] = {"L0C", "Vector"},    [25] = {"L2", "UB"},         [35] = {"GM", "L0A"},        [36] = {"GM", "L0B"},
    [37] = {"L1", "L0A"},        [38] = {"L1", "L0B"},        [39] = {"L0C", "Fixpipe"},   [40] = {"Fixpipe", "L2"},
    [41] = {"Fixpipe", "L1"},    [42] = {"Fixpipe", "UB"},    [43] = {"Fixpipe", "UB"},    [44] = {"L1", "UB"},
    [45] = {"L1", "UB"},         [46] = {"UB", "L1"},         [47] = {"UB", "L1"},         [48] = {"L2", "DCache"},
    [49] = {"L2", "DCache"},     [50] = {"DCache", "L2"},     [51] = {"DCache", "L2"},     [52] = {"Vector", "DCache"},
    [53] = {"Vector", "DCache"}, [54] = {"DCache", "Vector"}, [55] = {"DCache", "Vector"},
};

/* For a bin that came without its CSV files: the rows of the "Pipe" tables. */
static const struct {
    const char *row;
    const char *measure;
} pipe_rows[] = {
    {"Scalar", "pipe_scalar_pct"}, {"MTE1", "pipe_mte1_pct"},    {"MTE2", "pipe_mte2_pct"},
    {"MTE3", "pipe_mte3_pct"},     {"FIXP", "pipe_fixpipe_pct"},
};

struct path_tally *memory_map_path(struct launch_data *data, long number)
{
    if (number < 0 || number >= MEMORY_PATH_LIMIT || !path_ends[number].from)
        return NULL;
    long first = 0;
    while (!text_equal(path_ends[first].from, path_ends[number].from) ||
           !text_equal(path_ends[first].to, path_ends[number].to))
        first++;
    return &data->counters.paths[first];
}

void memory_map_add(struct launch_data *data, struct path_tally *path, struct core_traffic traffic)
{
    figure_tally_add(&path->bandwidth_gb_per_s, traffic.bandwidth_gb_per_s);
    figure_tally_add(&path->bytes, traffic.bytes);
    figure_tally_add(&path->peak_pct, traffic.peak_pct);
    if (launch_data_wants(data, DETAIL_MEMORY_PATHS) && !(isnan(traffic.bandwidth_gb_per_s) && isnan(traffic.bytes)))
        *ARENA_PUSH(&data->detail->arena, &path->cores) = traffic;
}

static void read_path(struct launch_data *data, long block, const struct json_node *unit)
{
    struct path_tally *path = memory_map_path(data, figure_to_long(node_figure(node_get(unit, "memory_path"))));
    if (!path || node_figure(node_get(unit, "display")) == 0)
        return;
    /* Only the bin counts requests. Its bandwidths replace the CSV's, which are per sub-block. */
    if (!path->requests.count) {
        path->bandwidth_gb_per_s = (struct figure_tally){0};
        VECTOR_EACH (core, &path->cores)
            core->bandwidth_gb_per_s = NAN;
    }
    figure_tally_add(&path->requests, node_figure(node_get(unit, "request")));
    memory_map_add(data, path,
                   (struct core_traffic){block, node_figure(node_get(unit, "bandwidth")), NAN,
                                         node_figure(node_get(unit, "peak_ratio"))});
}

/* Files from before mid-2024 have numbers where later ones have strings, and fractions under headings that say %. */
static double percent_of(const struct json_node *cell)
{
    return node_figure(cell) * (cell && cell->is_number ? 100 : 1);
}

void bin_read_memory_map(struct launch_data *data, const struct json_node *root)
{
    struct figure_tally hits = {0};
    struct figure_tally requests = {0};
    struct figure_tally cube_pct = {0};
    struct figure_tally vector_pct = {0};
    NODE_EACH (core, node_get(root, "core_memory_map")) {
        data->counters.memory_rows++;
        bin_read_advice(data, core);
        figure_tally_add(&hits, node_figure(node_get(node_get(core, "L2cache"), "hit")));
        figure_tally_add(&requests, node_figure(node_get(node_get(core, "L2cache"), "total_request")));
        figure_tally_add(&cube_pct, node_figure(node_get(node_get(core, "Cube"), "ratio")));
        figure_tally_add(&vector_pct, node_figure(node_get(node_get(core, "Vector"), "ratio")));
        figure_tally_add(&vector_pct, node_figure(node_get(node_get(core, "Vector1"), "ratio")));
        if (launch_data_wants(data, DETAIL_MEMORY_PATHS))
            NODE_EACH (unit, node_get(core, "memory_unit"))
                read_path(data, figure_to_long(node_figure(node_get(core, "core_no"))), unit);
    }
    launch_data_measure(data, "l2_hit_pct", 100 * figure_tally_sum(&hits) / figure_tally_sum(&requests));
    if (!(data->counters.files & (1U << CSV_PIPE_UTILIZATION))) {
        launch_data_measure(data, "pipe_cube_pct", figure_tally_mean(&cube_pct));
        launch_data_measure(data, "pipe_vector_pct", figure_tally_mean(&vector_pct));
    }
}

void memory_map_finish(struct launch_data *data)
{
    for (size_t i = 0; i < MEMORY_PATH_LIMIT && launch_data_wants(data, DETAIL_MEMORY_PATHS); i++) {
        const struct path_tally *path = &data->counters.paths[i];
        if (path->bandwidth_gb_per_s.count || path->bytes.count)
            *ARENA_PUSH(&data->detail->arena, &data->detail->memory_paths) = (struct memory_path){
                .from = path_ends[i].from,
                .to = path_ends[i].to,
                .bandwidth_gb_per_s = figure_tally_mean(&path->bandwidth_gb_per_s),
                .bytes = figure_tally_sum(&path->bytes),
                .requests = figure_tally_sum(&path->requests),
                .peak_pct = figure_tally_mean(&path->peak_pct),
                .cores = path->cores,
            };
    }
}

/* The first heading belongs to the rows' names. */
static const struct json_node *value_headings(const struct json_node *table)
{
    return node_at(node_get(table, "header_name"), 1);
}

static const struct json_node *find_cell(const struct json_node *table, const struct json_node *row,
                                         const char *heading_start)
{
    const struct json_node *cell = node_first(node_get(row, "value"));
    for (const struct json_node *heading = value_headings(table); heading && cell; heading = heading->next) {
        if (node_text(heading) && text_starts_with(heading->text, heading_start))
            return cell;
        cell = cell->next;
    }
    return NULL;
}

static void keep_table(struct launch_data *data, const char *name, const char *block, const struct json_node *source)
{
    AUTO_FREE char *title = xasprintf("%s, by block", name);
    struct table *table = launch_data_table(data, title);
    if (!table->columns.count) {
        launch_data_add_text(data, &table->columns, "block_id");
        launch_data_add_text(data, &table->columns, "name");
        for (const struct json_node *heading = value_headings(source); heading; heading = heading->next)
            launch_data_add_text(data, &table->columns, node_text(heading));
    }
    NODE_EACH (row, node_get(source, "row")) {
        if (!table_begin_row(table))
            continue;
        launch_data_add_text(data, &table->cells, block);
        launch_data_add_text(data, &table->cells, node_text(node_get(row, "name")));
        const struct json_node *cell = node_first(node_get(row, "value"));
        for (size_t column = 2; column < table->columns.count; column++, cell = cell ? cell->next : NULL)
            launch_data_add_text(data, &table->cells,
                                 text_equal(node_text(cell), "18446744073709551615") ? "NA" : node_text(cell));
    }
}

static double hit_pct(const struct json_node *table, const char *row_name)
{
    NODE_EACH (row, node_get(table, "row"))
        if (text_equal(node_text(node_get(row, "name")), row_name) &&
            node_figure(find_cell(table, row, "hit")) <= node_figure(find_cell(table, row, "total")) &&
            node_figure(find_cell(table, row, "total")) > 0)
            return percent_of(find_cell(table, row, "hit rate"));
    return NAN;
}

static void add_hit_rates(struct launch_data *data, struct heat_map *map, const char *block,
                          const struct json_node *table)
{
    struct arena *arena = &data->detail->arena;
    if (!map->row_labels.count)
        NODE_EACH (row, node_get(table, "row"))
            if (map->column_labels.count < CACHE_COLUMN_LIMIT)
                launch_data_add_text(data, &map->column_labels, node_text(node_get(row, "name")));
    *ARENA_PUSH(arena, &map->row_labels) = arena_format(arena, "block %s", text_equal(block, "NA") ? "0" : block);
    VECTOR_EACH (label, &map->column_labels)
        *ARENA_PUSH(arena, &map->values) = hit_pct(table, *label);
}

static void tally_pipes(struct figure_tally *tallies, const struct json_node *table)
{
    NODE_EACH (row, node_get(table, "row")) {
        const struct json_node *cell = find_cell(table, row, "active rate");
        /* The early files' cells do not line up with their headings. */
        for (size_t i = 0; i < ARRAY_SIZE(pipe_rows) && cell && !cell->is_number; i++)
            if (text_equal(node_text(node_get(row, "name")), pipe_rows[i].row))
                figure_tally_add(&tallies[i], node_figure(cell));
    }
}

static void keep_if_measured(struct launch_data *data, const struct heat_map *map)
{
    VECTOR_EACH (value, &map->values) {
        if (!isnan(*value)) {
            *ARENA_PUSH(&data->detail->arena, &data->detail->heat_maps) = *map;
            return;
        }
    }
}

void bin_read_memory_tables(struct launch_data *data, const struct json_node *root)
{
    struct heat_map hit_rates = {.title = "Cache hit rate by block", .unit = "%"};
    struct figure_tally pipes[2][ARRAY_SIZE(pipe_rows)] = {0};
    NODE_EACH (block, node_get(root, "table_per_block")) {
        const char *id = node_text(node_get(block, "block_id"));
        data->counters.memory_rows++;
        bin_read_advice(data, block);
        NODE_EACH (table, node_get(block, "table_detail")) {
            const char *name = node_text(node_get(table, "table_name"));
            if (name && launch_data_wants(data, DETAIL_TABLES))
                keep_table(data, name, id, table);
            if (id && text_equal(name, "Cache") && launch_data_wants(data, DETAIL_HEAT_MAPS))
                add_hit_rates(data, &hit_rates, id, table);
            if (name && text_starts_with(name, "Pipe") && !(data->counters.files & (1U << CSV_PIPE_UTILIZATION)))
                tally_pipes(pipes[strstr(name, "Cube") != NULL], table);
        }
    }
    keep_if_measured(data, &hit_rates);
    for (size_t i = 0; i < ARRAY_SIZE(pipe_rows); i++)
        launch_data_measure(data, pipe_rows[i].measure,
                            fmax(figure_tally_mean(&pipes[0][i]), figure_tally_mean(&pipes[1][i])));
}

/* {"Value": [count, share], ...} */
static double scan_access_count(struct json_scan *scan)
{
    double count = 0;
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return count;
    while (scan_enter_member(scan, "Value", JSON_TOKEN_ARRAY)) {
        enum json_token token = json_scan_next(scan);
        count = token == JSON_TOKEN_NUMBER ? fmax(0, json_scan_number(scan)) : 0;
        for (; token > JSON_TOKEN_END; token = json_scan_next(scan))
            json_scan_skip(scan, token);
    }
    return count;
}

static void scan_cache_line(struct launch_data *data, struct json_scan *scan, struct heat_map maps[2])
{
    double counts[2] = {0};
    while (scan_next_key(scan)) {
        bool misses = json_scan_is(scan, "Miss");
        if (misses || json_scan_is(scan, "Hit"))
            counts[misses] = scan_access_count(scan);
        else
            json_scan_skip_next(scan);
    }
    data->counters.has_cache_accesses |= counts[0] + counts[1] > 0;
    for (size_t i = 0; i < 2 && launch_data_wants(data, DETAIL_HEAT_MAPS); i++)
        if (maps[i].values.count < CACHE_LINE_LIMIT)
            *ARENA_PUSH(&data->detail->arena, &maps[i].values) = counts[i];
}

void bin_read_cache_lines(struct launch_data *data, struct json_scan *scan)
{
    struct heat_map maps[2] = {{.title = "L2 hits by cache line (simulated)", .unit = "hits"},
                               {.title = "L2 misses by cache line (simulated)", .unit = "misses"}};
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_enter_member(scan, "Cacheline Records", JSON_TOKEN_ARRAY))
        while (scan_next_object(scan)) {
            scan_cache_line(data, scan, maps);
            if (data->counters.has_cache_accesses && !launch_data_wants(data, DETAIL_HEAT_MAPS))
                return;
        }
    /* A2 and A3 write the section in every run, all zeros unless MemoryDetail was on. */
    for (size_t i = 0; i < 2 && data->counters.has_cache_accesses; i++)
        keep_if_measured(data, &maps[i]);
}
