#include "sweep/view.h"

#include "base/figure.h"
#include "base/text.h"
#include "profile/wording.h"
#include "sweep/charts.h"
#include "sweep/progress.h"

#include <math.h>

enum { SHAPES_SHOWN = 60, DIAGNOSES_SHOWN = 6, FAILURES_SHOWN = 5, TIES_SHOWN = 4, HTML_ROW_LIMIT = 2000 };

static const char *keep(struct page *page, char *text)
{
    AUTO_FREE char *owned = text;
    return *owned ? arena_copy(&page->arena, owned) : NULL;
}

static size_t row_limit(const struct page *page, size_t usual, bool everything)
{
    return page->format == PAGE_HTML ? HTML_ROW_LIMIT : everything ? SIZE_MAX : usual;
}

static void say_cut(struct page *page, size_t shown, size_t total, const char *noun)
{
    if (total > shown)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "The first %zu of %zu %s; sweep.csv has all.", shown, total, noun);
}

static struct cell value_cell(struct page *page, const struct sweep_result *result, double value)
{
    return cell_quantity(&page->arena, value, result->metric ? metric_unit(result->metric) : NULL, result->metric);
}

static struct cell rate_cell(struct page *page, double rate)
{
    return isnan(rate) ? cell_words(NULL) : cell_quantity(&page->arena, rate, NULL, NULL);
}

static struct cell launches_cell(struct page *page, struct coverage coverage)
{
    if (coverage_is_partial(coverage))
        return cell_format(&page->arena, "%ld of %ld", coverage.measured, coverage.launched);
    return coverage.measured > 1 ? cell_format(&page->arena, "%ld", coverage.measured) : cell_words(NULL);
}

static const char *shape_note(struct page *page, const struct sweep_result *result, const struct shape_result *shape)
{
    if (isnan(shape->value.median))
        return shape->reason ? keep(page, reason_in_short(shape->reason)) : NULL;
    AUTO_STRBUF ties = {0};
    for (size_t i = 0; i < shape->ties.count && i < TIES_SHOWN; i++) {
        AUTO_FREE char *label = sweep_tuned_label(result, shape->ties.items[i]);
        strbuf_add_item(&ties, "; ", label);
    }
    if (shape->ties.count > TIES_SHOWN)
        strbuf_format(&ties, "; and %zu more", shape->ties.count - TIES_SHOWN);
    return ties.length ? arena_format(&page->arena, "a tie with %s", ties.data) : NULL;
}

static void add_shape_row(struct page *page, struct page_table *table, const struct sweep_result *result,
                          const struct shape_result *shape)
{
    struct arena *arena = &page->arena;
    bool is_solved = !isnan(shape->value.median);
    struct cell label = cell_words(keep(page, sweep_shape_label(result, shape->texts)));
    struct cell winner = {is_solved ? keep(page, sweep_tuned_label(result, shape->texts)) : NULL,
                          .style = STYLE_STRONG};
    (sweep_is_tuned(result) ? &winner : &label)->path = shape->report;
    double spread = 100 * (shape->value.maximum - shape->value.minimum) / shape->value.median;
    const char *status = !is_solved ? "failed" : shape->gate ? shape->gate : shape->ties.count ? "tie" : NULL;
    bool is_bad = text_matches_any(status ? status : "", (const char *const[]){"failed", "exceeded", "unjudged", NULL});
    page_row(page, table,
             CELLS(label, winner, value_cell(page, result, shape->value.median),
                   cell_percent(arena, spread > 0 ? spread : (double)NAN), launches_cell(page, shape->coverage),
                   rate_cell(page, shape_teraflops(result, shape)), rate_cell(page, shape_gigabytes(result, shape)),
                   cell_ratio(arena, shape->reference_value / shape->value.median),
                   {status, is_bad ? STYLE_BAD : STYLE_PLAIN, .kind = status ? CELL_TAG : CELL_WORDS}))
        ->note = label.text || winner.text ? shape_note(page, result, shape) : NULL;
}

static void say_coverage(struct page *page, const struct sweep_result *result)
{
    bool is_partial = false;
    bool is_unknown = false;
    VECTOR_EACH (shape, &result->shapes) {
        is_partial |= coverage_is_partial(shape->coverage);
        is_unknown |= shape->coverage.measured == 1 && shape->coverage.launched < 0;
    }
    if (is_partial || is_unknown)
        page_say(page, LINE_SENTENCE, is_partial ? STYLE_WARNING : STYLE_FAINT,
                 "%s; LAUNCH_COUNT all, or --launch-count all, measures every one.",
                 is_partial ? "Points were judged by only a part of their launches"
                            : "Each figure is of one launch, and others were not counted");
}

