#include "output/view/kernel.h"

#include "base/figure.h"
#include "base/text.h"
#include "output/view/findings.h"
#include "output/view/gap.h"
#include "output/view/recovery.h"
#include "output/view/work.h"
#include "profile/source_text.h"
#include "profile/wording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* How busy a unit was, or how often a cache missed. */
struct rate {
    const char *name;
    double percent;
    size_t index;
};

static const char *describe_range(struct arena *arena, const struct metric *metric)
{
    struct spread spread = metric_spread(metric);
    if (metric->samples.count < 2)
        return NULL;
    if (spread.minimum == spread.maximum)
        return arena_format(arena, "the same in %zu repeats", metric->samples.count);
    return arena_format(arena, "%s to %s in %zu repeats", figure_rounded(spread.minimum, NULL).text,
                        figure_rounded(spread.maximum, NULL).text, metric->samples.count);
}

/* "Device busy" for device_busy_pct, to stand beside a figure that carries the unit. */
static const char *short_title(struct arena *arena, const char *metric_name)
{
    const char *title = wording_metric_title(arena, metric_name);
    return text_ends_with(title, " pct") ? arena_copy_bytes(arena, title, strlen(title) - strlen(" pct")) : title;
}

void view_metrics(struct page *page, const metric_list *metrics, const char *shown_already, size_t limit)
{
    struct arena *arena = &page->arena;
    struct page_table table = {
        .columns = {{COLUMN("Metric", NAME)}, {COLUMN("Value", NUMBER)}, {COLUMN("Range", WORDS), .spare = 1}},
        .as_figures = true};
    AUTO_FREE char *total_name = total_metric_name(shown_already);
    VECTOR_EACH (metric, metrics) {
        AUTO_FREE char *pipe = metric_pipe_name(metric->name);
        if (!pipe && !text_equal(metric->name, shown_already) && !text_equal(metric->name, total_name) &&
            table.rows.count < limit)
            page_row(page, &table,
                     CELLS({metric->name, .label = short_title(arena, metric->name)},
                           cell_quantity(arena, metric_spread(metric).median, metric->unit, NULL),
                           {describe_range(arena, metric), .style = STYLE_FAINT}));
    }
    page_table(page, &table);
}

/* Text and Markdown leave these to the list of kernels, and to the line on all the work. */
static void show_totals(const struct screen *screen, const struct ordered_kernel *entry, const struct metric *metric)
{
    struct page *page = screen->page;
    struct page_table table = {
        .columns = {{COLUMN("", WORDS), .html_only = true}, {COLUMN("", NUMBER), .html_only = true}},
        .as_figures = true};
    if (entry->kernel->launch_count > 1)
        page_row(
            page, &table,
            CELLS(cell_words("All launches"), cell_quantity(&page->arena, entry->total, metric->unit, metric->name)));
    if (screen->result->profile->kernels.count > 1 && screen->order->total > 0)
        page_row(
            page, &table,
            CELLS(cell_words("Of all kernels"), cell_percent(&page->arena, 100 * entry->total / screen->order->total)));
    page_table(page, &table);
}

/* A host kernel's total may cover more launches than its functions and its other figures do. */
static const char *describe_launches(struct arena *arena, const struct profile *profile, const struct kernel *kernel,
                                     const struct metric *metric)
{
    long count = kernel->functions.count ? kernel->itemised_count : 0;
    double mean = metric_spread(kernel_total(profile, kernel)).median / (double)kernel->launch_count;
    if (!count || count >= kernel->launch_count || !(fabs(metric_spread(metric).median / mean - 1) > 0.01))
        return "a launch (median)";
    return arena_format(arena, "%s %ld of its %ld launches, whose mean is %s", count > 1 ? "the median of" : "in",
                        count, kernel->launch_count, cell_quantity(arena, mean, metric->unit, metric->name).text);
}

