#include "history/page.h"

#include "base/figure.h"
#include "base/tree.h"
#include "compare/compare.h"
#include "history/chart.h"
#include "history/conditions.h"
#include "history/view.h"
#include "output/html/frame.h"

#include <math.h>

enum { SEGMENTS_SHOWN = 6, STEPS_EXPLAINED = 12, COMMITS_LISTED = 10, KERNELS_EXPLAINED = 3, ROWS_SHOWN = 5 };

static void show_commits(struct page *page, const struct commit_timeline *timeline, const struct timeline_step *step)
{
    const struct commit *commits[COMMITS_LISTED];
    const struct history_origin *after = step->first_after->point->origin;
    const char *before = step->last_before->point->origin->commit;
    size_t count = view_step_commits(timeline, step, commits, COMMITS_LISTED);
    for (size_t i = 0; i < (count ? count : 1) && i < COMMITS_LISTED; i++) {
        struct cell hash = {arena_format(&page->arena, "%.10s", count ? commits[i]->hash : after->commit),
                            .kind = CELL_CODE};
        page_line(page, LINE_ITEM, STYLE_PLAIN, NULL,
                  CELLS(hash, {count ? commits[i]->subject : after->subject, .glue = " "}));
    }
    page_cut_note(page, COMMITS_LISTED, count, "commits, the newest first");
    if (count != 1)
        page_say(page, LINE_SENTENCE, STYLE_FAINT,
                 "To find the one commit: msopprof-collect bisect BUILD --case %s --good %.10s --bad %.10s",
                 step->first_after->point->name, before, after->commit);
}

static void add_row(struct page *page, struct page_table *table, struct cell name, double base, double current,
                    const char *unit)
{
    struct arena *arena = &page->arena;
    page_row(page, table,
             CELLS(name, cell_bar_pair(base, current, fmax(base, current)), cell_quantity(arena, base, unit, NULL),
                   cell_quantity(arena, current, unit, NULL),
                   cell_change(arena, current - base, unit && *unit == '%' ? "points" : NULL,
                               unit && *unit == '%' ? BETTER_NEITHER : BETTER_LOWER)));
}

static struct page_table table_of(const char *heading, const char *unit)
{
    return (struct page_table){.columns = {{COLUMN(heading, NAME), .unit = unit},
                                           {COLUMN("", BAR), .html_only = true},
                                           {COLUMN("Before", NUMBER)},
                                           {COLUMN("After", NUMBER)},
                                           {COLUMN("Change", NUMBER)}},
                               .classes = "pairs"};
}

static void show_kernel(struct page *page, const struct comparison *comparison, const struct kernel_change *kernel)
{
    struct arena *arena = &page->arena;
    const struct metric_change *whole = &kernel->main;
    page_line(page, LINE_SENTENCE, STYLE_PLAIN, NULL,
              CELLS({kernel->name, .kind = CELL_CODE}, {": ", .kind = CELL_WORDS},
                    cell_shift(arena, whole->base.median, whole->current.median, whole->change_pct, whole->unit,
                               whole->name)));
    struct page_table pipes = table_of("Pipe", NULL);
    for (size_t i = 0; i < kernel->pipes.count && i < ROWS_SHOWN; i++) {
        const struct metric_change *pipe = &kernel->pipes.items[i];
        AUTO_FREE char *unit = metric_pipe_name(pipe->name);
        add_row(page, &pipes, cell_format(arena, "%s", unit), pipe->base.median, pipe->current.median, pipe->unit);
    }
    page_table(page, &pipes);
    struct page_table lines = table_of("Line", comparison->current->line_cost_unit);
    for (size_t i = 0; i < kernel->lines.count && i < ROWS_SHOWN; i++) {
        const struct cost_change *line = &kernel->lines.items[i];
        add_row(page, &lines,
                cell_format(arena, "%s:%ld%s", line->file, line->line, line->only_in_base ? " (before)" : ""),
                line->base, line->current, NULL);
    }
    page_table(page, &lines);
}

