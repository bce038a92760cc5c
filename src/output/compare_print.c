/* A comparison as text or Markdown. Lists are bounded, so that it fits a comment on a pull request. */
#include "output/compare_print.h"

#include "base/text.h"
#include "output/figure.h"
#include "output/page_table.h"
#include "output/wording.h"

#include <math.h>

enum { LISTED_KERNELS = 20, EXPLAINED_KERNELS = 3, EXPLAINED_FAILURES = 8, LISTED_ROWS = 5, LISTED_CHECKS = 30 };

static enum style outcome_style(enum outcome outcome)
{
    static const enum style styles[] = {[OUTCOME_NO_LIMITS] = STYLE_STRONG,
                                        [OUTCOME_PASSED] = STYLE_GOOD,
                                        [OUTCOME_INCONCLUSIVE] = STYLE_WARNING,
                                        [OUTCOME_UNJUDGED] = STYLE_WARNING,
                                        [OUTCOME_EXCEEDED] = STYLE_BAD};
    return styles[outcome];
}

static void print_differences(struct page *page, const struct comparison *comparison)
{
    if (comparison->differences.count)
        page_section(page, "Measured differently");
    VECTOR_EACH (difference, &comparison->differences)
        page_item(page, difference->blocking ? STYLE_BAD : STYLE_WARNING, NULL, "%s: was %s, is %s", difference->name,
                  difference->base ? difference->base : "not recorded",
                  difference->current ? difference->current : "not recorded");
}

static void add_sides(struct page_table *table, const struct metric_change *change)
{
    page_table_add(table, STYLE_PLAIN, figure_rounded(change->base.median, change->unit).text);
    page_table_add(table, STYLE_PLAIN, figure_rounded(change->current.median, change->unit).text);
}

static void print_kernel_list(struct page *page, const struct comparison *comparison)
{
    static const struct column columns[] = {{"Kernel", COLUMN_NAME, 0},
                                            {"Base", COLUMN_NUMBER, 1},
                                            {"New", COLUMN_NUMBER, 0},
                                            {"Change", COLUMN_NUMBER, 0},
                                            {0}};
    AUTO_TABLE table = {.page = page, .columns = columns};
    size_t left_out = 0;
    for (size_t i = 0; i < comparison->kernels.count; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        bool matched = i < comparison->matched_count;
        if ((matched ? i : i - comparison->matched_count) >= LISTED_KERNELS) {
            left_out++;
            continue;
        }
        page_table_add(&table, STYLE_PLAIN, kernel->name);
        add_sides(&table, &kernel->main);
        page_table_add(&table, comparison_blames(comparison, kernel) ? STYLE_BAD : STYLE_PLAIN,
                       matched        ? figure_change(kernel->main.change_pct).text
                       : kernel->base ? "missing"
                                      : "new");
    }
    AUTO_FREE char *title =
        wording_metric_title(comparison->current->main_metric ? comparison->current->main_metric : "cost");
    page_section(page, arena_format(&table.arena, "%s by kernel", title));
    page_table_print(&table);
    if (left_out)
        page_sentence(page, STYLE_FAINT, "And %zu more; --format json lists them all.", left_out);
}

static void add_busy_time(struct page_table *table, double time_us, bool estimated)
{
    page_table_add(table, STYLE_PLAIN,
                   isnan(time_us)
                       ? NULL
                       : arena_format(&table->arena, "%s%s", estimated ? "~" : "", figure_rounded(time_us, "us").text));
}

