#include "output/html/answers.h"

#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"
#include "output/html/gaps.h"
#include "output/html/html.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RATE_COUNT = 6, FUNCTION_COUNT = 8, ADVICE_COUNT = 3 };

struct rate {
    char *name;
    double percent;
    bool limits;
};

static void open_card(struct strbuf *out, const char *name, const char *question)
{
    html_add(out, "<div class=\"card %s\"><h3>%s</h3>\n", name, question);
}

static void add_gap(struct strbuf *out, const struct result *result, const char *feature)
{
    AUTO_FREE char *line = gap_line(result, feature);
    AUTO_STRVEC pieces = {0};
    strvec_split(&pieces, line, "`");
    strbuf_add(out, "<p class=\"gap\">Not known: ");
    for (size_t i = 0; i < pieces.count; i++) {
        if (i % 2)
            html_add(out, "<code>%s</code>", pieces.items[i]);
        else
            html_text(out, pieces.items[i]);
    }
    strbuf_add(out, "</p>");
}

static void add_figure(struct strbuf *out, const char *label, double value, const char *unit)
{
    html_add(out, "<div><dt>%s</dt><dd>", label);
    html_quantity(out, value, unit);
    strbuf_add(out, "</dd></div>");
}

static void add_cost_figures(struct strbuf *out, const struct profile *profile, const struct selection *selection,
                             const struct chosen_kernel *chosen, const char *unit)
{
    const struct kernel *kernel = chosen->kernel;
    strbuf_add(out, "<dl class=\"figures\">");
    if (chosen->main->samples.count > 1) {
        add_figure(out, "Repeats", (double)chosen->main->samples.count, NULL);
        add_figure(out, "Lowest", metric_spread(chosen->main).minimum, unit);
        add_figure(out, "Highest", metric_spread(chosen->main).maximum, unit);
    }
    if (kernel->launch_count > 0)
        add_figure(out, "Launches", (double)kernel->launch_count, NULL);
    if (kernel->launch_count > 1)
        add_figure(out, "All launches", chosen->total, unit);
    if (profile->kernels.count > 1 && selection->total > 0)
        add_figure(out, "Of all kernels", 100 * chosen->total / selection->total, "%");
    if (kernel->block_dim >= 0)
        add_figure(out, "Blocks", (double)kernel->block_dim, NULL);
    if (kernel->grid)
        html_add(out, "<div><dt>Grid</dt><dd>%s</dd></div>", kernel->grid);
    strbuf_add(out, "</dl>");
}

static void add_how_long(struct strbuf *out, const struct result *result, const struct selection *selection,
                         const struct chosen_kernel *chosen)
{
    open_card(out, "wide how-long", "How long");
    if (chosen->main) {
        const char *unit = html_unit_of(chosen->main->name, chosen->main->unit);
        strbuf_add(out, "<p class=\"headline\">");
        html_exact_quantity(out, metric_spread(chosen->main).median, unit);
        strbuf_add(out, "</p>");
        if (chosen->kernel->launch_count > 1)
            strbuf_add(out, "<p class=\"note\">a launch (median)</p>");
        else if (chosen->main->samples.count > 1)
            strbuf_add(out, "<p class=\"note\">the median of the repeats</p>");
        else if (result->profile->exact)
            strbuf_add(out, "<p class=\"note\">an exact count</p>");
        add_cost_figures(out, result->profile, selection, chosen, unit);
    } else {
        add_gap(out, result, "details");
    }
    strbuf_add(out, "</div>\n");
}

static int by_falling_percent(const void *left, const void *right)
{
    const struct rate *a = left;
    const struct rate *b = right;
    if (a->percent != b->percent)
        return a->percent < b->percent ? 1 : -1;
    return a->limits != b->limits ? b->limits - a->limits : strcmp(a->name, b->name);
}

/* A hit rate is turned round, so that a long bar is bad news throughout. It has no name for any other metric. */
static struct rate miss_rate(const struct metric *metric)
{
    bool is_hit = text_ends_with(metric->name, "_hit_pct");
    if (!is_hit && !text_ends_with(metric->name, "_miss_pct"))
        return (struct rate){0};
    int length = (int)(strlen(metric->name) - strlen(is_hit ? "_hit_pct" : "_miss_pct"));
    double percent = metric_spread(metric).median;
    char *name = xasprintf("%.*s misses", length, metric->name);
    /* Two letters are a cache's level, such as L1. */
    for (int i = 0; i < (length == 2 ? 2 : 1); i++)
        name[i] = (char)toupper((unsigned char)name[i]);
    return (struct rate){name, is_hit ? 100 - percent : percent, false};
}

/* The pipes, or else the miss rates of caches and branches. Returns whether there were any. */
static bool add_rates(struct strbuf *out, const struct kernel *kernel, bool pipes)
{
    VECTOR(struct rate) rates = {0};
    VECTOR_EACH (metric, &kernel->metrics) {
        struct rate rate = pipes ? (struct rate){metric_pipe_name(metric->name), metric_spread(metric).median, false}
                                 : miss_rate(metric);
        rate.limits = text_equal(rate.name, kernel->limiter.unit);
        if (rate.name)
            *VECTOR_PUSH(&rates) = rate;
    }
    VECTOR_SORT(&rates, by_falling_percent);
    for (size_t i = 0; i < rates.count; i++) {
        if (i < RATE_COUNT) {
            html_add(out, "<div class=\"meter\"><span>%s</span>", rates.items[i].name);
            html_bar(out, rates.items[i].percent / 100, rates.items[i].limits ? "hot" : NULL);
            html_quantity(out, rates.items[i].percent, "%");
            strbuf_add(out, "</div>");
        }
        free(rates.items[i].name);
    }
    free(rates.items);
    return rates.count > 0;
}

