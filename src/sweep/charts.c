#include "sweep/charts.h"

#include "base/figure.h"
#include "base/text.h"
#include "output/page/markup.h"
#include "profile/wording.h"
#include "sweep/effects.h"
#include "sweep/plot.h"
#include "sweep/space.h"

#include <math.h>

enum { MAP_VALUE_LIMIT = 64, MAP_PARAMETER_LIMIT = 16, SEARCHES_SHOWN = 7 };

static const char *label_of(struct page *page, const struct sweep_result *result, const char *const *texts, size_t end)
{
    AUTO_FREE char *label = values_label(result->names.items, texts, 0, end);
    return arena_copy(&page->arena, label);
}

static int by_x(const void *left_item, const void *right_item)
{
    const struct plot_mark *left = left_item;
    const struct plot_mark *right = right_item;
    return (left->x > right->x) - (left->x < right->x);
}

static double shape_total(UNUSED const struct sweep_result *result, const struct shape_result *shape)
{
    return shape->value.median;
}

/* Sizes are the one parameter that varies, if it is a number; else the declared work; else just the shapes in turn. */
static void find_sizes(struct page *page, const struct sweep_result *result, const struct effects *effects,
                       struct plot *plot, double *sizes)
{
    size_t varied_count = 0;
    size_t varied = 0;
    for (size_t name = 0; name < result->swept_count; name++)
        if (effects->values[name].count > 1 && ++varied_count)
            varied = name;
    bool are_numbers = varied_count == 1;
    bool has_flops = false;
    bool has_bytes = false;
    VECTOR_EACH (shape, &result->shapes) {
        are_numbers &= expression_value_of(shape->texts[varied]).kind != EXPRESSION_TEXT;
        has_flops |= shape->flops > 0;
        has_bytes |= shape->bytes > 0;
    }
    const char **ticks = arena_allocate(&page->arena, result->shapes.count * sizeof(*ticks));
    for (size_t i = 0; i < result->shapes.count; i++) {
        const struct shape_result *shape = &result->shapes.items[i];
        ticks[i] = shape->texts[0];
        for (size_t name = 1; name < result->swept_count; name++)
            ticks[i] = arena_format(&page->arena, "%s,%s", ticks[i], shape->texts[name]);
        sizes[i] = are_numbers ? expression_value_of(shape->texts[varied]).real
                   : has_flops ? shape->flops
                   : has_bytes ? shape->bytes
                               : (double)i;
    }
    AUTO_FREE char *names =
        strvec_join(&(struct strvec){.items = result->names.items, .count = result->swept_count}, ",");
    plot->x_title = are_numbers ? result->names.items[varied]
                    : has_flops ? "Useful operations"
                    : has_bytes ? "Useful bytes"
                                : arena_copy(&page->arena, names);
    plot->ticks = are_numbers || has_flops || has_bytes ? NULL : ticks;
}

/* The others of the group are drawn at this sweep's shapes, and with its declared work. */
static void show_sizes(struct page *page, const struct sweep_result *result, const sweep_group *group,
                       const struct effects *effects)
{
    struct arena *arena = &page->arena;
    struct plot plot = {.x_is_size = true, .y_title = arena_format(arena, "%s, lower is better", result->metric)};
    double (*performance)(const struct sweep_result *, const struct shape_result *) = shape_total;
    VECTOR_EACH (shape, &result->shapes) {
        if (performance != shape_total || isnan(fmax(shape_teraflops(result, shape), shape_gigabytes(result, shape))))
            continue;
        performance = shape->flops > 0 ? shape_teraflops : shape_gigabytes;
        plot.y_title = shape->flops > 0 ? "TFLOP/s" : "GB/s";
    }
    AUTO_FREE double *sizes = xcalloc(result->shapes.count, sizeof(*sizes));
    find_sizes(page, result, effects, &plot, sizes);
    VECTOR_EACH (member, group) {
        if (!text_equal((*member)->metric, result->metric))
            continue;
        AUTO_SHAPE_INDEX index = shape_index_make(*member);
        struct plot_series series = {(*member)->name, plot.series.count, PLOT_LINE, {0}};
        for (size_t i = 0; i < result->shapes.count; i++) {
            struct shape_result drawn = result->shapes.items[i];
            const struct shape_result *found = shape_index_find(&index, result, drawn.texts);
            drawn.value.median = found ? found->value.median : (double)NAN;
            double y = performance(result, &drawn);
            if (isfinite(y) && isfinite(sizes[i]))
                *ARENA_PUSH(arena, &series.marks) = (struct plot_mark){
                    sizes[i], y,
                    arena_format(arena, "%s: %s", label_of(page, result, drawn.texts, result->swept_count),
                                 figure_rounded(y, NULL).text)};
        }
        VECTOR_SORT(&series.marks, by_x);
        *ARENA_PUSH(arena, &plot.series) = series;
    }
    page_topic(page, "Performance against size");
    plot_draw(&page->body, &plot);
}

/* Those that vary, the most important first. Returns how many there are. */
static size_t order_parameters(const struct effects *effects, size_t *order)
{
    size_t count = 0;
    for (size_t name = 0; name < effects->parameter_count; name++) {
        if (effects->values[name].count < 2)
            continue;
        size_t at = count++;
        for (; at && fmax(-1, effects->importance[order[at - 1]]) < effects->importance[name]; at--)
            order[at] = order[at - 1];
        order[at] = name;
    }
    return count;
}