static void print_pipes(struct page *page, const struct kernel_change *kernel)
{
    static const struct column columns[] = {{"Unit", COLUMN_WORDS, 0},      {"Base", COLUMN_NUMBER, 0},
                                            {"New", COLUMN_NUMBER, 0},      {"Base busy", COLUMN_NUMBER, 2},
                                            {"New busy", COLUMN_NUMBER, 1}, {0}};
    AUTO_TABLE table = {.page = page, .columns = columns};
    for (size_t i = 0; i < kernel->pipes.count && i < LISTED_ROWS; i++) {
        const struct metric_change *pipe = &kernel->pipes.items[i];
        AUTO_FREE char *unit = metric_pipe_name(pipe->name);
        page_table_add(&table, STYLE_PLAIN, unit);
        add_sides(&table, pipe);
        add_busy_time(&table, pipe->busy.base_us, pipe->busy.estimated);
        add_busy_time(&table, pipe->busy.current_us, pipe->busy.estimated);
    }
    page_table_print(&table);
}

/* A percentage of a percentage is hard to read: 0.1% to 42% would be +41,900%. */
static const char *describe_change(struct arena *arena, const struct metric_change *change)
{
    if (!text_equal(change->unit, "%"))
        return arena_copy(arena, figure_change(change->change_pct).text);
    double points = change->current.median - change->base.median;
    return fabs(points) < 0.05 ? "under 0.1 points" : arena_format(arena, "%+.1f points", points);
}

static void print_metrics(struct page *page, const metric_change_list *changes)
{
    static const struct column columns[] = {{"Metric", COLUMN_NAME, 0},
                                            {"Base", COLUMN_NUMBER, 1},
                                            {"New", COLUMN_NUMBER, 0},
                                            {"Change", COLUMN_NUMBER, 0},
                                            {0}};
    AUTO_TABLE table = {.page = page, .columns = columns};
    for (size_t i = 0; i < changes->count && i < LISTED_ROWS; i++) {
        page_table_add(&table, STYLE_PLAIN, changes->items[i].name);
        add_sides(&table, &changes->items[i]);
        page_table_add(&table, STYLE_PLAIN, describe_change(&table.arena, &changes->items[i]));
    }
    page_table_print(&table);
}

static void add_cost(struct page_table *table, double cost, double bound)
{
    page_table_add(table, STYLE_PLAIN,
                   isnan(cost) ? arena_format(&table->arena, "up to %s", figure_rounded(bound, NULL).text)
                               : figure_rounded(cost, NULL).text);
}

static void print_moves(struct page *page, const cost_change_list *moves, bool of_lines)
{
    const struct column columns[] = {{of_lines ? "Line" : "Function", of_lines ? COLUMN_PATH : COLUMN_NAME, 0},
                                     {"Base", COLUMN_NUMBER, 0},
                                     {"New", COLUMN_NUMBER, 0},
                                     {"Source", COLUMN_NAME, 1},
                                     {0}};
    AUTO_TABLE table = {.page = page, .columns = columns};
    for (size_t i = 0; i < moves->count && i < LISTED_ROWS; i++) {
        const struct cost_change *move = &moves->items[i];
        page_table_add_place(&table, of_lines ? move->file : move->name, move->line);
        add_cost(&table, move->base, move->bound);
        add_cost(&table, move->current, move->bound);
        page_table_add(&table, STYLE_PLAIN,
                       of_lines && move->only_in_base
                           ? arena_format(&table.arena, "(in the baseline)%s%s", move->text ? " " : "",
                                          move->text ? move->text : "")
                           : move->text);
    }
    page_table_print(&table);
}

static void print_kernel(struct page *page, const struct kernel_change *kernel)
{
    const struct metric_change *whole = &kernel->main;
    page_heading(page, 2, kernel->name, NULL);
    if (whole->name) {
        AUTO_FREE char *title = wording_metric_title(whole->name);
        page_sentence(page, STYLE_STRONG, "%s: %s to %s (%s)", title, figure_exact(whole->base.median, NULL).text,
                      figure_exact(whole->current.median, whole->unit).text, figure_change(whole->change_pct).text);
    }
    if (whole->base_repeats > 1 || whole->current_repeats > 1)
        page_sentence(page, STYLE_FAINT, "Medians of %zu and %zu repeats, which ran from %s to %s and from %s to %s.",
                      whole->base_repeats, whole->current_repeats, figure_rounded(whole->base.minimum, NULL).text,
                      figure_rounded(whole->base.maximum, NULL).text, figure_rounded(whole->current.minimum, NULL).text,
                      figure_rounded(whole->current.maximum, NULL).text);
    VECTOR_EACH (sentence, &kernel->explanation)
        page_item(page, STYLE_PLAIN, NULL, "%s", *sentence);
    print_pipes(page, kernel);
    print_moves(page, &kernel->lines, true);
    print_moves(page, &kernel->functions, false);
    print_metrics(page, &kernel->metrics);
}