static void add_limiter(struct strbuf *out, const struct result *result, const struct kernel *kernel)
{
    const struct limiter *limiter = &kernel->limiter;
    open_card(out, "limiter", "What limits it");
    if (limiter->verdict)
        html_add(out, "<p class=\"headline words\">%s</p>", limiter->verdict);
    if (limiter->unit) {
        html_add(out, "<p class=\"%s\">%s, ", limiter->verdict ? "note" : "headline words", limiter->unit);
        html_quantity(out, limiter->percent, "%");
        strbuf_add(out, " busy</p>");
    }
    strbuf_add(out, "<div class=\"meters\">");
    bool has_rates = add_rates(out, kernel, true) || add_rates(out, kernel, false);
    strbuf_add(out, "</div>");
    if (!has_rates && !limiter->verdict && !limiter->unit)
        add_gap(out, result, "compute");
    strbuf_add(out, "</div>\n");
}

static void add_hot_lines(struct strbuf *out, const struct result *result, const struct chosen_kernel *chosen)
{
    const struct kernel *kernel = chosen->kernel;
    double total = kernel_total_line_cost(result->profile, kernel);
    open_card(out, "where", "Where in the source");
    if (!kernel->lines.count)
        add_gap(out, result, "source");
    for (size_t i = 0; i < kernel->lines.count && i < HOT_LINE_COUNT; i++) {
        const struct line_cost *line = &kernel->lines.items[i];
        AUTO_FREE char *number = xasprintf("%ld", line->line);
        html_add(out,
                 "<div class=\"hot-line\"><a href=\"#view=source\" data-file=\"%s\" data-line=\"%s\" title=\"%s\">",
                 line->file, number, line->file);
        html_add(out, "%s:%s</a>", path_name(line->file), number);
        html_bar(out, line->cost / (total > 0 ? total : kernel->lines.items[0].cost), i ? NULL : "hot");
        if (total > 0)
            html_quantity(out, 100 * line->cost / total, "%");
        html_add(out, "<code>%s</code><span class=\"cost\">",
                 chosen->hot_line_texts[i] ? chosen->hot_line_texts[i] : "");
        html_quantity(out, line->cost, result->profile->line_cost_unit);
        strbuf_add(out, "</span></div>\n");
    }
    strbuf_add(out, "</div>\n");
}

static void add_advice(struct strbuf *out, const struct kernel *kernel)
{
    open_card(out, "wide advice", "What to try");
    if (!kernel->advice.count) {
        strbuf_add(out, "<p class=\"gap\">The profiler gave no advice.");
        if (kernel->lines.count)
            html_add(out, " Start with the hottest line, in %s.", path_name(kernel->lines.items[0].file));
        else if (kernel->limiter.unit)
            html_add(out, " Start with the work that keeps %s busy.", kernel->limiter.unit);
        strbuf_add(out, "</p></div>\n");
        return;
    }
    strbuf_add(out, "<ol>");
    for (size_t i = 0; i < kernel->advice.count && i < ADVICE_COUNT; i++)
        html_add(out, "<li><span title=\"%s\">%s</span></li>", kernel->advice.items[i], kernel->advice.items[i]);
    strbuf_add(out, "</ol>");
    if (kernel->advice.count > ADVICE_COUNT)
        strbuf_format(out, "<p class=\"note\"><a href=\"#view=details\">%zu more under Details</a></p>",
                      kernel->advice.count - ADVICE_COUNT);
    strbuf_add(out, "</div>\n");
}

static void add_functions(struct strbuf *out, const struct chosen_kernel *chosen)
{
    const struct kernel *kernel = chosen->kernel;
    if (kernel->functions.count < 2 || !chosen->main)
        return;
    double total = kernel->omitted_function_cost;
    VECTOR_EACH (function, &kernel->functions)
        total += function->cost;
    open_card(out, "wide functions", "Costliest functions");
    html_open_table(out, "Function| |>Share|>Own cost|>Calls");
    for (size_t i = 0; i < kernel->functions.count && i < FUNCTION_COUNT; i++) {
        const struct function_cost *function = &kernel->functions.items[i];
        html_add(out, "<tr><td class=\"name\"><span>%s</span></td><td class=\"bar-cell\">", function->name);
        html_bar(out, function->cost / total, i ? NULL : "hot");
        strbuf_add(out, "</td>");
        html_quantity_cell(out, 100 * function->cost / total, "%");
        html_quantity_cell(out, function->cost, html_unit_of(chosen->main->name, chosen->main->unit));
        html_quantity_cell(out, function->calls, NULL);
        strbuf_add(out, "</tr>\n");
    }
    html_close_table(out);
    html_cut_note(out, FUNCTION_COUNT, kernel->functions.count, "functions; Details has more");
    strbuf_add(out, "</div>\n");
}

void answers_write(struct strbuf *out, const struct result *result, const struct selection *selection, size_t number)
{
    const struct chosen_kernel *chosen = &selection->kernels.items[number];
    const struct kernel *kernel = chosen->kernel;
    strbuf_format(out, "<article class=\"kernel\" id=\"kernel=%zu\">", number);
    html_add(out, "<h2><span class=\"kernel-name\">%s</span>", kernel->name);
    if (kernel->type)
        html_add(out, " <span class=\"tag\">%s</span>", kernel->type);
    strbuf_add(out, "</h2>\n<div class=\"cards\">\n");
    add_how_long(out, result, selection, chosen);
    add_limiter(out, result, kernel);
    add_hot_lines(out, result, chosen);
    add_advice(out, kernel);
    add_functions(out, chosen);
    strbuf_add(out, "</div></article>\n");
}