static void show_shapes(struct page *page, const struct sweep_result *result, size_t limit)
{
    struct arena *arena = &page->arena;
    const char *against = arena_format(arena, "Speed-up over %s", result->reference ? result->reference : "");
    struct page_table table = {
        .columns = {
            {COLUMN("Shape", NAME)},
            {COLUMN("Best", NAME)},
            {COLUMN(result->metric ? wording_metric_title(arena, result->metric) : "Total", NUMBER)},
            {COLUMN("Spread", NUMBER), .spare = 3},
            {COLUMN("Launches", NUMBER), .spare = 2},
            {COLUMN("TFLOP/s", NUMBER)},
            {COLUMN("GB/s", NUMBER)},
            {COLUMN(against, NUMBER), .spare = 1},
            {COLUMN("Status", WORDS)},
        }};
    for (size_t i = 0; i < result->shapes.count && i < limit; i++)
        add_shape_row(page, &table, result, &result->shapes.items[i]);
    page_table(page, &table);
    say_cut(page, limit, result->shapes.count, "shapes");
    size_t count = 0;
    double mean = sweep_mean_speedup(result, &count);
    if (count && result->shapes.count > 1)
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "%s: %s, the geometric mean of %s.", against,
                 cell_ratio(arena, mean).text, figure_count((double)count, "shape", "shapes").text);
    say_coverage(page, result);
}

static void show_diagnoses(struct page *page, const struct sweep_result *result, size_t limit)
{
    size_t count = 0;
    VECTOR_EACH (shape, &result->shapes) {
        if ((!shape->verdict && !shape->advice) || count == limit)
            continue;
        if (!count++)
            page_topic(page, sweep_is_tuned(result) ? "What limits the winners" : "What limits them");
        const char *label = keep(page, sweep_shape_label(result, shape->texts));
        page_item(page, STYLE_PLAIN, NULL, "%s%s%s%s%s", label ? label : "", label ? ": " : "",
                  shape->verdict ? shape->verdict : "", shape->verdict && shape->advice ? ". " : "",
                  shape->advice ? shape->advice : "");
    }
}

static size_t count_failures(const struct sweep_result *result)
{
    size_t count = 0;
    VECTOR_EACH (point, &result->points)
        count += point->reason != NULL;
    return count;
}

/* Where nothing is tuned, a failure is a shape's, and the table has it. */
static void show_failures(struct page *page, const struct sweep_result *result, size_t limit)
{
    size_t count = 0;
    VECTOR_EACH (point, &result->points) {
        if (!point->reason || count == limit || (!sweep_is_tuned(result) && page->format != PAGE_HTML))
            continue;
        if (!count++)
            page_topic(page, "Failures");
        AUTO_FREE char *label = values_label(result->names.items, point->texts, 0, result->names.count);
        AUTO_FREE char *reason = reason_in_short(point->reason);
        page_item(page, STYLE_PLAIN, NULL, "%s: %s", label, reason);
    }
    if (count)
        say_cut(page, limit, count_failures(result), "failures");
}

static void show_heading(struct page *page, const struct sweep_result *result, enum section_kind kind)
{
    struct arena *arena = &page->arena;
    size_t failed_count = count_failures(result);
    struct cell failed = {failed_count ? arena_format(arena, "%zu failed", failed_count) : NULL,
                          .style = STYLE_WARNING};
    struct cell searched = {.text =
                                result->budget ? arena_format(arena, "searched with seed %ld", result->seed) : NULL};
    struct cell points = cell_format(arena, "%s", figure_count((double)result->points.count, "point", "points").text);
    page_section(page, (struct page_section){kind, result->name,
                                             .tags = CELLS(points, searched, failed, cell_words(result->chip))});
}

void view_sweep(struct page *page, const struct sweep_result *result, bool everything)
{
    show_heading(page, result, SECTION_NAMED);
    show_shapes(page, result, row_limit(page, SHAPES_SHOWN, everything));
    show_diagnoses(page, result, row_limit(page, DIAGNOSES_SHOWN, everything));
    show_failures(page, result, row_limit(page, FAILURES_SHOWN, everything));
    page_warnings(page, result->warnings.items, result->warnings.count);
    page_end_section(page);
}

