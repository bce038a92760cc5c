#include "output/view/view.h"

#include "backend/backend.h"
#include "base/figure.h"
#include "base/text.h"
#include "profile/wording.h"

#include <math.h>
#include <string.h>

/* Bars are to scale among rivals. */
static double worst_ratio(const struct ranking_row *first, const struct ranking_row *end, const struct ranking_row *row)
{
    double worst = NAN;
    for (; first < end; first++)
        if (ranking_are_rivals(first, row))
            worst = fmax(worst, first->ratio);
    return worst;
}

/* Empty where one launch is all there is. */
static struct cell coverage_cell(struct arena *arena, struct coverage coverage)
{
    if (coverage_is_partial(coverage))
        return cell_format(arena, "%s of %s", figure_exact((double)coverage.measured, NULL).text,
                           figure_exact((double)coverage.launched, NULL).text);
    return coverage.measured > 1 ? cell_exact(arena, (double)coverage.measured, NULL, NULL) : cell_words(NULL);
}

/* "2026-03-04 11:28" over its commit. `latest` is the newest row's: a row of another commit says so. */
static struct cell date_cell(struct arena *arena, struct ranking_date date, struct ranking_date latest)
{
    if (!date.time)
        return cell_words(NULL);
    struct cell cell = cell_words(date.time);
    if (strlen(date.time) >= strlen("YYYY-MM-DDThh:mm"))
        cell = cell_format(arena, "%.10s %.5s", date.time, date.time + strlen("YYYY-MM-DDT"));
    if (date.commit)
        cell.second =
            arena_format(arena, "%s %.*s%s", text_equal(date.commit, latest.commit) ? "commit" : "earlier commit",
                         VIEW_COMMIT_LENGTH, date.commit, date.modified ? ", modified" : "");
    return cell;
}

static struct ranking_date latest_date(const struct ranking *ranking)
{
    struct ranking_date latest = {0};
    VECTOR_EACH (row, &ranking->rows)
        if (row->about.date.time && (!latest.time || strcmp(row->about.date.time, latest.time) > 0))
            latest = row->about.date;
    return latest;
}

static struct cell status_cell(const struct ranking_case *about)
{
    bool is_whole = text_equal(about->status, "ok") || text_equal(about->status, "up to date");
    return (struct cell){about->status,
                         about->failed ? STYLE_BAD
                         : is_whole    ? STYLE_PLAIN
                                       : STYLE_WARNING,
                         .kind = CELL_TAG};
}

/* HTML leads with these, so a group lists only those of them that have a figure. */
static void show_failures(struct page *page, const struct ranking *ranking, struct ranking_date latest)
{
    struct page_table table = {.columns = {{COLUMN("Case", NAME)},
                                           {COLUMN("Group", WORDS), .under_name = true},
                                           {COLUMN("Date", WORDS), .classes = "date"},
                                           {COLUMN("Status", WORDS), .classes = "status"}}};
    VECTOR_EACH (row, &ranking->rows) {
        const struct ranking_case *about = &row->about;
        if (!about->failed)
            continue;
        struct page_row *added =
            page_row(page, &table,
                     CELLS({about->name, STYLE_STRONG, .path = about->link}, cell_words(about->group),
                           date_cell(&page->arena, about->date, latest), status_cell(about)));
        *added = (struct page_row){added->cells, about->reason, about->log, about->log_link};
    }
    if (table.rows.count)
        page_section(page, (struct page_section){SECTION_NAMED, "Failed", .classes = "ranking failures"});
    page_table(page, &table);
}

/* `mixed` is for a group whose rows are not all rivals: each then names its metric and where it was measured. */
static void add_row(struct page *page, struct page_table *table, const struct ranking_row *row, double worst,
                    bool mixed, struct ranking_date latest)
{
    struct arena *arena = &page->arena;
    const struct ranking_case *about = &row->about;
    const char *unit = mixed && text_equal(row->unit, "count") ? row->metric : row->unit;
    struct cell rank = {row->rank > 0 ? arena_format(arena, "%ld", row->rank) : "-", .style = STYLE_FAINT};
    struct cell name = {about->name, STYLE_STRONG, .path = about->link};
    struct cell kernel = row->kernel_count > 1 ? cell_format(arena, "%s (+%zu)", row->kernel, row->kernel_count - 1)
                                               : cell_words(row->kernel);
    struct cell place = {0};
    if (mixed && row->metric)
        place = row->chip ? cell_format(arena, "%s, %s", row->backend, row->chip) : cell_words(row->backend);
    struct cell spread = cell_percent(arena, row->spread_pct);
    spread.style = STYLE_FAINT;
    bool has_bar = worst > 1 || page->format == PAGE_HTML;
    struct cell bar = cell_bar(row->rank == 1 ? STYLE_GOOD : STYLE_ACCENT, has_bar ? row->ratio / worst : (double)NAN);
    struct cell limiter = {wording_limiter_short(arena, &row->limiter),
                           .second = row->limiter.unit ? row->limiter.verdict : NULL};
    struct page_row *added =
        page_row(page, table,
                 CELLS(rank, name, kernel, place, coverage_cell(arena, row->coverage),
                       cell_quantity(arena, row->total, unit, row->metric), spread, cell_ratio(arena, row->ratio), bar,
                       limiter, date_cell(arena, about->date, latest), status_cell(about)));
    added->note = about->failed && page->format == PAGE_HTML ? NULL : about->reason;
}

