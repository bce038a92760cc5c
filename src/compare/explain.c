/* Why a kernel's main metric moved, in a few sentences. They claim only what the figures show. */
#include "compare/steps.h"

#include "base/figure.h"
#include "base/text.h"

#include <math.h>

/* A cause is named only if it moved the same way, by at least this part of the change. */
static const double NOTABLE_PART = 0.1;
static const double NOTABLE_IMBALANCE_POINTS = 10;

static void say(struct comparison *comparison, struct kernel_change *kernel, const char *sentence)
{
    *ARENA_PUSH(&comparison->arena, &kernel->explanation) = sentence;
}

static void explain_by_pipes(struct comparison *comparison, struct kernel_change *kernel, double change)
{
    size_t named = 0;
    bool known = false;
    VECTOR_EACH (pipe, &kernel->pipes) {
        const struct busy_change *busy = &pipe->busy;
        known |= !isnan(busy->base_us);
        if (named == 2 || !((busy->current_us - busy->base_us) / change >= NOTABLE_PART))
            continue;
        AUTO_FREE char *unit = metric_pipe_name(pipe->name);
        const char *about = busy->estimated ? "about " : "";
        say(comparison, kernel,
            arena_format(&comparison->arena, "The %s unit moved %s: its busy time went from %s%s (%s) to %s%s (%s).",
                         unit, named++ ? "next" : "most", about, figure_rounded(busy->base_us, "us").text,
                         figure_rounded(pipe->base.median, "%").text, about,
                         figure_rounded(busy->current_us, "us").text, figure_rounded(pipe->current.median, "%").text));
    }
    if (known && !named)
        say(comparison, kernel, "No unit's busy time moved with it: look at waiting, overlap and balance.");
}

static void explain_by_balance(struct comparison *comparison, struct kernel_change *kernel, double change)
{
    VECTOR_EACH (metric, &kernel->metrics)
        if (text_equal(metric->name, "core_imbalance_pct") &&
            (metric->current.median - metric->base.median) * copysign(1, change) >= NOTABLE_IMBALANCE_POINTS)
            say(comparison, kernel,
                arena_format(&comparison->arena,
                             "The cores share the work %s evenly: the imbalance went from %s to %s.",
                             change > 0 ? "less" : "more", figure_rounded(metric->base.median, "%").text,
                             figure_rounded(metric->current.median, "%").text));
}

static const struct cost_change *first_along(const cost_change_list *moves, double change)
{
    VECTOR_EACH (move, moves)
        if (cost_change_size(move) * change > 0 &&
            fabs(cost_change_size(move)) >= NOTABLE_PART * fabs(cost_change_size(moves->items)))
            return move;
    return NULL;
}

static void explain_by_cost(struct comparison *comparison, struct kernel_change *kernel, const cost_change_list *moves,
                            const char *unit, double change)
{
    const struct cost_change *move = first_along(moves, change);
    if (!move)
        return;
    struct arena *arena = &comparison->arena;
    const char *place = move->name ? move->name : arena_format(arena, "%s:%ld", move->file, move->line);
    say(comparison, kernel,
        arena_format(arena, "The %s that %s most is %s%s: %s%s%s.", move->name ? "function" : "line",
                     change > 0 ? "grew" : "shrank", place, move->only_in_base ? " of the baseline" : "",
                     isnan(move->base) || isnan(move->current) ? "by at least " : "by ",
                     figure_rounded(fabs(cost_change_size(move)), unit).text,
                     kernel->base->itemised_count > 1 || kernel->current->itemised_count > 1 ? " a launch" : ""));
}

static void name_costliest_line(struct comparison *comparison, struct kernel_change *kernel)
{
    if (kernel->base->lines.count || !kernel->current->lines.count)
        return;
    const struct line_cost *line = &kernel->current->lines.items[0];
    say(comparison, kernel,
        arena_format(&comparison->arena, "The baseline has no lines to compare; the costliest now is %s:%ld.",
                     line->file, line->line));
}