static void show_cost(const struct screen *screen, const struct ordered_kernel *entry)
{
    struct page *page = screen->page;
    const struct profile *profile = screen->result->profile;
    const struct metric *metric = metric_find(&entry->kernel->metrics, profile->main_metric);
    const char *title = profile->main_metric ? wording_metric_title(&page->arena, profile->main_metric) : "Cost";
    page_card(page, "wide how-long", "How long");
    if (!metric) {
        page_line(page, LINE_ANSWER, STYLE_ACCENT, title, CELLS(cell_words("not in this result")));
        view_gap(page, screen->result, "details");
        return;
    }
    struct cell basis = {.glue = " ", .html_only = entry->kernel->launch_count <= 1};
    if (entry->kernel->launch_count > 1)
        basis.text = describe_launches(&page->arena, profile, entry->kernel, metric);
    else if (metric->samples.count > 1)
        basis.text = "the median";
    else if (profile->exact)
        basis.text = "an exact count";
    page_line(page, LINE_ANSWER, STYLE_ACCENT, title,
              CELLS(cell_quantity(&page->arena, metric_spread(metric).median, metric->unit, metric->name), basis,
                    {describe_range(&page->arena, metric), .glue = "; "}));
    show_totals(screen, entry, metric);
    view_first_and_waits(page, entry->kernel);
    view_groups(page, profile, entry->kernel, screen->lengths->rows);
}

static int by_falling_percent(const void *left, const void *right)
{
    const struct rate *a = left;
    const struct rate *b = right;
    if (a->percent != b->percent)
        return a->percent < b->percent ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* These two give no name to a metric that is not theirs. */
static struct rate pipe_rate(struct arena *arena, const struct metric *metric)
{
    AUTO_FREE char *pipe = metric_pipe_name(metric->name);
    return (struct rate){arena_copy(arena, pipe), .percent = metric_spread(metric).median};
}

/* A hit rate is turned round, so that a long bar is bad news throughout. */
static struct rate miss_rate(struct arena *arena, const struct metric *metric)
{
    bool is_hit = text_ends_with(metric->name, "_hit_pct");
    if (!is_hit && !text_ends_with(metric->name, "_miss_pct"))
        return (struct rate){0};
    int length = (int)(strlen(metric->name) - strlen(is_hit ? "_hit_pct" : "_miss_pct"));
    double percent = metric_spread(metric).median;
    AUTO_FREE char *name = xasprintf("%.*s misses", length, metric->name);
    /* Two letters are a cache's level, such as L1. */
    for (int i = 0; i < (length == 2 ? 2 : 1); i++)
        name[i] = (char)toupper((unsigned char)name[i]);
    return (struct rate){arena_copy(arena, name), .percent = is_hit ? 100 - percent : percent};
}

/* Returns whether there were any. */
static bool show_rates(const struct screen *screen, const struct kernel *kernel,
                       struct rate (*rate_of)(struct arena *, const struct metric *))
{
    struct page *page = screen->page;
    VECTOR(struct rate) rates = {0};
    VECTOR_EACH (metric, &kernel->metrics) {
        struct rate rate = rate_of(&page->arena, metric);
        rate.index = rates.count;
        if (rate.name)
            *ARENA_PUSH(&page->arena, &rates) = rate;
    }
    VECTOR_SORT(&rates, by_falling_percent);
    struct page_table table = {.columns = {{COLUMN("Unit", WORDS)},
                                           {COLUMN(kernel->diagnosis.basis ? "Busy (median)" : "Busy", NUMBER)},
                                           {COLUMN("", BAR), .spare = 1}},
                               .classes = kernel->diagnosis.basis ? "rates labelled" : "rates"};
    for (size_t i = 0; i < rates.count && i < screen->lengths->rows; i++) {
        const struct rate *rate = &rates.items[i];
        bool is_hot = !i && rate_of == pipe_rate;
        page_row(page, &table,
                 CELLS(cell_words(rate->name), cell_percent(&page->arena, rate->percent),
                       cell_bar(is_hot ? STYLE_WARNING : STYLE_ACCENT, rate->percent / 100)));
    }
    page_table(page, &table);
    return rates.count > 0;
}

static void show_bound(struct page *page, const struct kernel *kernel)
{
    const struct limiter *limiter = &kernel->limiter;
    struct cell unit = cell_words(limiter->unit);
    bool is_busy_share =
        limiter->unit && metric_find(&kernel->metrics, arena_format(&page->arena, "pipe_%s_pct", limiter->unit));
    if (limiter->unit && !isnan(limiter->percent))
        unit = cell_format(&page->arena, "%s, %.0f%% %s", limiter->unit, limiter->percent,
                           is_busy_share ? "busy" : "of the cycles");
    const char *verdict = kernel->diagnosis.verdict ? kernel->diagnosis.verdict : limiter->verdict;
    page_line(page, LINE_ANSWER, STYLE_ACCENT, "Limited by", CELLS(unit, {verdict, .glue = ": ", .leads = true}));
}

/* HTML has a view of its own for the metrics, and so draws only those that are rates. */
static void show_units(const struct screen *screen, const struct kernel *kernel)
{
    struct page *page = screen->page;
    const struct limiter *limiter = &kernel->limiter;
    bool has_pipes = show_rates(screen, kernel, pipe_rate);
    if (page->format != PAGE_HTML && (!has_pipes || screen->everything))
        view_metrics(page, &kernel->metrics, screen->result->profile->main_metric, screen->lengths->rows);
    if (page->format == PAGE_HTML && !has_pipes && !show_rates(screen, kernel, miss_rate) && !limiter->unit &&
        !limiter->verdict)
        view_gap(page, screen->result, "compute");
}

/* The headline is one launch's, so these must be too. */
static struct cell mean_cell(struct arena *arena, const struct kernel *kernel, double sum, const char *unit)
{
    return cell_quantity(arena, kernel_cost_per_launch(kernel, sum), NULL, unit);
}

static void note_mean(struct page *page, const struct kernel *kernel)
{
    if (kernel->itemised_count > 1)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "Costs are of one launch: the mean of %s.",
                 figure_exact((double)kernel->itemised_count, NULL).text);
}

