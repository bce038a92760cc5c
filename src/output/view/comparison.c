#include "output/view/view.h"

#include "base/figure.h"
#include "base/text.h"
#include "output/view/verdict.h"
#include "profile/wording.h"

#include <math.h>

enum { EXPLAINED_FAILURES = 8 };

/* How many of each thing are shown. */
struct comparison_lengths {
    size_t listed_kernels;
    size_t explained_kernels;
    size_t rows;
};

static const struct comparison_lengths lengths[] = {
    [PAGE_TEXT] = {20, 3, 5}, [PAGE_MARKDOWN] = {20, 3, 5}, [PAGE_HTML] = {200, 30, 10}};

static void show_differences(struct page *page, const struct comparison *comparison)
{
    if (comparison->differences.count)
        page_topic(page, "Measured differently");
    VECTOR_EACH (difference, &comparison->differences) {
        struct cell words = cell_format(&page->arena, "%s: was %s, is %s", difference->name,
                                        difference->base ? difference->base : "not recorded",
                                        difference->current ? difference->current : "not recorded");
        struct cell tag = {difference->blocking ? "must be equal" : NULL, STYLE_BAD, CELL_TAG, " ", .html_only = true};
        page_line(page, LINE_ITEM, difference->blocking ? STYLE_BAD : STYLE_WARNING, NULL, CELLS(words, tag));
    }
}

/* A percentage of a percentage is hard to read: 0.1% to 42% would be +41,900%. */
static struct cell change_cell(struct arena *arena, const struct metric_change *change)
{
    const struct metric_definition *definition = metric_define(change->name);
    enum metric_direction direction = definition ? definition->direction : BETTER_NEITHER;
    if (!text_equal(change->unit, "%"))
        return cell_change(arena, change->change_pct, "%", direction);
    double points = change->current.median - change->base.median;
    return fabs(points) < 0.05 ? cell_words("under 0.1 points") : cell_change(arena, points, "points", direction);
}

static struct page_table table_of_changes(const char *heading)
{
    return (struct page_table){.columns = {{COLUMN(heading, NAME)},
                                           {COLUMN("", BAR), .html_only = true},
                                           {COLUMN("Base", NUMBER), .spare = 1},
                                           {COLUMN("New", NUMBER)},
                                           {COLUMN("Change", NUMBER)}},
                               .classes = "pairs"};
}

static void add_change_row(struct page *page, struct page_table *table, const char *name,
                           const struct metric_change *change, struct cell outcome)
{
    double base = change->base.median;
    double current = change->current.median;
    page_row(page, table,
             CELLS(cell_words(name), cell_bar_pair(base, current, fmax(base, current)),
                   cell_quantity(&page->arena, base, change->unit, NULL),
                   cell_quantity(&page->arena, current, change->unit, NULL), outcome));
}

static void show_moved(struct page *page, struct page_table *table, size_t moved_count)
{
    page_table(page, table);
    page_cut_note(page, table->rows.count, moved_count, "that moved, the largest move first");
}

static void show_kernel_list(struct page *page, const struct comparison *comparison)
{
    struct page_table table = table_of_changes("Kernel");
    size_t counts[2] = {0}; /* of the unmatched, and the matched */
    for (size_t i = 0; i < comparison->kernels.count; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        bool matched = i < comparison->matched_count;
        if (!kernel_is_shown(comparison, kernel) || counts[matched]++ >= lengths[page->format].listed_kernels)
            continue;
        struct cell outcome = matched ? cell_change(&page->arena, kernel->main.change_pct, "%", BETTER_LOWER)
                                      : (struct cell){kernel->base ? "missing" : "new", .kind = CELL_TAG};
        if (!comparison->base)
            outcome.text = NULL;
        outcome.style = comparison_blames(comparison, kernel) ? STYLE_BAD : STYLE_PLAIN;
        add_change_row(page, &table, kernel->name, &kernel->main, outcome);
    }
    const char *metric = comparison->current->main_metric;
    page_topic(
        page, arena_format(&page->arena, "%s by kernel", metric ? wording_metric_title(&page->arena, metric) : "Cost"));
    page_table(page, &table);
    if (table.rows.count < counts[0] + counts[1])
        view_more(page, counts[0] + counts[1] - table.rows.count);
}