static void show_group(struct page *page, const struct ranking_row *first, const struct ranking_row *end,
                       struct ranking_date latest)
{
    bool mixed = false;
    for (const struct ranking_row *row = first; row < end; row++)
        mixed |= row->metric && !ranking_are_rivals(row, first);
    const char *title = mixed || !first->metric ? "Total" : wording_metric_title(&page->arena, first->metric);
    struct page_table table = {.columns = {
                                   {COLUMN("#", NUMBER), .spare = 1, .classes = "rank"},
                                   {COLUMN("Case", NAME)},
                                   {COLUMN("Kernel", NAME), .spare = 6, .under_name = true},
                                   {COLUMN("Measured on", WORDS), .spare = 7},
                                   {COLUMN("Launches", NUMBER), .spare = 2, .classes = "launches"},
                                   {COLUMN(title, NUMBER), .classes = "total"},
                                   {COLUMN("Spread", NUMBER), .spare = 3},
                                   {COLUMN("To best", NUMBER), .spare = 2, .classes = "ratio"},
                                   {COLUMN("", BAR), .spare = 5},
                                   {COLUMN("Limited by", WORDS), .spare = 4},
                                   {COLUMN("Date", WORDS), .html_only = true, .classes = "date"},
                                   {COLUMN("Status", WORDS), .classes = "status"},
                               }};
    for (const struct ranking_row *row = first; row < end; row++)
        if (page->format != PAGE_HTML || !row->about.failed || row->metric)
            add_row(page, &table, row, worst_ratio(first, end, row), mixed, latest);
    if (!table.rows.count)
        return;
    page_section(page, (struct page_section){SECTION_NAMED, first->about.group, .classes = "ranking"});
    page_table(page, &table);
}

static void show_title(struct page *page, const struct ranking *ranking)
{
    size_t failed_count = 0;
    VECTOR_EACH (row, &ranking->rows)
        failed_count += row->about.failed;
    struct figure cases = figure_count((double)ranking->rows.count, "case", "cases");
    struct cell failed = {failed_count ? arena_format(&page->arena, "%zu failed", failed_count) : NULL,
                          .style = STYLE_BAD};
    page_section(page, (struct page_section){SECTION_TITLE, "Profiles", .tags = CELLS(cell_words(cases.text), failed)});
}

static void show_caveats(struct page *page, const struct ranking *ranking)
{
    for (const struct backend *const *backend = backends; *backend; backend++) {
        bool is_used = false;
        VECTOR_EACH (row, &ranking->rows)
            is_used |= row->rank > 0 && text_equal(row->backend, (*backend)->name);
        if (is_used && (*backend)->ranking_caveat)
            page_say(page, LINE_FOOTER, STYLE_FAINT, "%s", (*backend)->ranking_caveat);
    }
}

void view_ranking(struct page *page, const struct ranking *ranking)
{
    struct ranking_date latest = latest_date(ranking);
    /* Elsewhere it follows other output. */
    if (page->format == PAGE_HTML) {
        show_title(page, ranking);
        show_failures(page, ranking, latest);
    }
    const struct ranking_row *rows = ranking->rows.items;
    for (size_t first = 0, end = 0; first < ranking->rows.count; first = end) {
        while (end < ranking->rows.count && text_equal(rows[end].about.group, rows[first].about.group))
            end++;
        show_group(page, rows + first, rows + end, latest);
    }
    page_end_section(page);
    page_say(
        page, LINE_ASIDE, STYLE_FAINT,
        "Lower is better. Each case shows the total of its measured launches, and the kernel that costs it most. Cases "
        "are ranked only within a group, on one back end and chip. The spread is the range of the repeats, as a share "
        "of the median. Each row is as its case last ended, and is dated by its measurement.");
    show_caveats(page, ranking);
}