static void show_importance(struct page *page, const struct sweep_result *result, const struct effects *effects)
{
    size_t order[GRID_AXIS_LIMIT];
    size_t count = order_parameters(effects, order);
    struct page_table table = {.columns = {{COLUMN("Parameter", NAME)}, {COLUMN("Share", NUMBER)}, {COLUMN("", BAR)}}};
    for (size_t i = 0; i < count && !isnan(effects->importance[order[i]]); i++)
        page_row(page, &table,
                 CELLS(cell_words(result->names.items[order[i]]),
                       cell_percent(&page->arena, 100 * effects->importance[order[i]]),
                       cell_bar(STYLE_ACCENT, effects->importance[order[i]])));
    if (!table.rows.count)
        return;
    page_topic(page, "How much each parameter matters");
    page_table(page, &table);
    page_say(page, LINE_ASIDE, STYLE_FAINT,
             "The share of the differences between points that a parameter explains alone. The rest comes from "
             "combinations, and from noise.%s",
             result->budget ? " A search prefers fast points, so these are rough, and may overlap." : "");
}

static void add_map_cell(struct strbuf *out, double score)
{
    if (score > 0)
        strbuf_format(out, "<td style=\"text-align:center;background:rgb(var(--accent-rgb)/%.0f%%)\">%.0f%%</td>",
                      5 + 60 * score * score, 100 * score);
    else
        strbuf_add(out, isnan(score) ? "<td></td>" : "<td style=\"text-align:center\">failed</td>");
}

static void add_map(struct strbuf *out, const struct sweep_result *result, const struct effects *effects, size_t down,
                    size_t across, bool is_open)
{
    const text_list *columns = &effects->values[across];
    const text_list *rows = &effects->values[down];
    AUTO_FREE double *cells = xcalloc(columns->count * rows->count, sizeof(*cells));
    effects_map(effects, across, down, cells);
    html_add(out,
             "<details%s><summary>%s and %s</summary><div class=\"scroll\"><table style=\"width:auto\"><tr><th>%s \\ "
             "%s</th>",
             is_open ? " open" : "", result->names.items[down], result->names.items[across], result->names.items[down],
             result->names.items[across]);
    VECTOR_EACH (value, columns)
        html_add(out, "<th style=\"text-align:center;min-width:56px\">%s</th>", *value);
    for (size_t row = 0; row < rows->count; row++) {
        html_add(out, "</tr>\n<tr><th>%s</th>", rows->items[row]);
        for (size_t column = 0; column < columns->count; column++)
            add_map_cell(out, cells[row * columns->count + column]);
    }
    strbuf_add(out, "</tr></table></div></details>\n");
}

static void show_maps(struct page *page, const struct sweep_result *result, const struct effects *effects)
{
    size_t order[GRID_AXIS_LIMIT];
    size_t varied_count = order_parameters(effects, order);
    size_t count = 0;
    for (size_t i = 0; i < varied_count && count < MAP_PARAMETER_LIMIT; i++)
        if (effects->values[order[i]].count <= MAP_VALUE_LIMIT)
            order[count++] = order[i];
    if (count < 2)
        return;
    page_topic(page, "Heat maps");
    page_say(page, LINE_ASIDE, STYLE_FAINT,
             "Open any two parameters. A cell is the speed of the best point with those values, as a share of the "
             "fastest %s. "
             "An empty one was not measured.%s",
             sweep_is_tuned(result) ? "of its shape" : "of all",
             count < varied_count ? " Parameters with very many values, or beyond the sixteenth, have no map." : "");
    for (size_t down = 0; down < count; down++)
        for (size_t across = down + 1; across < count; across++)
            add_map(&page->body, result, effects, order[down], order[across], across == 1);
}

static void add_search(struct page *page, const struct sweep_result *result, const struct effects *effects,
                       size_t shape, struct plot *plot)
{
    struct arena *arena = &page->arena;
    const char *label = label_of(page, result, result->shapes.items[shape].texts, result->swept_count);
    struct plot_series dots = {NULL, shape, PLOT_DOTS, {0}};
    struct plot_series best = {*label ? label : "The best so far", shape, PLOT_STEPS, {0}};
    double order = 0;
    double highest = 0;
    for (size_t i = 0; i < effects->points.count; i++) {
        double percent = 100 * effects->points.items[i].score;
        order += effects->points.items[i].shape == shape;
        if (effects->points.items[i].shape != shape || isnan(percent))
            continue;
        *ARENA_PUSH(arena, &dots.marks) = (struct plot_mark){
            order, percent, label_of(page, result, result->points.items[i].texts, result->names.count)};
        if (percent > highest)
            *ARENA_PUSH(arena, &best.marks) = (struct plot_mark){order, highest = percent, NULL};
    }
    if (!dots.marks.count)
        return;
    *ARENA_PUSH(arena, &best.marks) = (struct plot_mark){order, highest, NULL};
    *ARENA_PUSH(arena, &plot->series) = dots;
    *ARENA_PUSH(arena, &plot->series) = best;
}

static void show_search(struct page *page, const struct sweep_result *result, const struct effects *effects)
{
    struct plot plot = {"Points tried", "Speed, in % of the fastest", .series = {0}};
    for (size_t shape = 0; shape < result->shapes.count && shape < SEARCHES_SHOWN; shape++)
        add_search(page, result, effects, shape, &plot);
    page_topic(page, "Progress of the search");
    plot_draw(&page->body, &plot);
    page_cut_note(page, SEARCHES_SHOWN, result->shapes.count, "shapes");
}

void charts_add(struct page *page, const struct sweep_result *result, const sweep_group *group)
{
    if (!result->metric)
        return;
    AUTO_EFFECTS effects = {0};
    effects_make(result, &effects);
    if (result->shapes.count > 1)
        show_sizes(page, result, group, &effects);
    show_importance(page, result, &effects);
    show_maps(page, result, &effects);
    if (sweep_is_tuned(result))
        show_search(page, result, &effects);
}