static struct cell busy_cell(struct arena *arena, double time_us, bool estimated)
{
    if (isnan(time_us))
        return cell_words(NULL);
    struct cell cell = cell_quantity(arena, time_us, "us", NULL);
    cell.text = arena_format(arena, "%s%s", estimated ? "~" : "", cell.text);
    cell.estimated = estimated;
    return cell;
}

static void show_pipes(struct page *page, const metric_change_list *pipes)
{
    struct arena *arena = &page->arena;
    struct page_table table = {.columns = {{COLUMN("Unit", WORDS)},
                                           {COLUMN("", BAR), .html_only = true},
                                           {COLUMN("Base", NUMBER), .classes = "share"},
                                           {COLUMN("New", NUMBER), .classes = "share"},
                                           {COLUMN("Base busy", NUMBER), .spare = 2},
                                           {COLUMN("New busy", NUMBER), .spare = 1},
                                           {COLUMN("Change", NUMBER), .html_only = true}},
                               .classes = "pairs"};
    /* A kernel can get faster at an unchanged percentage, so the bars and the change are of time where that is known.
     */
    double longest_us = 0;
    VECTOR_EACH (pipe, pipes)
        longest_us = fmax(longest_us, fmax(pipe->busy.base_us, pipe->busy.current_us));
    for (size_t i = 0; i < pipes->count && i < lengths[page->format].rows; i++) {
        const struct metric_change *pipe = &pipes->items[i];
        AUTO_FREE char *unit = metric_pipe_name(pipe->name);
        struct cell bars = cell_bar_pair(pipe->base.median, pipe->current.median, 100);
        struct cell change = change_cell(arena, pipe);
        if (!isnan(pipe->busy.base_us)) {
            bars = cell_bar_pair(pipe->busy.base_us, pipe->busy.current_us, longest_us);
            change = cell_change(arena, pipe->busy.current_us - pipe->busy.base_us, NULL, BETTER_LOWER);
            change.unit = "us";
        }
        page_row(page, &table,
                 CELLS(cell_format(arena, "%s", unit), bars, cell_quantity(arena, pipe->base.median, pipe->unit, NULL),
                       cell_quantity(arena, pipe->current.median, pipe->unit, NULL),
                       busy_cell(arena, pipe->busy.base_us, pipe->busy.estimated),
                       busy_cell(arena, pipe->busy.current_us, pipe->busy.estimated), change));
    }
    show_moved(page, &table, pipes->count);
}

static void show_metrics(struct page *page, const metric_change_list *changes)
{
    struct page_table table = table_of_changes("Metric");
    for (size_t i = 0; i < changes->count && i < lengths[page->format].rows; i++)
        add_change_row(page, &table, changes->items[i].name, &changes->items[i],
                       change_cell(&page->arena, &changes->items[i]));
    show_moved(page, &table, changes->count);
}

static struct cell cost_cell(struct arena *arena, double cost, double bound)
{
    return isnan(cost) ? cell_format(arena, "up to %s", figure_rounded(bound, NULL).text)
                       : cell_quantity(arena, cost, NULL, NULL);
}

static void show_moves(struct page *page, const cost_change_list *moves, bool of_lines, const char *unit)
{
    struct arena *arena = &page->arena;
    struct page_table table = {.columns = {{.heading = of_lines ? "Line" : "Function",
                                            .kind = of_lines ? COLUMN_PATH : COLUMN_NAME,
                                            .unit = unit},
                                           {COLUMN("", BAR), .html_only = true},
                                           {COLUMN("Base", NUMBER)},
                                           {COLUMN("New", NUMBER)},
                                           {COLUMN("Change", NUMBER), .html_only = true},
                                           {COLUMN("Source", NAME), .spare = 1, .under_name = true}},
                               .classes = "pairs"};
    double scale = 0;
    VECTOR_EACH (move, moves)
        scale = fmax(scale, fmax(move->base, move->current));
    for (size_t i = 0; i < moves->count && i < lengths[page->format].rows; i++) {
        const struct cost_change *move = &moves->items[i];
        struct cell source = {move->text, .kind = CELL_CODE};
        if (of_lines && move->only_in_base)
            source.text = move->text ? arena_format(arena, "(in the baseline) %s", move->text) : "(in the baseline)";
        page_row(page, &table,
                 CELLS(of_lines ? cell_place(arena, move->file, move->line) : cell_words(move->name),
                       cell_bar_pair(move->base, move->current, scale), cost_cell(arena, move->base, move->bound),
                       cost_cell(arena, move->current, move->bound),
                       cell_change(arena, move->current - move->base, NULL, BETTER_LOWER), source));
    }
    show_moved(page, &table, moves->count);
}

