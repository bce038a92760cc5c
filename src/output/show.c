#include "output/show.h"

#include "base/json.h"
#include "base/text.h"
#include "output/figure.h"
#include "output/page_table.h"
#include "output/source_text.h"
#include "output/wording.h"

#include <math.h>
#include <stdlib.h>

/* How many of each thing are printed. */
struct lengths {
    size_t listed_kernels;
    size_t described_kernels;
    size_t rows;
    size_t advice;
    size_t program_metrics;
};

static const struct lengths first_screen = {15, 3, 6, 3, 18};
static const struct lengths whole = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};

struct view {
    struct page page;
    struct arena arena;
    const struct profile *profile;
    const struct lengths *lengths;
};

/* Something to be listed by falling value. */
struct weighed {
    double value;
    size_t index;
};

typedef VECTOR(struct weighed) weighed_list;

static int compare_weighed(const void *left, const void *right)
{
    const struct weighed *a = left;
    const struct weighed *b = right;
    if (a->value != b->value)
        return a->value < b->value ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static void add_share(struct page_table *table, double part, double total)
{
    page_table_add(table, STYLE_PLAIN, total > 0 ? arena_format(&table->arena, "%.1f%%", 100 * part / total) : NULL);
}

static const char *describe_range(struct view *view, const struct metric *metric)
{
    struct spread spread = metric_spread(metric);
    if (metric->samples.count < 2)
        return NULL;
    if (spread.minimum == spread.maximum)
        return arena_format(&view->arena, "the same in %zu repeats", metric->samples.count);
    return arena_format(&view->arena, "%s to %s in %zu repeats", figure_rounded(spread.minimum, NULL).text,
                        figure_rounded(spread.maximum, NULL).text, metric->samples.count);
}

static void print_cost(struct view *view, const struct kernel *kernel)
{
    const struct metric *metric = metric_find(&kernel->metrics, view->profile->main_metric);
    AUTO_FREE char *title = wording_metric_title(view->profile->main_metric ? view->profile->main_metric : "cost");
    if (!metric) {
        page_item(&view->page, STYLE_ACCENT, title, "not in this result");
        return;
    }
    const char *range = describe_range(view, metric);
    page_item(&view->page, STYLE_ACCENT, title, "%s%s%s%s",
              figure_exact(metric_spread(metric).median, metric->unit).text,
              kernel->launch_count > 1 ? " a launch (median)" : "", range ? "; " : "", range ? range : "");
}

static void print_limiter(struct view *view, const struct limiter *limiter)
{
    AUTO_STRBUF text = {0};
    if (limiter->unit)
        strbuf_add(&text, limiter->unit);
    if (limiter->unit && !isnan(limiter->percent))
        strbuf_format(&text, ", %s busy", figure_rounded(limiter->percent, "%").text);
    if (limiter->verdict)
        strbuf_add_item(&text, ": ", limiter->verdict);
    if (text.length)
        page_item(&view->page, STYLE_ACCENT, "Limited by", "%s", text.data);
}

/* Returns how many there are. */
static size_t print_pipes(struct view *view, const struct kernel *kernel)
{
    weighed_list pipes = {0};
    for (size_t i = 0; i < kernel->metrics.count; i++) {
        AUTO_FREE char *pipe = metric_pipe_name(kernel->metrics.items[i].name);
        if (pipe)
            *ARENA_PUSH(&view->arena, &pipes) = (struct weighed){metric_spread(&kernel->metrics.items[i]).median, i};
    }
    VECTOR_SORT(&pipes, compare_weighed);
    static const struct column columns[] = {
        {"Unit", COLUMN_WORDS, 0}, {"Busy", COLUMN_NUMBER, 0}, {"", COLUMN_BAR, 1}, {0}};
    AUTO_TABLE table = {.page = &view->page, .columns = columns};
    for (size_t i = 0; i < pipes.count && i < view->lengths->rows; i++) {
        AUTO_FREE char *pipe = metric_pipe_name(kernel->metrics.items[pipes.items[i].index].name);
        page_table_add(&table, STYLE_PLAIN, pipe);
        add_share(&table, pipes.items[i].value, 100);
        page_table_add_bar(&table, i ? STYLE_ACCENT : STYLE_WARNING, pipes.items[i].value / 100);
    }
    page_table_print(&table);
    return pipes.count;
}

static void print_metrics(struct view *view, const metric_list *metrics, const char *shown_already, size_t limit)
{
    static const struct column columns[] = {
        {"Metric", COLUMN_NAME, 0}, {"Value", COLUMN_NUMBER, 0}, {"Range", COLUMN_WORDS, 1}, {0}};
    AUTO_TABLE table = {.page = &view->page, .columns = columns};
    VECTOR_EACH (metric, metrics) {
        AUTO_FREE char *pipe = metric_pipe_name(metric->name);
        if (pipe || text_equal(metric->name, shown_already))
            continue;
        if (!limit--)
            break;
        page_table_add(&table, STYLE_PLAIN, metric->name);
        page_table_add(&table, STYLE_PLAIN, figure_rounded(metric_spread(metric).median, metric->unit).text);
        page_table_add(&table, STYLE_FAINT, describe_range(view, metric));
    }
    page_table_print(&table);
}

static void print_lines(struct view *view, const struct kernel *kernel)
{
    if (!kernel->lines.count)
        return;
    AUTO_DETAIL source = {0};
    source_text_load(view->profile, kernel, &source);
    AUTO_FREE char *title =
        wording_metric_title(view->profile->line_cost_unit ? view->profile->line_cost_unit : "cost");
    const struct column columns[] = {{"Line", COLUMN_PATH, 0}, {title, COLUMN_NUMBER, 0},  {"Share", COLUMN_NUMBER, 1},
                                     {"", COLUMN_BAR, 3},      {"Source", COLUMN_NAME, 2}, {0}};
    AUTO_TABLE table = {.page = &view->page, .columns = columns};
    double total = kernel_total_line_cost(view->profile, kernel);
    for (size_t i = 0; i < kernel->lines.count && i < view->lengths->rows; i++) {
        const struct line_cost *line = &kernel->lines.items[i];
        page_table_add_place(&table, line->file, line->line);
        page_table_add(&table, STYLE_PLAIN, figure_rounded(line->cost, NULL).text);
        add_share(&table, line->cost, total);
        page_table_add_bar(&table, STYLE_ACCENT, line->cost / (total > 0 ? total : kernel->lines.items[0].cost));
        page_table_add(&table, STYLE_PLAIN,
                       source_text_line(view->profile, &source, line->file, line->line, &view->arena));
    }
    page_table_print(&table);
}

static void print_functions(struct view *view, const struct kernel *kernel)
{
    if (kernel->functions.count < 2)
        return;
    static const struct column columns[] = {{"Function", COLUMN_NAME, 0}, {"Own cost", COLUMN_NUMBER, 0},
                                            {"", COLUMN_BAR, 3},          {"With callees", COLUMN_NUMBER, 2},
                                            {"Calls", COLUMN_NUMBER, 1},  {0}};
    AUTO_TABLE table = {.page = &view->page, .columns = columns};
    for (size_t i = 0; i < kernel->functions.count && i < view->lengths->rows; i++) {
        const struct function_cost *function = &kernel->functions.items[i];
        page_table_add(&table, STYLE_PLAIN, function->name);
        page_table_add(&table, STYLE_PLAIN, figure_rounded(function->cost, NULL).text);
        page_table_add_bar(&table, STYLE_ACCENT, function->cost / kernel->functions.items[0].cost);
        page_table_add(&table, STYLE_PLAIN, figure_rounded(function->inclusive_cost, NULL).text);
        page_table_add(&table, STYLE_PLAIN, figure_rounded(function->calls, NULL).text);
    }
    page_table_print(&table);
}

static char *describe_shape(const struct kernel *kernel)
{
    AUTO_STRBUF text = {0};
    strbuf_add(&text, kernel->type ? kernel->type : "");
    if (kernel->grid)
        strbuf_format(&text, "%sgrid %s", text.length ? ", " : "", kernel->grid);
    else if (kernel->block_dim >= 0)
        strbuf_add_item(&text, ", ", figure_count((double)kernel->block_dim, "block", "blocks").text);
    if (kernel->launch_count > 1)
        strbuf_add_item(&text, ", ", figure_count((double)kernel->launch_count, "launch", "launches").text);
    return strbuf_detach(&text);
}

static void print_kernel(struct view *view, const struct kernel *kernel)
{
    AUTO_FREE char *shape = describe_shape(kernel);
    page_heading(&view->page, 2, kernel->name, shape);
    print_cost(view, kernel);
    print_limiter(view, &kernel->limiter);
    if (!print_pipes(view, kernel) || view->lengths == &whole)
        print_metrics(view, &kernel->metrics, view->profile->main_metric, view->lengths->rows);
    print_functions(view, kernel);
    print_lines(view, kernel);
    for (size_t i = 0; i < kernel->advice.count && i < view->lengths->advice; i++)
        page_item(&view->page, STYLE_ACCENT, "Try", "%s", kernel->advice.items[i]);
}

static void print_kernel_list(struct view *view, const weighed_list *order)
{
    const struct profile *profile = view->profile;
    AUTO_FREE char *title = wording_metric_title(profile->main_metric ? profile->main_metric : "cost");
    const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},
                                     {"Launches", COLUMN_NUMBER, 1},
                                     {title, COLUMN_NUMBER, 0},
                                     {"Share", COLUMN_NUMBER, 2},
                                     {"", COLUMN_BAR, 4},
                                     {"Limited by", COLUMN_WORDS, 3},
                                     {0}};
    AUTO_TABLE table = {.page = &view->page, .columns = columns};
    double total = 0;
    VECTOR_EACH (entry, order)
        total += entry->value;
    for (size_t i = 0; i < order->count && i < view->lengths->listed_kernels; i++) {
        const struct kernel *kernel = profile->kernels.items[order->items[i].index];
        const struct metric *metric = metric_find(&kernel->metrics, profile->main_metric);
        page_table_add(&table, STYLE_PLAIN, kernel->name);
        page_table_add(&table, STYLE_PLAIN, figure_exact((double)kernel->launch_count, NULL).text);
        page_table_add(&table, STYLE_PLAIN,
                       figure_rounded(metric_spread(metric).median, metric ? metric->unit : NULL).text);
        add_share(&table, order->items[i].value, metric ? total : 0);
        page_table_add_bar(&table, STYLE_ACCENT, order->items[i].value / total);
        page_table_add(&table, STYLE_PLAIN, wording_limiter_short(&view->arena, &kernel->limiter));
    }
    page_section(&view->page, figure_count((double)order->count, "kernel", "kernels").text);
    page_table_print(&table);
}

