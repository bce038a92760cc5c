#include "output/view/work.h"

#include "base/figure.h"
#include "profile/wording.h"

#include <math.h>

void view_work(struct page *page, const struct profile *profile)
{
    struct coverage coverage = profile_coverage(profile);
    bool is_partial = coverage_is_partial(coverage);
    if (coverage.measured <= 1 && !is_partial)
        return;
    const struct metric *total = profile_total(profile);
    struct cell sum = {0};
    if (total)
        sum = cell_format(&page->arena, "%s: %s", wording_metric_title(&page->arena, total->name),
                          figure_rounded(metric_spread(total).median, total->unit).text);
    page_line(page, LINE_SENTENCE, is_partial ? STYLE_WARNING : STYLE_STRONG, NULL,
              CELLS(sum, {wording_coverage(&page->arena, coverage), .glue = "; "},
                    {is_partial ? "LAUNCH_COUNT all (--launch-count all) measures the others" : NULL, .glue = "; "}));
}

void view_first_and_waits(struct page *page, const struct kernel *kernel)
{
    double first_us = metric_spread(metric_find(&kernel->metrics, "first_duration_us")).median;
    double wait_us = metric_spread(metric_find(&kernel->metrics, "wait_us")).median;
    if (kernel->launch_count < 2 || isnan(first_us))
        return;
    if (page->format == PAGE_HTML) {
        struct page_table table = {.columns = {{COLUMN("", WORDS)}, {COLUMN("", NUMBER)}}, .as_figures = true};
        page_row(page, &table, CELLS(cell_words("First launch"), cell_quantity(&page->arena, first_us, "us", NULL)));
        if (!isnan(wait_us))
            page_row(page, &table,
                     CELLS(cell_words("Wait before each"), cell_quantity(&page->arena, wait_us, "us", NULL)));
        page_table(page, &table);
        return;
    }
    struct cell waits = {.glue = "; "};
    if (!isnan(wait_us))
        waits.text =
            arena_format(&page->arena, "the device waits %s before each (median)", figure_rounded(wait_us, "us").text);
    page_line(page, LINE_ANSWER, STYLE_PLAIN, "Launches",
              CELLS(cell_format(&page->arena, "the first took %s", figure_rounded(first_us, "us").text), waits));
}

struct group_row {
    const struct launch_group *group;
    double total;
};

static int by_falling_total(const void *left, const void *right)
{
    const struct group_row *a = left;
    const struct group_row *b = right;
    if (a->total != b->total)
        return a->total < b->total ? 1 : -1;
    return (a->group > b->group) - (a->group < b->group);
}

void view_groups(struct page *page, const struct profile *profile, const struct kernel *kernel, size_t row_limit)
{
    enum { PAGE_GROUP_LIMIT = 20 };
    struct arena *arena = &page->arena;
    const char *name = profile->main_metric;
    if (kernel->groups.count < 2)
        return;
    page_card(page, "wide", "Launches by shape");
    AUTO_FREE char *total_name = total_metric_name(name);
    VECTOR(struct group_row) rows = {0};
    VECTOR_EACH (group, &kernel->groups)
        *ARENA_PUSH(arena, &rows) =
            (struct group_row){group, fmax(0, metric_spread(metric_find(&group->metrics, total_name)).median)};
    VECTOR_SORT(&rows, by_falling_total);
    struct page_table table = {.columns = {{COLUMN("Shape", NAME)},
                                           {COLUMN("Launches", NUMBER), .spare = 2},
                                           {COLUMN("A launch", NUMBER)},
                                           {COLUMN("In all", NUMBER), .spare = 1}}};
    size_t limit = page->format == PAGE_HTML ? PAGE_GROUP_LIMIT : row_limit;
    for (size_t i = 0; i < rows.count && i < limit; i++) {
        const struct launch_group *group = rows.items[i].group;
        const struct metric *median = metric_find(&group->metrics, name);
        const char *unit = median ? median->unit : NULL;
        page_row(
            page, &table,
            CELLS(cell_words(group->shape ? group->shape : "not known"),
                  cell_exact(arena, (double)group->launch_count, NULL, NULL),
                  cell_quantity(arena, metric_spread(median).median, unit, NULL),
                  cell_quantity(arena, metric_spread(metric_find(&group->metrics, total_name)).median, unit, NULL)));
    }
    page_table(page, &table);
    if (rows.count > limit)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "And %zu cheaper shapes; show --all lists them.",
                 rows.count - limit);
}
