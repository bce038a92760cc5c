/* The small sections of visualize_data.bin that describe the cores. */
#include "backend/msprof/read/formats.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TERA = 1e12;

void bin_read_advice(struct launch_data *data, const struct json_node *object)
{
    const struct json_node *advice = node_get(object, "advice");
    if (node_text(advice))
        launch_data_advise_numbered(data, advice->text);
    NODE_EACH (item, advice)
        if (node_text(item))
            launch_data_advise(data, item->text, strlen(item->text));
}

static void offer_text(struct launch_data *data, const char **slot, const struct json_node *node)
{
    if (!*slot)
        *slot = launch_data_copy(data, node_text(node));
}

static void offer_positive(double *slot, double value)
{
    if (isnan(*slot) && value > 0)
        *slot = value;
}

/* The profiler computes in single precision and prints six decimals; this gives what its CSV would say. */
static double as_printed(double value)
{
    char text[64];
    return value < 1e15 && snprintf(text, sizeof(text), "%f", value) > 0 ? strtod(text, NULL) : value;
}

static void offer_core_time(struct launch_data *data, double block, const char *unit, double time_us)
{
    if (time_us > 0)
        offer_positive(&launch_data_core(data, block, unit ? unit : "")->time_us, time_us);
}

/* A row is [block, type, time], or [block, time of each unit in the heading]; the 310P has no block. */
static void read_block_row(struct launch_data *data, const struct json_node *headings, const struct json_node *values)
{
    double block = 0;
    const char *type = NULL;
    const struct json_node *value = node_first(values);
    for (const struct json_node *heading = node_first(headings); node_text(heading) && value; heading = heading->next) {
        if (text_equal(heading->text, "Block ID"))
            block = node_figure(value);
        else if (text_equal(heading->text, "Core Type"))
            type = node_text(value);
        else if (strstr(heading->text, "Duration"))
            offer_core_time(data, block, type ? type : heading->text, node_figure(value));
        value = value->next;
    }
}

/* Files from before mid-2024 have a list of {block_id, duration: [one for each unit]}. */
static void read_early_block(struct launch_data *data, const struct json_node *block)
{
    static const char *const mix_units[] = {"cube0", "vector0", "vector1"};
    const struct json_node *times = node_get(block, "duration");
    for (size_t i = 0; i < ARRAY_SIZE(mix_units); i++)
        offer_core_time(data, node_figure(node_get(block, "block_id")),
                        node_count(times) > 1 ? mix_units[i] : data->basics.type, node_figure(node_at(times, i)));
}

void bin_read_basics(struct launch_data *data, const struct json_node *root)
{
    struct launch_basics *basics = &data->basics;
    offer_text(data, &basics->name, node_get(root, "name"));
    offer_text(data, &basics->type, node_get(root, "op_type"));
    offer_text(data, &basics->chip, node_get(root, "soc"));
    offer_positive(&basics->duration_us, as_printed(node_figure(node_get(root, "duration"))));
    offer_positive(&basics->block_dim, node_figure(node_get(root, "block_dim")));
    offer_positive(&basics->mix_block_dim, node_figure(node_get(root, "mix_block_dim")));
    offer_positive(&basics->clock_mhz, node_figure(node_get(root, "cur_freq")));
    offer_positive(&basics->rated_clock_mhz, node_figure(node_get(root, "rated_freq")));
    if (isnan(basics->device))
        basics->device = node_figure(node_get(root, "device_id"));
    bin_read_advice(data, root);
    if (!launch_data_wants(data, DETAIL_CORES) || data->detail->cores.count)
        return;
    const struct json_node *blocks =
        node_get(root, node_get(root, "mix_block_detail") ? "mix_block_detail" : "block_detail");
    NODE_EACH (row, node_get(blocks, "row"))
        read_block_row(data, node_get(blocks, "head_name"), node_get(row, "value"));
    NODE_EACH (block, blocks)
        if (!block->key)
            read_early_block(data, block);
}

void bin_read_load_chart(struct launch_data *data, const struct json_node *root)
{
    data->counters.compute_rows += node_count(node_get(root, "subblock_detail"));
    bin_read_advice(data, root);
}

void bin_read_load_table(struct launch_data *data, const struct json_node *root)
{
    static const char *const columns[] = {"block_id", "block_type", "name", "value"};
    static const char *const units[] = {"us", "instructions", "bytes", "%", "operations"};
    bin_read_load_chart(data, root);
    if (!launch_data_wants(data, DETAIL_TABLES) || !node_first(node_get(root, "subblock_detail")))
        return;
    struct table *table = launch_data_table(data, "Compute load");
    for (size_t i = 0; i <= ARRAY_SIZE(columns); i++)
        launch_data_add_text(data, &table->columns, i < ARRAY_SIZE(columns) ? columns[i] : "unit");
    NODE_EACH (row, node_get(root, "subblock_detail")) {
        if (!table_begin_row(table))
            continue;
        for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
            launch_data_add_text(data, &table->cells, node_text(node_get(row, columns[i])));
        size_t unit = (size_t)figure_to_long(node_figure(node_get(row, "unit")));
        launch_data_add_text(data, &table->cells, unit < ARRAY_SIZE(units) ? units[unit] : NULL);
    }
}

