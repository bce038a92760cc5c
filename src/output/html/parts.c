#include "output/html/parts.h"

#include <math.h>

enum {
    ROW_LIMIT = 4096, /* of any list of records */
    FUNCTION_LIMIT = 1000,
    SAMPLE_LIMIT = 100,
    HEAT_CELL_LIMIT = 65536,
    TABLE_CELL_LIMIT = 120000, /* shared among the tables of one launch */
    TABLE_ROW_MINIMUM = 20,
    TRAFFIC_BLOCK_LIMIT = 128,
    REMARK_LIMIT = 50,
    SERIES_LIMIT = 64,
    SERIES_POINT_LIMIT = 1000,
};

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

/* Defines `name(items, count, limit)`: {total, rows}, with each row made by `row_of`; NULL for no items. */
#define DEFINE_LIST(name, type, row_of)                                                                                \
    static json_t *name(const type *items, size_t count, size_t limit)                                                 \
    {                                                                                                                  \
        if (!count)                                                                                                    \
            return NULL;                                                                                               \
        json_t *rows = json_array();                                                                                   \
        for (size_t i = 0; i < at_most(count, limit); i++)                                                             \
            json_array_append_new(rows, row_of(&items[i]));                                                            \
        return json_pack("{sIso}", "total", (json_int_t)count, "rows", rows);                                          \
    }

static json_t *numbers(const double *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_quantity(values[i]));
    return list;
}

json_t *part_texts(const text_list *texts, size_t limit)
{
    json_t *list = json_array();
    for (size_t i = 0; i < at_most(texts->count, limit); i++)
        json_array_append_new(list, blob_label(texts->items[i]));
    return list;
}

json_t *part_stalls(const stall_list *stalls)
{
    json_t *list = json_array();
    VECTOR_EACH (stall, stalls)
        if (stall->samples > 0)
            json_array_append_new(list, json_pack("[oo]", blob_label(stall->reason), json_quantity(stall->samples)));
    return list;
}

static json_t *metric_row(const char *name, const char *unit, double value)
{
    json_t *row =
        json_pack("{sososo}", "name", blob_label(name), "unit", blob_label(unit), "value", json_quantity(value));
    AUTO_FREE char *pipe = metric_pipe_name(name);
    if (pipe)
        json_put(row, "pipe", blob_label(pipe));
    return row;
}

json_t *part_metrics(const metric_list *metrics)
{
    json_t *list = metrics->count ? json_array() : NULL;
    VECTOR_EACH (metric, metrics) {
        struct spread spread = metric_spread(metric);
        json_t *row = metric_row(metric->name, metric->unit, spread.median);
        if (metric->samples.count > 1)
            json_put(row, "repeats",
                     json_pack("{sIsososo}", "count", (json_int_t)metric->samples.count, "minimum",
                               json_quantity(spread.minimum), "maximum", json_quantity(spread.maximum), "samples",
                               numbers(metric->samples.items, at_most(metric->samples.count, SAMPLE_LIMIT))));
        json_array_append_new(list, row);
    }
    return list;
}

json_t *part_measures(const measure_list *measures)
{
    json_t *list = measures->count ? json_array() : NULL;
    VECTOR_EACH (measure, measures)
        json_array_append_new(list, metric_row(measure->name, measure->unit, measure->value));
    return list;
}

json_t *part_functions(const struct profile *profile, const struct kernel *kernel)
{
    if (!kernel->functions.count)
        return NULL;
    json_t *rows = json_array();
    double total_cost = kernel->omitted_function_cost;
    VECTOR_EACH (function, &kernel->functions) {
        total_cost += isfinite(function->cost) ? function->cost : 0;
        if (json_array_size(rows) < FUNCTION_LIMIT)
            json_array_append_new(rows,
                                  json_pack("[ooooo]", blob_label(function->name), blob_path(profile, function->file),
                                            json_quantity(kernel_cost_per_launch(kernel, function->calls)),
                                            json_quantity(kernel_cost_per_launch(kernel, function->cost)),
                                            json_quantity(kernel_cost_per_launch(kernel, function->inclusive_cost))));
    }
    return json_pack("{sIsoso}", "total", (json_int_t)kernel->functions.count, "totalCost",
                     json_quantity(kernel_cost_per_launch(kernel, total_cost)), "rows", rows);
}

static json_t *fact_row(const struct fact *fact)
{
    return json_pack("[oo]", blob_label(fact->label), blob_label(fact->text));
}

static json_t *core_row(const struct core_row *core)
{
    json_t *pipes = json_array();
    VECTOR_EACH (measure, &core->pipes) {
        AUTO_FREE char *pipe = metric_pipe_name(measure->name);
        json_array_append_new(pipes,
                              json_pack("[oo]", blob_label(pipe), json_quantity(round(1e4 * measure->value) / 1e4)));
    }
    return json_pack("{sososososososo}", "pipes", pipes, "block", blob_count(core->block), "unit",
                     blob_label(core->unit), "timeUs", json_quantity(core->time_us), "cycles",
                     json_quantity(core->cycles), "bytes", json_quantity(core->throughput_bytes), "hitPct",
                     json_quantity(core->cache_hit_pct));
}

static json_t *path_row(const struct memory_path *path)
{
    json_t *cores = json_array();
    VECTOR_EACH (core, &path->cores)
        if (core->block < TRAFFIC_BLOCK_LIMIT)
            json_array_append_new(cores,
                                  json_pack("[oooo]", blob_count(core->block), json_quantity(core->bandwidth_gb_per_s),
                                            json_quantity(core->bytes), json_quantity(core->peak_pct)));
    return json_pack("{sososososososo}", "cores", cores, "from", blob_label(path->from), "to", blob_label(path->to),
                     "gbPerS", json_quantity(path->bandwidth_gb_per_s), "bytes", json_quantity(path->bytes), "requests",
                     json_quantity(path->requests), "peakPct", json_quantity(path->peak_pct));
}