static void print_kernels(struct page *page, const struct comparison *comparison)
{
    bool lone = comparison->kernels.count == 1 && comparison->matched_count == 1;
    if (comparison->base && comparison->kernels.count && !lone)
        print_kernel_list(page, comparison);
    size_t failures = 0;
    for (size_t i = 0; i < comparison->matched_count; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        bool moved = kernel->explanation.count || kernel->metrics.count || kernel->main.weight > 0;
        if (lone || (i < EXPLAINED_KERNELS && moved) ||
            (failures < EXPLAINED_FAILURES && comparison_blames(comparison, kernel) && ++failures))
            print_kernel(page, kernel);
    }
}

static void print_checks(struct page *page, const struct comparison *comparison)
{
    if (!comparison->checks.count)
        return;
    page_section(page, "Limits");
    size_t printed = 0;
    for (enum outcome outcome = OUTCOME_EXCEEDED; outcome >= OUTCOME_PASSED; outcome--)
        VECTOR_EACH (check, &comparison->checks)
            if (check->outcome == outcome && printed++ < LISTED_CHECKS)
                page_item(page, outcome_style(outcome), outcome_name(outcome), "%s%s%s: %s", check->rule->text,
                          check->kernel ? " on " : "", check->kernel ? check->kernel : "", check->message);
    if (printed > LISTED_CHECKS)
        page_sentence(page, STYLE_FAINT, "And %zu more; --format json lists them all.", printed - LISTED_CHECKS);
}

static void print_warnings(struct page *page, const struct comparison *comparison)
{
    const text_list *base = comparison->base ? &comparison->base->warnings : &(text_list){0};
    if (base->count || comparison->current->warnings.count)
        page_section(page, "Warnings");
    VECTOR_EACH (warning, base)
        page_item(page, STYLE_WARNING, NULL, "Base: %s", *warning);
    VECTOR_EACH (warning, &comparison->current->warnings)
        page_item(page, STYLE_WARNING, NULL, "New: %s", *warning);
}

/* The verdict goes where the eye lands: first in a comment, last on a terminal. */
static void print_page(FILE *stream, const struct comparison *comparison, enum page_format format)
{
    struct page page = page_open(stream, format);
    AUTO_FREE char *note = comparison->base ? xasprintf("against %s", comparison->base_label) : NULL;
    page_heading(&page, 1, comparison->current_label, note);
    if (format == PAGE_MARKDOWN) {
        page_sentence(&page, outcome_style(comparison->verdict), "%s", comparison->headline);
        print_checks(&page, comparison);
    }
    print_differences(&page, comparison);
    print_kernels(&page, comparison);
    if (comparison->program_metrics.count)
        page_section(&page, "Whole program");
    print_metrics(&page, &comparison->program_metrics);
    print_warnings(&page, comparison);
    if (format == PAGE_TEXT) {
        print_checks(&page, comparison);
        page_footer(&page, outcome_style(comparison->verdict), "%s", comparison->headline);
    }
}

void comparison_print_text(FILE *stream, const struct comparison *comparison)
{
    print_page(stream, comparison, PAGE_TEXT);
}

void comparison_print_markdown(FILE *stream, const struct comparison *comparison)
{
    print_page(stream, comparison, PAGE_MARKDOWN);
}
