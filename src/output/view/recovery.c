#include "output/view/recovery.h"

#include "base/figure.h"
#include "base/text.h"

#include <math.h>

enum { FUNCTION_PARTS = 3 };

/* Smaller parts would not be seen. */
static const double LEAST_SHARE = 0.005;

struct cost_split {
    struct arena *arena;
    double whole;
    VECTOR(struct cell) parts;
};

static void add_part(struct cost_split *split, const char *name, double cost)
{
    if (cost >= LEAST_SHARE * split->whole)
        *ARENA_PUSH(split->arena, &split->parts) = (struct cell){name, .value = cost / split->whole};
}

static double median_of(const struct kernel *kernel, const char *name)
{
    return metric_spread(metric_find(&kernel->metrics, name)).median;
}

/* Pipes work side by side, so only the busiest has a part. The parts are those of the mean core. */
static void split_by_core_time(struct cost_split *split, const struct kernel *kernel)
{
    double slowest_us = median_of(kernel, "core_time_max_us");
    double mean_us = median_of(kernel, "core_time_mean_us");
    if (!(mean_us <= slowest_us && slowest_us <= split->whole * (1 + LEAST_SHARE)))
        return;
    const char *busiest = NULL;
    double busy_us = 0;
    VECTOR_EACH (metric, &kernel->metrics) {
        AUTO_FREE char *pipe = metric_pipe_name(metric->name);
        double time_us = pipe ? median_of(kernel, arena_format(split->arena, "pipe_%s_us", pipe)) : 0;
        if (time_us > busy_us) {
            busiest = arena_format(split->arena, "%s busy", pipe);
            busy_us = time_us;
        }
    }
    add_part(split, busiest, fmin(busy_us, mean_us));
    add_part(split, busiest ? "other pipes, or stalled" : "running", mean_us - busy_us);
    add_part(split, "waiting for the slowest core", slowest_us - mean_us);
    add_part(split, "starting and ending", split->whole - slowest_us);
}

static void split_by_function(struct cost_split *split, const struct kernel *kernel)
{
    split->whole = kernel->omitted_function_cost;
    VECTOR_EACH (function, &kernel->functions)
        split->whole += function->cost;
    double rest = split->whole;
    for (size_t i = 0; i < kernel->functions.count && i < FUNCTION_PARTS && split->whole > 0; i++) {
        add_part(split, kernel->functions.items[i].name, kernel->functions.items[i].cost);
        rest -= kernel->functions.items[i].cost;
    }
    if (split->parts.count)
        add_part(split, "other functions", rest);
}

/* One with no gain has only a share, which need not be of the main metric: a cache miss costs no instruction. */
static void add_finding(struct page *page, struct page_table *table, const struct diagnosis *diagnosis, size_t index,
                        const char *unit)
{
    struct arena *arena = &page->arena;
    const struct finding *finding = &diagnosis->findings.items[index];
    bool is_known = finding->gain >= 1;
    double share = is_known ? 1 - 1 / finding->gain : finding->share;
    if (!(share * diagnosis->cost > 0))
        return;
    share = fmin(share, 1);
    struct cell amount = is_known
                             ? cell_format(arena, "saves up to %s", figure_rounded(share * diagnosis->cost, unit).text)
                             : cell_format(arena, "concerns %.0f%%", 100 * share);
    page_row(page, table,
             CELLS(cell_format(arena, "%zu. %s", index + 1, finding->title), amount, cell_bar_cut(share, !is_known)));
}

void view_recovery(struct page *page, const struct profile *profile, const struct kernel *kernel, size_t limit)
{
    const struct diagnosis *diagnosis = &kernel->diagnosis;
    const struct metric *metric = metric_find(&kernel->metrics, profile->main_metric);
    if (page->format != PAGE_HTML || !metric || !profile_is_sound(profile))
        return;
    struct arena *arena = &page->arena;
    struct cost_split split = {.arena = arena, .whole = metric_spread(metric).median};
    /* The medians of launches that differ are no one launch's, and the findings are then of one. */
    if (kernel->functions.count > 1)
        split_by_function(&split, kernel);
    else if (!diagnosis->basis && split.whole > 0)
        split_by_core_time(&split, kernel);

    const char *unit = text_equal(metric->unit, "us") ? "µs" : figure_unit(metric->unit, metric->name);
    struct page_table table = {.columns = {{COLUMN("Change", WORDS)}, {COLUMN("Recovers", NUMBER)}, {COLUMN("", BAR)}}};
    for (size_t i = 0; i < diagnosis->findings.count && i < limit; i++)
        add_finding(page, &table, diagnosis, i, unit);
    bool has_findings = table.rows.count > 0;
    if (!has_findings && split.parts.count < 2)
        return;
    if (diagnosis->shortest_us < diagnosis->cost)
        page_row(page, &table,
                 CELLS(cell_words("At the chip's peaks"),
                       cell_format(arena, "takes %s", figure_rounded(diagnosis->shortest_us, "µs").text),
                       cell_bar(STYLE_ACCENT, diagnosis->shortest_us / diagnosis->cost)));
    page_card(page, "recovery", text_equal(metric->unit, "us") ? "Where the time goes" : "Where the cost goes");
    if (split.parts.count && kernel->functions.count <= 1)
        page_say(page, LINE_ASIDE, STYLE_FAINT, "On the mean core, as shares of the kernel's time:");
    page_line(page, LINE_PARTS, STYLE_PLAIN, NULL, (struct cells){split.parts.items, split.parts.count});
    page_table(page, &table);
    if (has_findings)
        page_say(page, LINE_ASIDE, STYLE_FAINT,
                 "A whole bar is the launch as it is. Solid orange is the most that one change alone could save, so "
                 "savings do not add up. Stripes mark a saving that the counters cannot size.");
}
