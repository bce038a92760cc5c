#include "backend/msprof/memory_map.h"

#include "backend/msprof/sections.h"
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

struct path_tally *memory_map_path(struct content *content, long number)
{
    if (number < 0 || number >= MEMORY_PATH_LIMIT || !path_ends[number].from)
        return NULL;
    long first = 0;
    while (!text_equal(path_ends[first].from, path_ends[number].from) ||
           !text_equal(path_ends[first].to, path_ends[number].to))
        first++;
    return &content->counters.paths[first];
}

static void read_path(struct content *content, const struct node *unit)
{
    struct path_tally *path = memory_map_path(content, figure_to_long(node_figure(node_get(unit, "memory_path"))));
    if (!path || node_figure(node_get(unit, "display")) == 0)
        return;
    /* Only the bin counts requests. Its bandwidths replace the CSV's, which are per sub-block. */
    if (!path->requests.count)
        path->bandwidth_gb_per_s = (struct tally){0};
    tally_add(&path->bandwidth_gb_per_s, node_figure(node_get(unit, "bandwidth")));
    tally_add(&path->requests, node_figure(node_get(unit, "request")));
    tally_add(&path->peak_pct, node_figure(node_get(unit, "peak_ratio")));
}

/* Files from before mid-2024 have numbers where later ones have strings, and fractions under headings that say %. */
static double percent_of(const struct node *cell)
{
    return node_figure(cell) * (cell && cell->is_number ? 100 : 1);
}

void memory_map_read(struct content *content, const struct node *root)
{
    struct tally hits = {0};
    struct tally requests = {0};
    struct tally cube_pct = {0};
    struct tally vector_pct = {0};
    NODE_EACH (core, node_get(root, "core_memory_map")) {
        content->counters.memory_rows++;
        sections_read_advice(content, core);
        tally_add(&hits, node_figure(node_get(node_get(core, "L2cache"), "hit")));
        tally_add(&requests, node_figure(node_get(node_get(core, "L2cache"), "total_request")));
        tally_add(&cube_pct, node_figure(node_get(node_get(core, "Cube"), "ratio")));
        tally_add(&vector_pct, node_figure(node_get(node_get(core, "Vector"), "ratio")));
        tally_add(&vector_pct, node_figure(node_get(node_get(core, "Vector1"), "ratio")));
        if (content_wants(content, DETAIL_MEMORY_PATHS))
            NODE_EACH (unit, node_get(core, "memory_unit"))
                read_path(content, unit);
    }
    content_measure(content, "l2_hit_pct", "%", 100 * tally_sum(&hits) / tally_sum(&requests));
    if (!(content->counters.files & (1U << CSV_PIPE_UTILIZATION))) {
        content_measure(content, "pipe_cube_pct", "%", tally_mean(&cube_pct));
        content_measure(content, "pipe_vector_pct", "%", tally_mean(&vector_pct));
    }
}

void memory_map_finish(struct content *content)
{
    for (size_t i = 0; i < MEMORY_PATH_LIMIT && content_wants(content, DETAIL_MEMORY_PATHS); i++) {
        const struct path_tally *path = &content->counters.paths[i];
        if (path->bandwidth_gb_per_s.count || path->bytes.count)
            *ARENA_PUSH(&content->detail->arena, &content->detail->memory_paths) = (struct memory_path){
                .from = path_ends[i].from,
                .to = path_ends[i].to,
                .bandwidth_gb_per_s = tally_mean(&path->bandwidth_gb_per_s),
                .bytes = tally_sum(&path->bytes),
                .requests = tally_sum(&path->requests),
                .peak_pct = tally_mean(&path->peak_pct),
            };
    }
}

/* The first heading belongs to the rows' names. */
static const struct node *value_headings(const struct node *table)
{
    return node_at(node_get(table, "header_name"), 1);
}

static const struct node *find_cell(const struct node *table, const struct node *row, const char *heading_start)
{
    const struct node *cell = node_first(node_get(row, "value"));
    for (const struct node *heading = value_headings(table); heading && cell; heading = heading->next) {
        if (node_text(heading) && text_starts_with(heading->text, heading_start))
            return cell;
        cell = cell->next;
    }
    return NULL;
}

static void keep_table(struct content *content, const char *name, const char *block, const struct node *source)
{
    AUTO_FREE char *title = xasprintf("%s, by block", name);
    struct table *table = content_table(content, title);
    if (!table->columns.count) {
        content_add_text(content, &table->columns, "block_id");
        content_add_text(content, &table->columns, "name");
        for (const struct node *heading = value_headings(source); heading; heading = heading->next)
            content_add_text(content, &table->columns, node_text(heading));
    }
    NODE_EACH (row, node_get(source, "row")) {
        if (!table_begin_row(table))
            continue;
        content_add_text(content, &table->cells, block);
        content_add_text(content, &table->cells, node_text(node_get(row, "name")));
        const struct node *cell = node_first(node_get(row, "value"));
        for (size_t column = 2; column < table->columns.count; column++, cell = cell ? cell->next : NULL)
            content_add_text(content, &table->cells,
                             text_equal(node_text(cell), "18446744073709551615") ? "NA" : node_text(cell));
    }
}