static json_t *roofline_row(const struct roofline *roof)
{
    return json_pack("{sososososososo}", "chart", blob_label(roof->chart), "bandwidthName",
                     blob_label(roof->bandwidth_name), "computeName", blob_label(roof->compute_name), "bandwidth",
                     json_quantity(roof->bandwidth_bytes_per_s), "peak", json_quantity(roof->peak_ops_per_s),
                     "intensity", json_quantity(roof->intensity_ops_per_byte), "achieved",
                     json_quantity(roof->achieved_ops_per_s));
}

static json_t *heat_map_row(const struct heat_map *map)
{
    return json_pack("{sososososIso}", "title", blob_label(map->title), "unit", blob_label(map->unit), "rowLabels",
                     part_texts(&map->row_labels, ROW_LIMIT), "columnLabels", part_texts(&map->column_labels, SIZE_MAX),
                     "total", (json_int_t)map->values.count, "values",
                     numbers(map->values.items, at_most(map->values.count, HEAT_CELL_LIMIT)));
}

static json_t *buffer_row(const struct buffer *buffer)
{
    return json_pack("{sososososososo}", "scope", blob_label(buffer->scope), "name", blob_label(buffer->name),
                     "location", blob_label(buffer->location), "offset", json_quantity(buffer->offset_bytes), "size",
                     json_quantity(buffer->size_bytes), "first", json_quantity(buffer->first_step), "last",
                     json_quantity(buffer->last_step));
}

/* A long series keeps the highest point of each stretch, so that no spike is lost. */
static json_t *series_row(const struct series *series)
{
    size_t count = at_most(series->values.count, series->times_us.count);
    size_t stride = count / SERIES_POINT_LIMIT + 1;
    json_t *points = json_array();
    for (size_t start = 0; start < count; start += stride) {
        size_t top = start;
        for (size_t i = start; i < at_most(start + stride, count); i++)
            top = series->values.items[i] > series->values.items[top] ? i : top;
        if (isfinite(series->times_us.items[top]) && isfinite(series->values.items[top]))
            json_array_append_new(points, json_pack("[oo]", json_quantity(series->times_us.items[top]),
                                                    json_quantity(series->values.items[top])));
    }
    return json_pack("{sbsososIso}", "isLevel", series->is_level, "name", blob_label(series->name), "unit",
                     blob_label(series->unit), "stride", (json_int_t)stride, "points", points);
}

DEFINE_LIST(fact_list, struct fact, fact_row)
DEFINE_LIST(core_list, struct core_row, core_row)
DEFINE_LIST(path_list, struct memory_path, path_row)
DEFINE_LIST(roofline_list, struct roofline, roofline_row)
DEFINE_LIST(heat_map_list, struct heat_map, heat_map_row)
DEFINE_LIST(buffer_list, struct buffer, buffer_row)
DEFINE_LIST(series_list, struct series, series_row)

/* Each table may take an equal share of the cells that the ones before it left. */
static json_t *table_list(const struct detail *detail)
{
    if (!detail->tables.count)
        return NULL;
    json_t *rows = json_array();
    size_t cells_left = TABLE_CELL_LIMIT;
    for (size_t i = 0; i < detail->tables.count && cells_left; i++) {
        const struct table *table = &detail->tables.items[i];
        size_t width = table->columns.count ? table->columns.count : 1;
        size_t row_limit = cells_left / (detail->tables.count - i) / width;
        size_t cells =
            at_most(table->cells.count, (row_limit > TABLE_ROW_MINIMUM ? row_limit : TABLE_ROW_MINIMUM) * width);
        size_t row_count = table->cells.count / width;
        cells_left -= at_most(cells, cells_left);
        json_array_append_new(rows,
                              json_pack("{sososIso}", "title", blob_label(table->title), "columns",
                                        part_texts(&table->columns, SIZE_MAX), "total",
                                        (json_int_t)(table->total_rows > row_count ? table->total_rows : row_count),
                                        "cells", part_texts(&table->cells, cells)));
    }
    return json_pack("{sIso}", "total", (json_int_t)detail->tables.count, "rows", rows);
}

void parts_put(struct blob_store *blobs, json_t *parts, const struct detail *detail)
{
    blob_put(blobs, parts, "facts", fact_list(detail->facts.items, detail->facts.count, ROW_LIMIT));
    blob_put(blobs, parts, "cores", core_list(detail->cores.items, detail->cores.count, ROW_LIMIT));
    blob_put(blobs, parts, "paths", path_list(detail->memory_paths.items, detail->memory_paths.count, ROW_LIMIT));
    blob_put(blobs, parts, "rooflines", roofline_list(detail->rooflines.items, detail->rooflines.count, ROW_LIMIT));
    blob_put(blobs, parts, "verdict", detail->verdict ? json_pack("[o]", blob_label(detail->verdict)) : NULL);
    blob_put(blobs, parts, "remarks", detail->remarks.count ? part_texts(&detail->remarks, REMARK_LIMIT) : NULL);
    blob_put(blobs, parts, "stalls", detail->stalls.count ? part_stalls(&detail->stalls) : NULL);
    blob_put(blobs, parts, "buffers", buffer_list(detail->buffers.items, detail->buffers.count, ROW_LIMIT));
    blob_put(blobs, parts, "heatMaps", heat_map_list(detail->heat_maps.items, detail->heat_maps.count, ROW_LIMIT));
    blob_put(blobs, parts, "series", series_list(detail->series.items, detail->series.count, SERIES_LIMIT));
    blob_put(blobs, parts, "tables", table_list(detail));
}
