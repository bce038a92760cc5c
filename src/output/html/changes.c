#include "output/html/changes.h"

#include "base/path.h"
#include "base/text.h"
#include "output/html/html.h"

#include <math.h>

enum { KERNEL_LIMIT = 30, ROW_LIMIT = 10, CHECK_LIMIT = 200 };

static const char *tone_of(enum outcome outcome)
{
    if (outcome == OUTCOME_NO_LIMITS)
        return "";
    if (outcome == OUTCOME_PASSED)
        return "good";
    return outcome == OUTCOME_EXCEEDED ? "bad" : "warning";
}

/* A sign and an arrow carry the direction. Colour is only for costs, where lower is known to be better. */
static void add_change(struct strbuf *out, double change, const char *unit, bool is_cost)
{
    if (change == 0) {
        strbuf_add(out, "<span class=\"change\">no change</span>");
        return;
    }
    const char *tone = !is_cost || isnan(change) ? "" : change > 0 ? "bad" : "good";
    html_add(out, "<span class=\"change %s\">%s", tone, change > 0 ? "▲ +" : change < 0 ? "▼ " : "");
    html_quantity(out, change, unit);
    strbuf_add(out, "</span>");
}

static void add_before_and_after(struct strbuf *out, const struct metric_change *change)
{
    const char *unit = html_unit_of(change->name, change->unit);
    html_quantity(out, change->base.median, unit);
    strbuf_add(out, " → ");
    html_quantity(out, change->current.median, unit);
    strbuf_add(out, " ");
    add_change(out, change->change_pct, "%", true);
}

void changes_write_verdict(struct strbuf *out, const struct comparison *comparison, bool as_teaser)
{
    html_add(out, "<p class=\"notice verdict %s\">", comparison->comparable ? tone_of(comparison->verdict) : "warning");
    if (as_teaser && comparison->comparable && comparison->matched_count) {
        html_add(out, "<b>%s</b> against the baseline: ", comparison->kernels.items[0].name);
        add_before_and_after(out, &comparison->kernels.items[0].main);
        strbuf_add(out, "<br>");
    }
    html_text(out, comparison->headline);
    if (as_teaser)
        strbuf_add(out, " <a href=\"#view=comparison\">See what changed</a>");
    strbuf_add(out, "</p>\n");
}

static void add_checks(struct strbuf *out, const struct comparison *comparison)
{
    if (!comparison->checks.count)
        return;
    size_t shown = 0;
    strbuf_add(out, "<div class=\"card limits\"><h3>Limits</h3>");
    html_open_table(out, "Outcome|Limit|Kernel|Why");
    for (enum outcome outcome = OUTCOME_EXCEEDED; outcome != OUTCOME_NO_LIMITS; outcome--)
        VECTOR_EACH (check, &comparison->checks)
            if (check->outcome == outcome && shown++ < CHECK_LIMIT)
                html_add(out,
                         "<tr><td><span class=\"tag %s\">%s</span></td><td><code>%s</code></td>"
                         "<td class=\"name\"><span>%s</span></td><td class=\"prose\">%s</td></tr>\n",
                         tone_of(outcome), outcome_name(outcome), check->rule->text, check->kernel ? check->kernel : "",
                         check->message);
    html_close_table(out);
    html_cut_note(out, CHECK_LIMIT, shown, "checks, the worst first");
    strbuf_add(out, "</div>\n");
}

static void add_differences(struct strbuf *out, const struct comparison *comparison)
{
    if (!comparison->differences.count)
        return;
    strbuf_add(out, "<div class=\"card\"><h3>Conditions that differ</h3>");
    html_open_table(out, "Condition|Baseline|New");
    VECTOR_EACH (difference, &comparison->differences) {
        html_add(out, "<tr><td>%s", difference->name);
        if (difference->blocking)
            strbuf_add(out, " <span class=\"tag bad\">must be equal</span>");
        html_add(out, "</td><td class=\"prose\">%s</td><td class=\"prose\">%s</td></tr>\n",
                 difference->base ? difference->base : "not recorded",
                 difference->current ? difference->current : "not recorded");
    }
    html_close_table(out);
    strbuf_add(out, "</div>\n");
}

/* The cells after a row's name, up to its change. */
static void add_pair(struct strbuf *out, double base, double current, double scale, const char *unit)
{
    strbuf_add(out, "<td class=\"bar-cell pair\">");
    html_bar(out, base / scale, "base");
    html_bar(out, current / scale, NULL);
    strbuf_add(out, "</td>");
    html_quantity_cell(out, base, unit);
    html_quantity_cell(out, current, unit);
    strbuf_add(out, "<td class=\"number\">");
}

static void open_pairs(struct strbuf *out, const char *title)
{
    AUTO_FREE char *headings = xasprintf("%s| |>Baseline|>New|>Change", title);
    strbuf_add(out, "<div class=\"pairs\">");
    html_open_table(out, headings);
}

static void close_pairs(struct strbuf *out, size_t count)
{
    html_close_table(out);
    html_cut_note(out, ROW_LIMIT, count, "that moved, the largest move first");
    strbuf_add(out, "</div>");
}