/* `cycles_per_us` is NAN where the rows have their times already. */
static void read_subcore(struct launch_data *data, double core_id, const struct json_node *subcore,
                         double cycles_per_us)
{
    double cycles = node_figure(node_get(subcore, "cycles"));
    const char *type = node_text(node_get(subcore, "subcore_type"));
    const char *number = node_text(node_get(subcore, "subcore_id"));
    if (!(cycles > 0) || !type)
        return;
    data->counters.occupancy_cores++;
    if (data->basics.simt == SIMT_UNKNOWN &&
        node_figure(node_get(node_get(subcore, "simt_vf_instructions"), "instructions")) > 0)
        data->basics.simt = SIMT_YES;
    if (!launch_data_wants(data, DETAIL_CORES))
        return;
    AUTO_FREE char *unit = xasprintf("%s%s", type, number ? number : "");
    struct core_row *core = launch_data_core(data, core_id, unit);
    offer_positive(&core->cycles, cycles);
    offer_positive(&core->time_us, as_printed(cycles / cycles_per_us));
    core->throughput_bytes = node_figure(node_get(subcore, "throughput"));
    core->cache_hit_pct = node_figure(node_get(subcore, "L2cache_hit_rate"));
}

/* The reported clock is missing from old files, and may differ from the one that the times were made with. */
static double find_cycles_per_us(const struct launch_data *data)
{
    double cycles = 0;
    double time_us = 0;
    VECTOR_EACH (row, &data->detail->cores) {
        if (row->cycles > 0 && row->time_us > 0) {
            cycles += row->cycles;
            time_us += row->time_us;
        }
    }
    return time_us > 0 ? cycles / time_us : data->basics.clock_mhz;
}

/* Every other table has a row for each block. Where blocks took turns on a core, these rows replace them. */
void bin_read_occupancy(struct launch_data *data, const struct json_node *root)
{
    size_t subcore_count = 0;
    NODE_EACH (core, node_get(root, "op_detail"))
        NODE_EACH (subcore, node_get(core, "core_detail"))
            subcore_count += node_figure(node_get(subcore, "cycles")) > 0;
    double cycles_per_us = NAN;
    if (subcore_count && subcore_count < data->detail->cores.count) {
        cycles_per_us = find_cycles_per_us(data);
        launch_data_forget_cores(data);
    }
    NODE_EACH (core, node_get(root, "op_detail"))
        NODE_EACH (subcore, node_get(core, "core_detail"))
            read_subcore(data, node_figure(node_get(core, "core_id")), subcore, cycles_per_us);
    bin_read_advice(data, root);
}

static const char *copy_label(struct launch_data *data, const struct json_node *node)
{
    return launch_data_copy(data, node_text(node) ? node->text : "");
}

static void measure_ceiling(struct launch_data *data, const char *name, double bytes_per_s)
{
    if (!name || !(bytes_per_s > 0))
        return;
    if (text_matches_any(name, TEXT_LIST("HBM Read + Write", "GM Read + Write")))
        launch_data_measure(data, "dram_peak_gb_per_s", round(bytes_per_s / 1e9));
    else if (text_equal(name, "L2 Read + Write"))
        launch_data_measure(data, "l2_peak_gb_per_s", round(bytes_per_s / 1e9));
}

static void read_roofline(struct launch_data *data, const struct json_node *chart, const struct json_node *line)
{
    struct roofline roofline = {
        .bandwidth_bytes_per_s = node_figure(node_get(line, "bw")) * TERA,
        .peak_ops_per_s = node_figure(node_get(line, "computility")) * TERA,
        .intensity_ops_per_byte = node_figure(node_at(node_get(line, "point"), 0)),
        .achieved_ops_per_s = node_figure(node_at(node_get(line, "point"), 1)) * TERA,
    };
    measure_ceiling(data, node_text(node_get(line, "bw_name")), roofline.bandwidth_bytes_per_s);
    if (!(roofline.intensity_ops_per_byte > 0 && roofline.achieved_ops_per_s > 0))
        return;
    data->counters.rooflines++;
    if (!launch_data_wants(data, DETAIL_ROOFLINES))
        return;
    roofline.chart = copy_label(data, node_get(chart, "title"));
    roofline.bandwidth_name = copy_label(data, node_get(line, "bw_name"));
    roofline.compute_name = copy_label(data, node_get(line, "computility_name"));
    *ARENA_PUSH(&data->detail->arena, &data->detail->rooflines) = roofline;
}

void bin_read_rooflines(struct launch_data *data, const struct json_node *root)
{
    NODE_EACH (chart, node_get(root, "multiple_rooflines"))
        NODE_EACH (line, node_get(chart, "rooflines"))
            read_roofline(data, chart, line);
    /* The profiler gives a verdict even when it has no point to base it on. */
    const char *bound = data->counters.rooflines ? node_text(node_get(root, "advice")) : NULL;
    const char *colon = bound ? strchr(bound, ':') : NULL;
    data->counters.bound = colon
                               ? arena_format(&data->detail->arena, "%.*s, %s", (int)(colon - bound), bound, colon + 1)
                               : launch_data_copy(data, bound);
}