static void show_groups(struct page *page, const group_change_list *groups)
{
    struct page_table table = table_of_changes("Shape");
    for (size_t i = 0; i < groups->count && i < lengths[page->format].listed_kernels; i++) {
        const struct group_change *group = &groups->items[i];
        struct cell outcome = group->base && group->current
                                  ? cell_change(&page->arena, group->main.change_pct, "%", BETTER_LOWER)
                                  : (struct cell){group->base ? "missing" : "new", .kind = CELL_TAG};
        add_change_row(page, &table, group->shape ? group->shape : "not known", &group->main, outcome);
    }
    page_table(page, &table);
    if (table.rows.count < groups->count)
        view_more(page, groups->count - table.rows.count);
}

static bool has_both_sides(const struct metric_change *change)
{
    return change->base_repeats && change->current_repeats;
}

static void show_total(struct page *page, const struct comparison *comparison)
{
    const struct metric_change *total = &comparison->total;
    const struct kernel_change *first = comparison->kernels.items;
    bool is_one_launch = comparison->kernels.count == 1 && comparison->matched_count &&
                         first->base->launch_count <= 1 && first->current->launch_count <= 1;
    if (!has_both_sides(total) || is_one_launch || comparison->kernel_glob)
        return;
    page_section(page, (struct page_section){SECTION_TOPIC, "All measured launches", .classes = "kernel-change"});
    page_line(page, LINE_HEADLINE, STYLE_STRONG, wording_metric_title(&page->arena, total->name),
              CELLS(shift_cell(&page->arena, total)));
    VECTOR_EACH (sentence, &comparison->total_explanation)
        page_item(page, STYLE_PLAIN, NULL, "%s", *sentence);
}

static void show_kernel(struct page *page, const struct comparison *comparison, const struct kernel_change *kernel)
{
    const struct metric_change *whole = &kernel->main;
    struct cell shift = shift_cell(&page->arena, whole);
    page_section(page, (struct page_section){SECTION_NAMED, kernel->name, .classes = "kernel-change"});
    const struct limit_check *failed = comparison->failed_check;
    /* The headline below is the main metric's, which may be the one figure that did not move. */
    if (failed && failed->subject.kernel == kernel->name &&
        (failed->subject.scope != SCOPE_KERNEL || !text_equal(failed->rule->metric, whole->name)))
        view_limit(page, failed);
    if (whole->name)
        page_line(page, LINE_HEADLINE, STYLE_STRONG, wording_metric_title(&page->arena, whole->name), CELLS(shift));
    if (whole->base_repeats > 1 || whole->current_repeats > 1)
        page_say(page, LINE_SENTENCE, STYLE_FAINT,
                 "Medians of %zu and %zu repeats, which ran from %s to %s and from %s to %s.", whole->base_repeats,
                 whole->current_repeats, figure_rounded(whole->base.minimum, NULL).text,
                 figure_rounded(whole->base.maximum, NULL).text, figure_rounded(whole->current.minimum, NULL).text,
                 figure_rounded(whole->current.maximum, NULL).text);
    VECTOR_EACH (sentence, &kernel->explanation)
        page_item(page, STYLE_PLAIN, NULL, "%s", *sentence);
    show_groups(page, &kernel->groups);
    show_pipes(page, &kernel->pipes);
    show_moves(page, &kernel->lines, true, comparison->current->line_cost_unit);
    show_moves(page, &kernel->functions, false, shift.unit);
    show_metrics(page, &kernel->metrics);
}

