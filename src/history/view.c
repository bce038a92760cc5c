#include "history/view.h"

#include "base/figure.h"
#include "base/text.h"
#include "history/conditions.h"

#include <math.h>
#include <string.h>

enum { BAR_LIMIT = 40, BAR_LEVELS = 8, SEGMENTS_SHOWN = 4, STEPS_SHOWN = 8 };
/* The bars span at least this share of the highest value, so that a flat line looks flat. */
static const double LEAST_SPAN = 0.2;

const char *view_commit_name(struct page *page, const char *hash, const char *subject)
{
    return arena_format(&page->arena, "%.10s %s", hash, subject);
}

const char *view_unit(const struct history_point *point)
{
    static const char prefix[] = "total_";
    return figure_unit(point->unit, point->metric + (text_starts_with(point->metric, prefix) ? strlen(prefix) : 0));
}

size_t view_step_commits(const struct commit_timeline *timeline, const struct timeline_step *step,
                         const struct commit **out, size_t room)
{
    size_t count = 0;
    const struct commit *last = step->last_before->commit;
    for (const struct commit *at = step->first_after->commit; last && at && at > last; count++) {
        if (count < room)
            out[count] = at;
        at = at->parents.count ? commit_list_find(&timeline->commits, at->parents.items[0]) : NULL;
    }
    return count;
}

/* Uncommitted work is drawn only while it is the newest. */
static bool is_drawn(const struct case_timeline *line, const struct timeline_point *point)
{
    return timeline_point_is_on_line(point) || point == &line->points.items[line->points.count - 1];
}

static void add_bars(struct strbuf *out, const struct case_timeline *line, size_t segment, size_t room, bool unicode)
{
    static const char *const blocks[][BAR_LEVELS] = {{"_", ".", ",", "-", "=", "+", "*", "#"},
                                                     {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    size_t count = 0;
    VECTOR_EACH (point, &line->points)
        count += point->segment == segment && is_drawn(line, point);
    size_t bar_count = count < room ? count : room;
    double means[BAR_LIMIT] = {0};
    double sizes[BAR_LIMIT] = {0};
    size_t index = 0;
    VECTOR_EACH (point, &line->points) {
        if (point->segment != segment || !is_drawn(line, point) || !count)
            continue;
        size_t bar = index++ * bar_count / count;
        means[bar] += (point->point->spread.median - means[bar]) / ++sizes[bar];
    }
    struct spread range = spread_of(means, bar_count);
    double span = fmax(range.maximum - range.minimum, LEAST_SPAN * range.maximum);
    for (size_t bar = 0; bar < bar_count; bar++)
        strbuf_add(out, blocks[unicode][span > 0 ? lround((means[bar] - range.minimum) / span * (BAR_LEVELS - 1)) : 0]);
}

static const char *draw_bars(struct page *page, const struct case_timeline *line)
{
    size_t shown = line->segments.count < SEGMENTS_SHOWN ? line->segments.count : SEGMENTS_SHOWN;
    AUTO_STRBUF bars = {0};
    for (size_t segment = line->segments.count - shown; segment < line->segments.count; segment++) {
        strbuf_add(&bars, bars.length ? " | " : "");
        add_bars(&bars, line, segment, BAR_LIMIT / shown, page->unicode);
    }
    return arena_copy(&page->arena, strbuf_text(&bars));
}

static void show_bars(struct page *page, const struct case_timeline *line)
{
    const struct timeline_point *last = &line->points.items[line->points.count - 1];
    const struct history_point *first = line->segments.items[last->segment].first;
    const struct history_point *latest = last->point;
    AUTO_STRBUF words = {0};
    strbuf_add(&words, figure_rounded(latest->spread.median, view_unit(latest)).text);
    strbuf_add(&words, latest->origin->uncommitted ? " (uncommitted)" : "");
    if (first != latest && first->spread.median > 0)
        strbuf_format(&words, ", %s since %.10s",
                      figure_change(100 * (latest->spread.median / first->spread.median - 1)).text,
                      first->origin->commit);
    page_say(page, LINE_SENTENCE, STYLE_STRONG, "%s  %s  %s, %s", line->name, draw_bars(page, line), words.data,
             figure_count((double)line->points.count, "result", "results").text);
}

static void show_step(struct page *page, const struct commit_timeline *timeline, const struct timeline_step *step)
{
    const struct history_origin *origin = step->first_after->point->origin;
    size_t count = view_step_commits(timeline, step, NULL, 0);
    const char *range = count > 1 ? arena_format(&page->arena, "in the %zu commits after %.10s, up to", count,
                                                 step->last_before->point->origin->commit)
                        : count   ? "at"
                                  : "by";
    page_item(page, step->change_pct > 0 ? STYLE_BAD : STYLE_GOOD, step->change_pct > 0 ? "slower" : "faster",
              "%s %s %s", figure_change(step->change_pct).text, range,
              view_commit_name(page, origin->commit, origin->subject));
}

static void show_case(struct page *page, const struct commit_timeline *timeline, const struct case_timeline *line)
{
    show_bars(page, line);
    size_t first = line->steps.count > STEPS_SHOWN ? line->steps.count - STEPS_SHOWN : 0;
    if (first)
        page_item(page, STYLE_FAINT, "earlier", "%s, which --format json lists",
                  figure_count((double)first, "step", "steps").text);
    for (size_t i = first; i < line->steps.count; i++)
        show_step(page, timeline, &line->steps.items[i]);
    const struct timeline_segment *segments = line->segments.items;
    for (size_t i = line->segments.count > SEGMENTS_SHOWN ? line->segments.count - SEGMENTS_SHOWN : 1;
         i < line->segments.count; i++) {
        AUTO_FREE char *change =
            conditions_describe_change(segments[i - 1].first->conditions, segments[i].first->conditions);
        page_item(page, STYLE_FAINT, "segment", "from %.10s: %s", segments[i].first->origin->commit, change);
    }
}

void view_history(struct page *page, const struct commit_timeline *timeline)
{
    VECTOR_EACH (line, &timeline->cases)
        show_case(page, timeline, line);
    if (timeline->elsewhere_count)
        page_say(page, LINE_FOOTER, STYLE_FAINT, "Not shown: %s of commits that this branch does not contain.",
                 figure_count((double)timeline->elsewhere_count, "result", "results").text);
}