static void show_functions(const struct screen *screen, const struct kernel *kernel)
{
    struct page *page = screen->page;
    struct arena *arena = &page->arena;
    if (kernel->functions.count < 2)
        return;
    const struct metric *metric = metric_find(&kernel->metrics, screen->result->profile->main_metric);
    const char *unit = metric ? figure_unit(metric->unit, metric->name) : NULL;
    double total = kernel->omitted_function_cost;
    VECTOR_EACH (function, &kernel->functions)
        total += function->cost;
    struct page_table table = {.columns = {{COLUMN("Function", NAME)},
                                           {COLUMN("Own cost", NUMBER)},
                                           {COLUMN("Share", NUMBER), .html_only = true},
                                           {COLUMN("", BAR), .spare = 3},
                                           {COLUMN("With callees", NUMBER), .spare = 2},
                                           {COLUMN("Calls", NUMBER), .spare = 1}}};
    for (size_t i = 0; i < kernel->functions.count && i < screen->lengths->functions; i++) {
        const struct function_cost *function = &kernel->functions.items[i];
        page_row(page, &table,
                 CELLS(cell_words(function->name), mean_cell(arena, kernel, function->cost, unit),
                       cell_percent(arena, 100 * function->cost / total),
                       cell_bar(STYLE_ACCENT, function->cost / kernel->functions.items[0].cost),
                       mean_cell(arena, kernel, function->inclusive_cost, NULL),
                       mean_cell(arena, kernel, function->calls, NULL)));
    }
    page_card(page, "wide functions", "Costliest functions");
    page_table(page, &table);
    if (page->format == PAGE_HTML || !kernel->lines.count)
        note_mean(page, kernel);
    page_cut_note(page, table.rows.count, kernel->functions.count, "functions; Details has more");
}

