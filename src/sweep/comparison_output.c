#include "base/json.h"
#include "base/text.h"
#include "output/escape.h"
#include "sweep/comparison.h"

#include <math.h>

/* NAN where the two are not figures of one kind. */
static double base_value(const struct sweep_comparison *comparison, const struct shape_change *change)
{
    bool is_alike = text_equal(comparison->base->metric, comparison->current->metric) &&
                    text_equal(comparison->base->backend, comparison->current->backend) &&
                    text_equal(comparison->base->chip, comparison->current->chip);
    return change->base && is_alike ? change->base->value.median : (double)NAN;
}

static double change_pct(const struct sweep_comparison *comparison, const struct shape_change *change)
{
    return 100 * (change->current->value.median / base_value(comparison, change) - 1);
}

static double mean_change_pct(const struct sweep_comparison *comparison, size_t *count)
{
    double sum = 0;
    *count = 0;
    VECTOR_EACH (change, &comparison->shapes) {
        double percent = change_pct(comparison, change);
        sum += isnan(percent) ? 0 : log1p(percent / 100);
        *count += isnan(percent) == 0;
    }
    return *count ? 100 * expm1(sum / (double)*count) : (double)NAN;
}

static struct cell winner_cell(struct page *page, const struct sweep_comparison *comparison,
                               const struct shape_change *change)
{
    if (isnan(change_pct(comparison, change)))
        return cell_words(NULL);
    AUTO_FREE char *base = sweep_tuned_label(comparison->base, change->base->texts);
    AUTO_FREE char *current = sweep_tuned_label(comparison->current, change->current->texts);
    if (text_equal(base, current))
        return cell_words(NULL);
    return cell_format(&page->arena, "%s, was %s", *current ? current : "not tuned", *base ? base : "not tuned");
}

void view_sweep_comparison(struct page *page, const struct sweep_comparison *comparison)
{
    struct arena *arena = &page->arena;
    const char *metric = comparison->current->metric;
    const char *unit = metric ? metric_unit(metric) : NULL;
    struct page_table table = {.columns = {{COLUMN("Shape", NAME)},
                                           {COLUMN("Baseline", NUMBER), .spare = 1},
                                           {COLUMN("New", NUMBER)},
                                           {COLUMN("Change", NUMBER)},
                                           {COLUMN("New winner", WORDS), .spare = 2},
                                           {COLUMN("Verdict", WORDS)}}};
    VECTOR_EACH (change, &comparison->shapes) {
        AUTO_FREE char *label = sweep_shape_label(comparison->current, change->current->texts);
        struct cell verdict = {change->verdict ? outcome_name(change->verdict) : NULL,
                               change->verdict > OUTCOME_PASSED ? STYLE_BAD : STYLE_PLAIN, .kind = CELL_TAG};
        page_row(page, &table,
                 CELLS(cell_words(arena_copy(arena, *label ? label : comparison->current->name)),
                       cell_quantity(arena, base_value(comparison, change), unit, metric),
                       cell_quantity(arena, change->current->value.median, unit, metric),
                       cell_change(arena, change_pct(comparison, change), "%", BETTER_LOWER),
                       winner_cell(page, comparison, change), verdict))
            ->note = change->message;
    }
    size_t count = 0;
    double mean = mean_change_pct(comparison, &count);
    page_section(page, (struct page_section){SECTION_NAMED, comparison->current->name,
                                             .tags = CELLS(cell_words(outcome_name(comparison->verdict)))});
    page_table(page, &table);
    if (count > 1)
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "Geometric mean of %zu shapes: %+.1f%%", count, mean);
    if (comparison->missing_count)
        page_say(page, LINE_SENTENCE, STYLE_WARNING, "%zu of the baseline's shapes were not measured.",
                 comparison->missing_count);
    page_end_section(page);
}

json_t *sweep_comparison_to_json(const struct sweep_comparison *comparison)
{
    json_t *shapes = json_array();
    VECTOR_EACH (change, &comparison->shapes)
        json_array_append_new(shapes, json_pack("{so so so so ss so}", "parameters",
                                                sweep_values_to_json(comparison->current, change->current->texts),
                                                "base", json_finite(base_value(comparison, change)), "value",
                                                json_finite(change->current->value.median), "change_pct",
                                                json_finite(change_pct(comparison, change)), "verdict",
                                                outcome_name(change->verdict), "message", json_text(change->message)));
    size_t count = 0;
    return json_pack("{ss ss so so sI so}", "schema", "msopprof-sweep-comparison/v1", "verdict",
                     outcome_name(comparison->verdict), "metric", json_text(comparison->current->metric),
                     "geomean_change_pct", json_finite(mean_change_pct(comparison, &count)), "missing_shapes",
                     (json_int_t)comparison->missing_count, "shapes", shapes);
}

void sweep_comparison_print_junit(FILE *stream, const struct sweep_comparison *comparison)
{
    AUTO_STRBUF name = {0};
    AUTO_STRBUF cases = {0};
    size_t counts[OUTCOME_EXCEEDED + 1] = {0};
    escape_xml(&name, comparison->current->name);
    VECTOR_EACH (change, &comparison->shapes) {
        AUTO_FREE char *label = sweep_shape_label(comparison->current, change->current->texts);
        counts[change->verdict]++;
        strbuf_format(&cases, "    <testcase classname=\"%s\" name=\"", strbuf_text(&name));
        escape_xml(&cases, *label ? label : comparison->current->name);
        strbuf_add(&cases, "\">");
        if (change->verdict > OUTCOME_PASSED) {
            strbuf_format(&cases, "<%s message=\"", change->verdict == OUTCOME_EXCEEDED ? "failure" : "error");
            escape_xml(&cases, change->message);
            strbuf_add(&cases, "\"/>");
        }
        strbuf_add(&cases, "</testcase>\n");
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"%s\" tests=\"%zu\" "
            "failures=\"%zu\" errors=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
            strbuf_text(&name), comparison->shapes.count, counts[OUTCOME_EXCEEDED],
            counts[OUTCOME_UNJUDGED] + counts[OUTCOME_INCONCLUSIVE], strbuf_text(&cases));
}