static void add_metrics(struct strbuf *out, const char *title, const metric_change_list *changes)
{
    if (!changes->count)
        return;
    open_pairs(out, title);
    for (size_t i = 0; i < changes->count && i < ROW_LIMIT; i++) {
        const struct metric_change *change = &changes->items[i];
        double base = change->base.median;
        double current = change->current.median;
        AUTO_FREE char *pipe = metric_pipe_name(change->name);
        html_add(out, "<tr><td class=\"name\"><span>%s</span></td>", pipe ? pipe : change->name);
        add_pair(out, base, current, pipe ? 100 : fmax(base, current), html_unit_of(NULL, change->unit));
        if (!text_equal(change->unit, "%"))
            add_change(out, change->change_pct, "%", false);
        else if (fabs(current - base) < 0.05)
            strbuf_add(out, "under 0.1 points");
        else
            add_change(out, round(10 * (current - base)) / 10, "points", false);
        strbuf_add(out, "</td></tr>\n");
    }
    close_pairs(out, changes->count);
}

static void add_costs(struct strbuf *out, const char *title, const cost_change_list *changes, const char *unit)
{
    if (!changes->count)
        return;
    double scale = 0;
    for (size_t i = 0; i < changes->count && i < ROW_LIMIT; i++)
        scale = fmax(scale, fmax(changes->items[i].base, changes->items[i].current));
    AUTO_FREE char *heading = xasprintf("%s (%s)", title, unit ? unit : "cost");
    open_pairs(out, heading);
    for (size_t i = 0; i < changes->count && i < ROW_LIMIT; i++) {
        const struct cost_change *change = &changes->items[i];
        AUTO_FREE char *name = change->name ? xstrdup(change->name)
                                            : xasprintf("%s:%ld%s", path_name(change->file), change->line,
                                                        change->only_in_base ? " of the baseline" : "");
        html_add(out, "<tr><td class=\"name\" title=\"%s\"><span>%s</span>", change->file ? change->file : "", name);
        if (change->text)
            html_add(out, "<code>%s</code>", change->text);
        strbuf_add(out, "</td>");
        add_pair(out, change->base, change->current, scale, NULL);
        add_change(out, change->current - change->base, NULL, true);
        strbuf_add(out, "</td></tr>\n");
    }
    close_pairs(out, changes->count);
}

static void add_kernel(struct strbuf *out, const struct comparison *comparison, const struct kernel_change *change)
{
    html_add(out, "<div class=\"card kernel-change\"><h2><span class=\"kernel-name\">%s</span></h2>", change->name);
    strbuf_add(out, "<p class=\"headline\">");
    add_before_and_after(out, &change->main);
    strbuf_add(out, "</p><ul>");
    VECTOR_EACH (sentence, &change->explanation)
        html_add(out, "<li>%s</li>", *sentence);
    strbuf_add(out, "</ul>\n");
    add_metrics(out, "Pipe", &change->pipes);
    add_costs(out, "Source line", &change->lines, comparison->current->line_cost_unit);
    add_costs(out, "Function", &change->functions, html_unit_of(change->main.name, change->main.unit));
    add_metrics(out, "Metric", &change->metrics);
    strbuf_add(out, "</div>\n");
}

static void add_unmatched(struct strbuf *out, const struct comparison *comparison)
{
    size_t count = comparison->kernels.count - comparison->matched_count;
    if (!count)
        return;
    strbuf_add(out, "<div class=\"card\"><h3>Kernels on one side only</h3>");
    html_open_table(out, "Kernel|Is|>Cost");
    for (size_t i = 0; i < count && i < CHECK_LIMIT; i++) {
        const struct kernel_change *change = &comparison->kernels.items[comparison->matched_count + i];
        html_add(out, "<tr><td class=\"name\"><span>%s</span></td><td><span class=\"tag\">%s</span></td>", change->name,
                 change->current ? "new" : "missing");
        html_quantity_cell(out, change->current ? change->main.current.median : change->main.base.median,
                           html_unit_of(change->main.name, change->main.unit));
        strbuf_add(out, "</tr>\n");
    }
    html_close_table(out);
    html_cut_note(out, CHECK_LIMIT, count, "kernels");
    strbuf_add(out, "</div>\n");
}

void changes_write(struct strbuf *out, const struct comparison *comparison)
{
    strbuf_add(out, "<section id=\"comparison\" class=\"stack\" aria-label=\"Comparison\">\n");
    changes_write_verdict(out, comparison, false);
    html_add(out,
             "<p class=\"legend\"><span><i class=\"base\"></i>Baseline: %s</span><span><i></i>New: %s</span></p>\n",
             comparison->base_label, comparison->current_label);
    for (size_t i = 0; comparison->base && i < comparison->base->warnings.count && i < ROW_LIMIT; i++)
        html_add(out, "<p class=\"notice warning\">Baseline: %s</p>\n", comparison->base->warnings.items[i]);
    add_checks(out, comparison);
    add_differences(out, comparison);
    for (size_t i = 0; i < comparison->matched_count && i < KERNEL_LIMIT; i++)
        add_kernel(out, comparison, &comparison->kernels.items[i]);
    html_cut_note(out, KERNEL_LIMIT, comparison->matched_count, "kernels, the largest change first");
    add_unmatched(out, comparison);
    if (comparison->program_metrics.count) {
        strbuf_add(out, "<div class=\"card\"><h3>Whole program</h3>");
        add_metrics(out, "Metric", &comparison->program_metrics);
        strbuf_add(out, "</div>\n");
    }
    strbuf_add(out, "</section>\n");
}