static void explain_shape(struct comparison *comparison, struct kernel_change *kernel)
{
    struct arena *arena = &comparison->arena;
    const struct kernel *base = kernel->base;
    const struct kernel *current = kernel->current;
    /* One symbol is one kernel, however the release that wrote the baseline spelt its name. */
    bool same_symbol = base->symbol && text_equal(base->symbol, current->symbol);
    if (!same_symbol && !text_equal(base->name, current->name))
        say(comparison, kernel, arena_format(arena, "In the baseline it is called %s.", base->name));
    if (base->grid && current->grid && !text_equal(base->grid, current->grid))
        say(comparison, kernel, arena_format(arena, "Its grid went from %s to %s.", base->grid, current->grid));
    else if (base->block_dim >= 0 && current->block_dim >= 0 && base->block_dim != current->block_dim)
        say(comparison, kernel,
            arena_format(arena, "Its block_dim went from %ld to %ld.", base->block_dim, current->block_dim));
    if (base->launch_count && current->launch_count && base->launch_count != current->launch_count)
        say(comparison, kernel,
            arena_format(arena, "Its launches went from %ld to %ld; the figures are for one launch.",
                         base->launch_count, current->launch_count));
}

static void explain_by_shape(struct comparison *comparison, struct kernel_change *kernel)
{
    const struct group_change *most = NULL;
    VECTOR_EACH (group, &kernel->groups)
        if (fabs(group->main.change_pct) > (most ? fabs(most->main.change_pct) : 0))
            most = group;
    if (most && most->shape)
        say(comparison, kernel,
            arena_format(&comparison->arena, "The launches that moved most are those of %s: by %s.", most->shape,
                         figure_change(most->main.change_pct).text));
}

/* Whether the same number of launches moved in their sum, and hardly in their median. */
static bool only_some_moved(const struct kernel_change *kernel)
{
    return kernel->base->launch_count == kernel->current->launch_count &&
           fabs(kernel->main.change_pct) < NOTABLE_PART * fabs(kernel->total.change_pct);
}

/* The median's own small move, and the lines of other launches, would point at the wrong place. */
static void explain_some_launches(struct comparison *comparison, struct kernel_change *kernel)
{
    const struct kernel *current = kernel->current;
    say(comparison, kernel,
        arena_format(&comparison->arena, "Only some of its %ld launches moved: their sum by %s.", current->launch_count,
                     figure_change(kernel->total.change_pct).text));
    if (current->itemised_count >= current->launch_count && kernel->base->itemised_count >= current->launch_count) {
        explain_by_cost(comparison, kernel, &kernel->lines, comparison->current->line_cost_unit,
                        kernel->total.change_pct);
    } else if (kernel->lines.count || kernel->functions.count) {
        kernel->lines.count = kernel->functions.count = 0;
        say(comparison, kernel, "Its lines cover only its first launches, so they cannot say where.");
    }
}

void comparison_explain(struct comparison *comparison, struct kernel_change *kernel)
{
    const struct metric_change *whole = &kernel->main;
    double change = difference_of(whole->base.median, whole->current.median);
    bool overlaps = whole->base_repeats > 1 && whole->current_repeats > 1 &&
                    whole->current.median >= whole->base.minimum && whole->current.median <= whole->base.maximum &&
                    whole->base.median >= whole->current.minimum && whole->base.median <= whole->current.maximum;
    explain_by_shape(comparison, kernel);
    if (only_some_moved(kernel) && (comparison->current->exact || kernel->groups.count)) {
        explain_some_launches(comparison, kernel);
    } else if (change != 0 && overlaps) {
        say(comparison, kernel, "Each median lies within the other side's repeats, so this may be noise.");
    } else if (change != 0 && !isnan(change)) {
        explain_by_pipes(comparison, kernel, change);
        explain_by_balance(comparison, kernel, change);
        explain_by_cost(comparison, kernel, &kernel->lines, comparison->current->line_cost_unit, change);
        name_costliest_line(comparison, kernel);
        explain_by_cost(comparison, kernel, &kernel->functions,
                        text_equal(whole->unit, "count") ? whole->name : whole->unit, change);
    }
    explain_shape(comparison, kernel);
    comparison_close_loop(comparison, kernel, !overlaps);
}