static double hit_pct(const struct node *table, const char *row_name)
{
    NODE_EACH (row, node_get(table, "row"))
        if (text_equal(node_text(node_get(row, "name")), row_name) &&
            node_figure(find_cell(table, row, "hit")) <= node_figure(find_cell(table, row, "total")) &&
            node_figure(find_cell(table, row, "total")) > 0)
            return percent_of(find_cell(table, row, "hit rate"));
    return NAN;
}

static void add_hit_rates(struct content *content, struct heat_map *map, const char *block, const struct node *table)
{
    struct arena *arena = &content->detail->arena;
    if (!map->row_labels.count)
        NODE_EACH (row, node_get(table, "row"))
            if (map->column_labels.count < CACHE_COLUMN_LIMIT)
                content_add_text(content, &map->column_labels, node_text(node_get(row, "name")));
    *ARENA_PUSH(arena, &map->row_labels) = arena_format(arena, "block %s", text_equal(block, "NA") ? "0" : block);
    VECTOR_EACH (label, &map->column_labels)
        *ARENA_PUSH(arena, &map->values) = hit_pct(table, *label);
}

static void tally_pipes(struct tally *tallies, const struct node *table)
{
    NODE_EACH (row, node_get(table, "row")) {
        const struct node *cell = find_cell(table, row, "active rate");
        /* The early files' cells do not line up with their headings. */
        for (size_t i = 0; i < ARRAY_SIZE(pipe_rows) && cell && !cell->is_number; i++)
            if (text_equal(node_text(node_get(row, "name")), pipe_rows[i].row))
                tally_add(&tallies[i], node_figure(cell));
    }
}

static void keep_if_measured(struct content *content, const struct heat_map *map)
{
    VECTOR_EACH (value, &map->values) {
        if (!isnan(*value)) {
            *ARENA_PUSH(&content->detail->arena, &content->detail->heat_maps) = *map;
            return;
        }
    }
}

void memory_map_read_tables(struct content *content, const struct node *root)
{
    struct heat_map hit_rates = {.title = "Cache hit rate by block", .unit = "%"};
    struct tally pipes[2][ARRAY_SIZE(pipe_rows)] = {0};
    NODE_EACH (block, node_get(root, "table_per_block")) {
        const char *id = node_text(node_get(block, "block_id"));
        content->counters.memory_rows++;
        sections_read_advice(content, block);
        NODE_EACH (table, node_get(block, "table_detail")) {
            const char *name = node_text(node_get(table, "table_name"));
            if (name && content_wants(content, DETAIL_TABLES))
                keep_table(content, name, id, table);
            if (id && text_equal(name, "Cache") && content_wants(content, DETAIL_HEAT_MAPS))
                add_hit_rates(content, &hit_rates, id, table);
            if (name && text_starts_with(name, "Pipe") && !(content->counters.files & (1U << CSV_PIPE_UTILIZATION)))
                tally_pipes(pipes[strstr(name, "Cube") != NULL], table);
        }
    }
    keep_if_measured(content, &hit_rates);
    for (size_t i = 0; i < ARRAY_SIZE(pipe_rows); i++)
        content_measure(content, pipe_rows[i].measure, "%", fmax(tally_mean(&pipes[0][i]), tally_mean(&pipes[1][i])));
}

/* {"Value": [count, share], ...} */
static double scan_access_count(struct json_scan *scan)
{
    double count = 0;
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return count;
    while (scan_next_key(scan)) {
        if (!json_scan_is(scan, "Value")) {
            json_scan_skip_next(scan);
        } else if (scan_enter(scan, JSON_TOKEN_ARRAY)) {
            enum json_token token = json_scan_next(scan);
            count = token == JSON_TOKEN_NUMBER ? fmax(0, json_scan_number(scan)) : 0;
            for (; token > JSON_TOKEN_END; token = json_scan_next(scan))
                json_scan_skip(scan, token);
        }
    }
    return count;
}

static void scan_cache_line(struct content *content, struct json_scan *scan, struct heat_map maps[2])
{
    double counts[2] = {0};
    while (scan_next_key(scan)) {
        bool misses = json_scan_is(scan, "Miss");
        if (misses || json_scan_is(scan, "Hit"))
            counts[misses] = scan_access_count(scan);
        else
            json_scan_skip_next(scan);
    }
    content->counters.cache_accesses += counts[0] + counts[1];
    for (size_t i = 0; i < 2 && content_wants(content, DETAIL_HEAT_MAPS); i++)
        if (maps[i].values.count < CACHE_LINE_LIMIT)
            *ARENA_PUSH(&content->detail->arena, &maps[i].values) = counts[i];
}

void memory_map_read_cache_lines(struct content *content, struct json_scan *scan)
{
    struct heat_map maps[2] = {{.title = "L2 hits by cache line (simulated)", .unit = "hits"},
                               {.title = "L2 misses by cache line (simulated)", .unit = "misses"}};
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_next_key(scan)) {
        if (!json_scan_is(scan, "Cacheline Records"))
            json_scan_skip_next(scan);
        else if (scan_enter(scan, JSON_TOKEN_ARRAY))
            while (scan_next_object(scan))
                scan_cache_line(content, scan, maps);
    }
    /* A2 and A3 write the section in every run, all zeros unless MemoryDetail was on. */
    for (size_t i = 0; i < 2 && content->counters.cache_accesses > 0; i++)
        keep_if_measured(content, &maps[i]);
}