static void show_lines(const struct screen *screen, const struct ordered_kernel *entry)
{
    struct page *page = screen->page;
    struct arena *arena = &page->arena;
    const struct profile *profile = screen->result->profile;
    const struct kernel *kernel = entry->kernel;
    page_card(page, "where", "Where in the source");
    if (!kernel->lines.count) {
        view_gap(page, screen->result, "source");
        return;
    }
    AUTO_DETAIL source = {0};
    if (!entry->line_texts)
        source_text_load(profile, kernel, &source);
    const char *unit = profile->line_cost_unit;
    struct page_table table = {.columns = {{COLUMN("Line", PATH)},
                                           {COLUMN(unit ? wording_metric_title(arena, unit) : "Cost", NUMBER)},
                                           {COLUMN("Share", NUMBER), .spare = 1},
                                           {COLUMN("", BAR), .spare = 3},
                                           {COLUMN("Source", NAME), .spare = 2, .under_name = true}}};
    double total = kernel_total_line_cost(profile, kernel);
    for (size_t i = 0; i < kernel->lines.count && i < screen->lengths->lines; i++) {
        const struct line_cost *line = &kernel->lines.items[i];
        struct cell place = cell_place(arena, line->file, line->line);
        place.file = line->file;
        place.line = line->line;
        const char *text = entry->line_texts ? entry->line_texts[i]
                                             : source_text_line(profile, &source, line->file, line->line, arena);
        page_row(page, &table,
                 CELLS(place, mean_cell(arena, kernel, line->cost, unit),
                       cell_percent(arena, total > 0 ? 100 * line->cost / total : (double)NAN),
                       cell_bar(STYLE_ACCENT, line->cost / (total > 0 ? total : kernel->lines.items[0].cost)),
                       {text, .kind = CELL_CODE}));
    }
    page_table(page, &table);
    note_mean(page, kernel);
}

static void show_advice(const struct screen *screen, const struct kernel *kernel)
{
    struct page *page = screen->page;
    const struct diagnosis *diagnosis = &kernel->diagnosis;
    page_card(page, "advice", "What to try");
    view_findings(page, diagnosis, screen->lengths->advice);
    /* These are of an earlier release's summary. */
    for (size_t i = diagnosis->findings.count; i < kernel->advice.count && i < screen->lengths->advice; i++)
        page_item(page, STYLE_ACCENT, "Try", "%s", kernel->advice.items[i]);
    if (!kernel->advice.count && !diagnosis->at_limit)
        page_say(page, LINE_GAP, STYLE_FAINT, "There is no finding.");
}

static void show_remarks(const struct screen *screen, const struct kernel *kernel)
{
    if (screen->everything && screen->page->format != PAGE_HTML)
        VECTOR_EACH (remark, &kernel->remarks)
            page_item(screen->page, STYLE_FAINT, "Profiler", "%s", *remark);
}

/* On a page the findings come first, and the bound heads a card of its own. */
static void show_diagnosis(const struct screen *screen, const struct kernel *kernel)
{
    struct page *page = screen->page;
    if (page->format != PAGE_HTML)
        show_bound(page, kernel);
    show_advice(screen, kernel);
    view_recovery(page, screen->result->profile, kernel, screen->lengths->advice);
    page_card(page, "limiter", "What limits it");
    if (page->format == PAGE_HTML)
        show_bound(page, kernel);
    show_units(screen, kernel);
    view_peaks(page, &kernel->diagnosis);
}

static struct cell count_tag(struct arena *arena, long count, const char *singular, const char *plural, bool html_only)
{
    const char *text = count >= 0 ? arena_copy(arena, figure_count((double)count, singular, plural).text) : NULL;
    return (struct cell){text, .html_only = html_only};
}

void view_kernel(const struct screen *screen, size_t number)
{
    struct arena *arena = &screen->page->arena;
    const struct ordered_kernel *entry = &screen->order->kernels.items[number];
    const struct kernel *kernel = entry->kernel;
    long launch_count = kernel->launch_count > 0 ? kernel->launch_count : -1;
    /* A kernel's own grid is that of its first launch. */
    bool varies = kernel->groups.count > 1;
    struct cells shape = CELLS(cell_words(kernel->type),
                               kernel->grid && !varies ? cell_format(arena, "grid %s", kernel->grid) : cell_words(NULL),
                               varies ? count_tag(arena, (long)kernel->groups.count, "shape", "shapes", false)
                                      : count_tag(arena, kernel->block_dim, "block", "blocks", kernel->grid != NULL),
                               count_tag(arena, launch_count, "launch", "launches", launch_count == 1));
    page_section(screen->page, (struct page_section){SECTION_DECK, kernel->name, shape, "kernel",
                                                     arena_format(arena, "kernel=%zu", number)});
    show_cost(screen, entry);
    show_diagnosis(screen, kernel);
    show_functions(screen, kernel);
    show_lines(screen, entry);
    show_remarks(screen, kernel);
}
