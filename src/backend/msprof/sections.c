#include "backend/msprof/sections.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TERA = 1e12;

void sections_add_numbered_advice(struct content *content, const char *lines)
{
    while (*(lines += strspn(lines, "\t\n "))) {
        size_t digits = strspn(lines, "0123456789");
        if (digits && text_starts_with(lines + digits, ") "))
            lines += digits + 2;
        size_t length = strcspn(lines, "\n");
        content_advise(content, lines, length);
        lines += length;
    }
}

void sections_read_advice(struct content *content, const struct node *object)
{
    const struct node *advice = node_get(object, "advice");
    if (node_text(advice))
        sections_add_numbered_advice(content, advice->text);
    NODE_EACH (item, advice)
        if (node_text(item))
            content_advise(content, item->text, strlen(item->text));
}

static void offer_text(struct content *content, const char **slot, const struct node *node)
{
    if (!*slot)
        *slot = content_copy(content, node_text(node));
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

static void offer_core_time(struct content *content, double block, const char *unit, double time_us)
{
    if (time_us > 0)
        offer_positive(&content_core(content, block, unit ? unit : "")->time_us, time_us);
}

/* A row is [block, type, time], or [block, time of each unit in the heading]; the 310P has no block. */
static void read_block_row(struct content *content, const struct node *headings, const struct node *values)
{
    double block = 0;
    const char *type = NULL;
    const struct node *value = node_first(values);
    for (const struct node *heading = node_first(headings); node_text(heading) && value; heading = heading->next) {
        if (text_equal(heading->text, "Block ID"))
            block = node_figure(value);
        else if (text_equal(heading->text, "Core Type"))
            type = node_text(value);
        else if (strstr(heading->text, "Duration"))
            offer_core_time(content, block, type ? type : heading->text, node_figure(value));
        value = value->next;
    }
}

/* Files from before mid-2024 have a list of {block_id, duration: [one for each unit]}. */
static void read_early_block(struct content *content, const struct node *block)
{
    static const char *const mix_units[] = {"cube0", "vector0", "vector1"};
    const struct node *times = node_get(block, "duration");
    for (size_t i = 0; i < ARRAY_SIZE(mix_units); i++)
        offer_core_time(content, node_figure(node_get(block, "block_id")),
                        node_count(times) > 1 ? mix_units[i] : content->basics.type, node_figure(node_at(times, i)));
}

void sections_read_basics(struct content *content, const struct node *root)
{
    struct basics *basics = &content->basics;
    offer_text(content, &basics->name, node_get(root, "name"));
    offer_text(content, &basics->type, node_get(root, "op_type"));
    offer_text(content, &basics->chip, node_get(root, "soc"));
    offer_positive(&basics->duration_us, as_printed(node_figure(node_get(root, "duration"))));
    offer_positive(&basics->block_dim, node_figure(node_get(root, "block_dim")));
    offer_positive(&basics->mix_block_dim, node_figure(node_get(root, "mix_block_dim")));
    offer_positive(&basics->clock_mhz, node_figure(node_get(root, "cur_freq")));
    offer_positive(&basics->rated_clock_mhz, node_figure(node_get(root, "rated_freq")));
    if (isnan(basics->device))
        basics->device = node_figure(node_get(root, "device_id"));
    sections_read_advice(content, root);
    if (!content_wants(content, DETAIL_CORES) || content->detail->cores.count)
        return;
    const struct node *blocks =
        node_get(root, node_get(root, "mix_block_detail") ? "mix_block_detail" : "block_detail");
    NODE_EACH (row, node_get(blocks, "row"))
        read_block_row(content, node_get(blocks, "head_name"), node_get(row, "value"));
    NODE_EACH (block, blocks)
        if (!block->key)
            read_early_block(content, block);
}

void sections_read_load_chart(struct content *content, const struct node *root)
{
    content->counters.compute_rows += node_count(node_get(root, "subblock_detail"));
    sections_read_advice(content, root);
}

void sections_read_load_table(struct content *content, const struct node *root)
{
    static const char *const columns[] = {"block_id", "block_type", "name", "value"};
    static const char *const units[] = {"us", "instructions", "bytes", "%", "operations"};
    sections_read_load_chart(content, root);
    if (!content_wants(content, DETAIL_TABLES) || !node_first(node_get(root, "subblock_detail")))
        return;
    struct table *table = content_table(content, "Compute load");
    for (size_t i = 0; i <= ARRAY_SIZE(columns); i++)
        content_add_text(content, &table->columns, i < ARRAY_SIZE(columns) ? columns[i] : "unit");
    NODE_EACH (row, node_get(root, "subblock_detail")) {
        if (!table_begin_row(table))
            continue;
        for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
            content_add_text(content, &table->cells, node_text(node_get(row, columns[i])));
        size_t unit = (size_t)figure_to_long(node_figure(node_get(row, "unit")));
        content_add_text(content, &table->cells, unit < ARRAY_SIZE(units) ? units[unit] : NULL);
    }
}

static void read_subcore(struct content *content, double core_id, const struct node *subcore)
{
    double cycles = node_figure(node_get(subcore, "cycles"));
    const char *type = node_text(node_get(subcore, "subcore_type"));
    const char *number = node_text(node_get(subcore, "subcore_id"));
    if (!(cycles > 0) || !type)
        return;
    content->counters.occupancy_cores++;
    if (content->basics.simt == SIMT_UNKNOWN &&
        node_figure(node_get(node_get(subcore, "simt_vf_instructions"), "instructions")) > 0)
        content->basics.simt = SIMT_YES;
    if (!content_wants(content, DETAIL_CORES))
        return;
    AUTO_FREE char *unit = xasprintf("%s%s", type, number ? number : "");
    struct core_row *core = content_core(content, core_id, unit);
    offer_positive(&core->cycles, cycles);
    core->throughput_bytes = node_figure(node_get(subcore, "throughput"));
    core->cache_hit_pct = node_figure(node_get(subcore, "L2cache_hit_rate"));
}

void sections_read_occupancy(struct content *content, const struct node *root)
{
    NODE_EACH (core, node_get(root, "op_detail"))
        NODE_EACH (subcore, node_get(core, "core_detail"))
            read_subcore(content, node_figure(node_get(core, "core_id")), subcore);
    sections_read_advice(content, root);
}

static const char *copy_label(struct content *content, const struct node *node)
{
    return content_copy(content, node_text(node) ? node->text : "");
}

static void read_roofline(struct content *content, const struct node *chart, const struct node *line)
{
    struct roofline roofline = {
        .bandwidth_bytes_per_s = node_figure(node_get(line, "bw")) * TERA,
        .peak_ops_per_s = node_figure(node_get(line, "computility")) * TERA,
        .intensity_ops_per_byte = node_figure(node_at(node_get(line, "point"), 0)),
        .achieved_ops_per_s = node_figure(node_at(node_get(line, "point"), 1)) * TERA,
    };
    if (!(roofline.intensity_ops_per_byte > 0 && roofline.achieved_ops_per_s > 0))
        return;
    content->counters.rooflines++;
    if (!content_wants(content, DETAIL_ROOFLINES))
        return;
    roofline.chart = copy_label(content, node_get(chart, "title"));
    roofline.bandwidth_name = copy_label(content, node_get(line, "bw_name"));
    roofline.compute_name = copy_label(content, node_get(line, "computility_name"));
    *ARENA_PUSH(&content->detail->arena, &content->detail->rooflines) = roofline;
}

void sections_read_rooflines(struct content *content, const struct node *root)
{
    NODE_EACH (chart, node_get(root, "multiple_rooflines"))
        NODE_EACH (line, node_get(chart, "rooflines"))
            read_roofline(content, chart, line);
    /* The profiler gives a verdict even when it has no point to base it on. */
    const char *bound = content->counters.rooflines ? node_text(node_get(root, "advice")) : NULL;
    const char *colon = bound ? strchr(bound, ':') : NULL;
    content->counters.bound =
        colon ? arena_format(&content->detail->arena, "%.*s, %s", (int)(colon - bound), bound, colon + 1)
              : content_copy(content, bound);
}