static void show_kernels(struct page *page, const struct comparison *comparison)
{
    bool has_room = page->format == PAGE_HTML;
    bool lone = comparison->kernels.count == 1 && comparison->matched_count == 1;
    if ((comparison->base || has_room) && comparison->kernels.count && !lone)
        show_kernel_list(page, comparison);
    size_t failures = 0;
    size_t count = 0;
    for (size_t i = 0; i < comparison->matched_count; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        if (!kernel_is_shown(comparison, kernel))
            continue;
        bool has_place = count++ < lengths[page->format].explained_kernels;
        bool moved = kernel->explanation.count || kernel->metrics.count || kernel->main.weight > 0;
        if (lone || (has_place && (moved || (has_room && kernel->main.name))) ||
            (failures < EXPLAINED_FAILURES && comparison_blames(comparison, kernel) && ++failures))
            show_kernel(page, comparison, kernel);
    }
    page_end_section(page);
    page_cut_note(page, lengths[page->format].explained_kernels + failures, count, "kernels, the largest change first");
}

static void show_warnings(struct page *page, const struct comparison *comparison)
{
    text_list warnings = {0};
    text_list base = comparison->base ? wording_cautions(&page->arena, comparison->base) : (text_list){0};
    text_list current = wording_cautions(&page->arena, comparison->current);
    VECTOR_EACH (warning, &base)
        *ARENA_PUSH(&page->arena, &warnings) = arena_format(&page->arena, "Base: %s", *warning);
    VECTOR_EACH (warning, &current)
        *ARENA_PUSH(&page->arena, &warnings) = arena_format(&page->arena, "New: %s", *warning);
    page_warnings(page, warnings.items, warnings.count);
}

/* The verdict goes where the eye lands: last on a terminal, and first elsewhere. */
void view_comparison(struct page *page, const struct comparison *comparison)
{
    struct arena *arena = &page->arena;
    enum style style = outcome_style(comparison->verdict);
    struct cell against =
        comparison->base ? cell_format(arena, "against %s", comparison->base_label) : cell_words(NULL);
    page_section(page, (struct page_section){SECTION_TITLE, comparison->current_label, .tags = CELLS(against)});
    if (page->format != PAGE_TEXT) {
        page_say(page, LINE_SENTENCE, style, "%s", comparison->headline);
        page_line(page, LINE_SENTENCE, STYLE_PLAIN, NULL, CELLS(cell_words(comparison->figures)));
    }
    if (comparison->kernel_glob)
        page_say(page, LINE_ASIDE, STYLE_FAINT,
                 "Only the kernels that match %s are shown. The verdict above covers every kernel.",
                 comparison->kernel_glob);
    if (comparison->base)
        page_line(page, LINE_LEGEND, STYLE_FAINT, NULL,
                  CELLS(cell_format(arena, "Base: %s", comparison->base_label),
                        cell_format(arena, "New: %s", comparison->current_label)));
    if (page->format == PAGE_HTML)
        show_warnings(page, comparison);
    if (page->format != PAGE_TEXT)
        view_limits(page, comparison);
    show_differences(page, comparison);
    bool kernel_leads = comparison->failed_check && comparison->failed_check->subject.kernel;
    if (!kernel_leads)
        show_total(page, comparison);
    show_kernels(page, comparison);
    if (kernel_leads)
        show_total(page, comparison);
    if (comparison->program_metrics.count)
        page_topic(page, "Whole program");
    show_metrics(page, &comparison->program_metrics);
    if (page->format != PAGE_HTML)
        show_warnings(page, comparison);
    if (page->format == PAGE_TEXT) {
        view_limits(page, comparison);
        page_line(page, LINE_FOOTER, STYLE_PLAIN, NULL, CELLS(cell_words(comparison->figures)));
        page_say(page, LINE_FOOTER, style, "%s", comparison->headline);
    }
    page_end_section(page);
}