static void print_kernels(struct view *view)
{
    const struct profile *profile = view->profile;
    weighed_list order = {0};
    for (size_t i = 0; i < profile->kernels.count; i++)
        *ARENA_PUSH(&view->arena, &order) = (struct weighed){kernel_total_cost(profile, profile->kernels.items[i]), i};
    VECTOR_SORT(&order, compare_weighed);
    if (!order.count)
        page_sentence(&view->page, STYLE_WARNING, "This result holds no kernel.");
    if (order.count > 1)
        print_kernel_list(view, &order);
    for (size_t i = 0; i < order.count && i < view->lengths->described_kernels; i++)
        print_kernel(view, profile->kernels.items[order.items[i].index]);
}

/* The first screen explains only the gap that leaves one of its own questions open. */
static void print_gaps(struct view *view)
{
    const char *feature = NULL;
    json_t *reason = NULL;
    bool first = true;
    json_object_foreach (view->profile->gaps, feature, reason) {
        if (view->lengths != &whole && !text_equal(feature, "source"))
            continue;
        if (first)
            page_section(&view->page, "Not measured");
        first = false;
        const char *text = wording_condition(&view->arena, reason);
        page_item(&view->page, STYLE_PLAIN, NULL, "%s: %s", feature, text ? text : "no reason was recorded");
    }
}