void view_sweep_page(struct page *page, const struct sweep_result *result, const sweep_group *group)
{
    show_heading(page, result, SECTION_TITLE);
    strbuf_add(&page->body, "<main class=\"stack\">\n");
    page_warnings(page, result->warnings.items, result->warnings.count);
    page_topic(page, sweep_is_tuned(result) ? "Winners" : "Shapes");
    show_shapes(page, result, HTML_ROW_LIMIT);
    view_sweep_group(page, group);
    show_diagnoses(page, result, HTML_ROW_LIMIT);
    charts_add(page, result, group);
    show_failures(page, result, HTML_ROW_LIMIT);
    page_end_section(page);
    strbuf_add(&page->body, "</main>\n");
}

static struct cell group_cell(struct page *page, const struct sweep_result *result, const struct shape_result *shape)
{
    if (!shape || isnan(shape->value.median))
        return (struct cell){shape ? "failed" : "-", .style = shape ? STYLE_BAD : STYLE_FAINT};
    AUTO_STRBUF text = {0};
    strbuf_add(&text, value_cell(page, result, shape->value.median).text);
    if (coverage_is_partial(shape->coverage))
        strbuf_format(&text, " (%s launches)", launches_cell(page, shape->coverage).text);
    if (!isnan(shape_teraflops(result, shape)))
        strbuf_add_item(&text, ", ", figure_rounded(shape_teraflops(result, shape), "TFLOP/s").text);
    else if (!isnan(shape_gigabytes(result, shape)))
        strbuf_add_item(&text, ", ", figure_rounded(shape_gigabytes(result, shape), "GB/s").text);
    if (!isnan(shape->reference_value))
        strbuf_add_item(&text, ", ", cell_ratio(&page->arena, shape->reference_value / shape->value.median).text);
    return cell_words(arena_copy(&page->arena, text.data));
}

/* The columns of one table. */
struct group_columns {
    const struct sweep_result *const *results;
    size_t count;
    struct shape_index indexes[PAGE_COLUMN_LIMIT];
};

/* A shape gets its row from the first sweep that has it. */
static void add_group_row(struct page *page, struct page_table *table, const struct group_columns *columns, size_t own,
                          const struct shape_result *shape)
{
    const struct sweep_result *result = columns->results[own];
    struct cell cells[PAGE_COLUMN_LIMIT] = {cell_words(keep(page, sweep_shape_label(result, shape->texts)))};
    for (size_t i = 0; i < columns->count; i++) {
        const struct shape_result *found = shape_index_find(&columns->indexes[i], result, shape->texts);
        if (found && i < own && columns->results[i]->swept_count == result->swept_count)
            return;
        cells[i + 1] = group_cell(page, columns->results[i], found);
    }
    if (table->rows.count < HTML_ROW_LIMIT)
        page_row(page, table, (struct cells){cells, columns->count + 1});
}

static void show_group_table(struct page *page, struct group_columns *columns)
{
    struct page_table table = {.columns = {{COLUMN("Shape", NAME)}}};
    struct cell means[PAGE_COLUMN_LIMIT] = {cell_words("Geometric mean")};
    bool has_mean = false;
    for (size_t i = 0; i < columns->count; i++) {
        size_t count = 0;
        table.columns[i + 1] = (struct page_column){COLUMN(columns->results[i]->name, NUMBER)};
        columns->indexes[i] = shape_index_make(columns->results[i]);
        means[i + 1] = cell_ratio(&page->arena, sweep_mean_speedup(columns->results[i], &count));
        has_mean |= count > 0;
    }
    for (size_t i = 0; i < columns->count; i++)
        VECTOR_EACH (shape, &columns->results[i]->shapes)
            add_group_row(page, &table, columns, i, shape);
    if (has_mean)
        page_row(page, &table, (struct cells){means, columns->count + 1});
    page_table(page, &table);
    for (size_t i = 0; i < columns->count; i++)
        shape_index_release(&columns->indexes[i]);
}

void view_sweep_group(struct page *page, const sweep_group *group)
{
    const size_t most = PAGE_COLUMN_LIMIT - 2;
    const char *title = NULL;
    AUTO_STRVEC references = {0};
    if (group->count < 2)
        return;
    VECTOR_EACH (result, group) {
        title = title ? title : (*result)->group;
        if ((*result)->reference)
            strvec_push_unique(&references, (*result)->reference);
    }
    page_section(page, (struct page_section){SECTION_NAMED, title ? title : "Side by side", .classes = NULL});
    for (size_t first = 0; first < group->count; first += most)
        show_group_table(page,
                         &(struct group_columns){group->items + first,
                                                 .count = group->count - first < most ? group->count - first : most});
    if (references.count)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "A ratio is the speed-up over %s; higher is better.",
                 references.count > 1 ? "the sweep's own reference" : references.items[0]);
    page_end_section(page);
}