static void show_moves(struct page *page, const struct commit_timeline *timeline, const struct timeline_step *step)
{
    AUTO_PROFILE before = NULL;
    AUTO_PROFILE after = NULL;
    struct error why = {0};
    const char *folder = timeline->history->folder;
    if (!history_open_summary(folder, step->last_before->point, &before, &why) ||
        !history_open_summary(folder, step->first_after->point, &after, &why)) {
        page_say(page, LINE_GAP, STYLE_PLAIN, "What moved is not known: a summary is missing or damaged.");
        return;
    }
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, before, after, NULL);
    VECTOR_EACH (difference, &comparison.differences)
        page_item(page, STYLE_WARNING, NULL, "%s: was %s, is %s", difference->name,
                  difference->base ? difference->base : "not recorded",
                  difference->current ? difference->current : "not recorded");
    VECTOR_EACH (sentence, &comparison.total_explanation)
        if (comparison.kernels.count > 1)
            page_item(page, STYLE_PLAIN, NULL, "%s", *sentence);
    for (size_t i = 0; i < comparison.matched_count && i < KERNELS_EXPLAINED; i++)
        if (comparison.kernels.items[i].main.weight > 0)
            show_kernel(page, &comparison, &comparison.kernels.items[i]);
}

static void show_segment(struct page *page, const struct case_timeline *line, size_t index, const char *anchor,
                         size_t first_explained)
{
    const struct history_point *first = line->segments.items[index].first;
    page_card(page, "wide", arena_format(&page->arena, "All measured launches, in %s", view_unit(first)));
    if (index) {
        AUTO_FREE char *change =
            conditions_describe_change(line->segments.items[index - 1].first->conditions, first->conditions);
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "A new segment, which is not compared with the one before: %s.",
                 change);
    }
    chart_add(&page->body, line, index, anchor, first_explained);
}

static void show_case(struct page *page, const struct commit_timeline *timeline, const struct case_timeline *line)
{
    struct arena *arena = &page->arena;
    const char *anchor = arena_format(arena, "case%td", line - timeline->cases.items);
    const struct history_point *latest = line->points.items[line->points.count - 1].point;
    struct cell value = cell_format(arena, "%s", figure_rounded(latest->spread.median, view_unit(latest)).text);
    struct cell steps = cell_format(arena, "%s", figure_count((double)line->steps.count, "step", "steps").text);
    page_section(page, (struct page_section){SECTION_DECK, line->name, CELLS(value, steps), "kernel", anchor});
    size_t first_explained = line->steps.count > STEPS_EXPLAINED ? line->steps.count - STEPS_EXPLAINED : 0;
    size_t count = line->segments.count;
    for (size_t i = count > SEGMENTS_SHOWN ? count - SEGMENTS_SHOWN : 0; i < count; i++)
        show_segment(page, line, i, anchor, first_explained);
    for (size_t i = line->steps.count; i-- > first_explained;) {
        const struct timeline_step *step = &line->steps.items[i];
        const char *title = arena_format(arena, "%s by %.10s", figure_change(step->change_pct).text,
                                         step->first_after->point->origin->commit);
        page_section(page, (struct page_section){SECTION_CARD, title, .classes = "wide",
                                                 .id = arena_format(arena, "%s-%zu", anchor, i)});
        show_commits(page, timeline, step);
        show_moves(page, timeline, step);
    }
    page_cut_note(page, STEPS_EXPLAINED, line->steps.count, "steps, the newest first");
}

bool history_page_write(const char *path, const struct commit_timeline *timeline, struct error *err)
{
    AUTO_PAGE page = page_open(NULL, PAGE_HTML);
    struct figure cases = figure_count((double)timeline->cases.count, "case", "cases");
    strbuf_add(&page.body, "<main class=\"stack\">\n");
    page_section(&page, (struct page_section){SECTION_TITLE, "History", .tags = CELLS(cell_words(cases.text))});
    VECTOR_EACH (line, &timeline->cases)
        show_case(&page, timeline, line);
    page_end_section(&page);
    page_say(&page, LINE_ASIDE, STYLE_FAINT,
             "Lower is better, and commits run in git's order. A band spans the repeats. A hollow point is uncommitted "
             "work or a commit of a merged branch, and makes no step. Point at one to see its commit.");
    strbuf_add(&page.body, "</main>\n");
    return tree_create_parent(path, err) && frame_write(path, "History", &page, false, err);
}

bool history_page_refresh(const char *path, const char *folder, const struct repository *repository, struct error *err)
{
    AUTO_HISTORY history = {0};
    AUTO_TIMELINE timeline = {0};
    history_read(folder, NULL, &history);
    return timeline_make(&history, repository, &timeline, err) && history_page_write(path, &timeline, err);
}