void show_print(FILE *stream, enum page_format format, const struct profile *profile, const char *label,
                bool everything)
{
    struct view view = {page_open(stream, format), {0}, profile, everything ? &whole : &first_screen};
    page_heading(&view.page, 1, label ? label : "Profile", wording_setting(&view.arena, profile));
    print_kernels(&view);
    if (profile->metrics.count) {
        page_section(&view.page, "Whole program");
        print_metrics(&view, &profile->metrics, NULL, view.lengths->program_metrics);
        if (profile->metrics.count > view.lengths->program_metrics)
            page_sentence(&view.page, STYLE_FAINT, "And %zu more; show --all lists them.",
                          profile->metrics.count - view.lengths->program_metrics);
    }
    print_gaps(&view);
    if (profile->warnings.count)
        page_section(&view.page, "Warnings");
    VECTOR_EACH (warning, &profile->warnings)
        page_item(&view.page, STYLE_WARNING, NULL, "%s", *warning);
    if (profile->kernels.count > view.lengths->described_kernels)
        page_footer(&view.page, STYLE_FAINT,
                    "The costliest %zu kernels are described; show --kernel-name or --all gives others.",
                    view.lengths->described_kernels);
    arena_release(&view.arena);
}

void show_print_text(FILE *stream, const struct profile *profile, const char *label)
{
    show_print(stream, PAGE_TEXT, profile, label, false);
}
