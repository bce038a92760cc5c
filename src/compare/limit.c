/* One rule on one pair of figures. */
#include "compare/steps.h"

#include "base/figure.h"
#include "base/text.h"
#include "compare/mann_whitney.h"

#include <math.h>

/* With fewer repeats a side, one stray value is enough to keep p above the threshold. */
enum { FEWEST_TESTED_REPEATS = 4 };
static const double SIGNIFICANCE = 0.05;
/* Two or three runs show only a small part of how far a count can wander. */
static const double WANDER_FACTOR = 10;

struct limit_check *limit_add(struct comparison *comparison, const struct rule *rule, struct check_subject subject,
                              const struct metric *base, const struct metric *current)
{
    struct limit_check *check = ARENA_PUSH(&comparison->arena, &comparison->checks);
    *check = (struct limit_check){rule, subject, OUTCOME_UNJUDGED, metric_change_of(base, current), NAN, -1, NULL};
    return check;
}

static void judge_absolute(struct comparison *comparison, struct limit_check *check)
{
    const struct rule *rule = check->rule;
    double value = check->change.current.median;
    double excess = difference_of(rule->bound, value) * (rule->kind == RULE_MAX ? 1 : -1);
    const char *relation =
        rule->kind == RULE_MAX ? (excess > 0 ? "above" : "not above") : (excess > 0 ? "below" : "not below");
    check->outcome = excess > 0 ? OUTCOME_EXCEEDED : OUTCOME_PASSED;
    check->message = arena_format(&comparison->arena, "%s is %s %s", figure_exact(value, check->change.unit).text,
                                  relation, figure_exact(rule->bound, check->change.unit).text);
}

static bool is_past_limit(const struct rule *rule, const struct metric_change *change)
{
    double moved = difference_of(change->base.median, change->current.median) * (rule->kind == RULE_RISE ? 1 : -1);
    /* The margin keeps a change of exactly the limit, such as 16 to 16.8 at 5%, from failing by a rounding error. */
    return moved > fabs(change->base.median) * rule->bound / 100 * (1 + 1e-12);
}

static const char *test_significance(struct arena *arena, struct limit_check *check, const struct metric *base,
                                     const struct metric *current)
{
    struct sample before = {base->samples.items, base->samples.count};
    struct sample after = {current->samples.items, current->samples.count};
    struct sample low = check->rule->kind == RULE_RISE ? before : after;
    struct sample high = check->rule->kind == RULE_RISE ? after : before;
    check->p_value = mann_whitney_p(low, high);
    if (check->p_value <= SIGNIFICANCE * (1 + 1e-12))
        return arena_format(arena, " and significant (p = %.2g)", check->p_value);
    check->outcome = OUTCOME_INCONCLUSIVE;
    check->repeats_needed = mann_whitney_size_needed(low, high);
    return arena_format(arena, " but not significant (p = %.2g); about %ld repeats a side would settle it",
                        check->p_value, check->repeats_needed);
}

/* How far apart a few runs of the baseline were, as a percentage, if the figure is a count of its work; else 0. */
static double count_wander_pct(const struct comparison *comparison, const struct limit_check *check)
{
    const struct spread *base = &check->change.base;
    bool is_count = text_equal(check->change.unit, "count") && rule_is_on_work(comparison, check->rule);
    return is_count && base->median > 0 ? 100 * (base->maximum - base->minimum) / base->median : 0;
}

/* How far a side's time may be off, by its own account; 0 if it does not say. */
static double stated_error_pct(const struct profile *profile, const char *kernel_name)
{
    double error = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        if (!kernel_name || profile->kernels.count == 1 || text_equal((*kernel)->name, kernel_name))
            error = fmax(error, metric_spread(metric_find(&(*kernel)->metrics, "duration_error_pct")).median);
    return error;
}

/* NULL unless the two sides' errors could put the change on the other side of the limit. A change that is within the
 * limit passes if the errors are too, or every change near the limit would need more runs. */
static const char *judge_by_error(struct comparison *comparison, struct limit_check *check)
{
    const struct rule *rule = check->rule;
    double error = hypot(stated_error_pct(comparison->base, check->subject.kernel),
                         stated_error_pct(comparison->current, check->subject.kernel));
    double excess = check->change.change_pct * (rule->kind == RULE_RISE ? 1 : -1) - rule->bound;
    if (!rule_is_on_work(comparison, rule) || !(fabs(excess) < error) ||
        (check->outcome == OUTCOME_PASSED && error <= rule->bound))
        return NULL;
    check->outcome = OUTCOME_INCONCLUSIVE;
    return arena_format(&comparison->arena,
                        ", but the change may be off by %s; measure for longer, on a quieter machine, or with 4 or "
                        "more repeats a side",
                        figure_rounded(error, "%").text);
}

/* A program that works until the clock stops it gives about the same count however slow it gets, so a count that
 * wanders by more than the limit cannot pass either. */
static const char *judge_untested(struct comparison *comparison, struct limit_check *check)
{
    const char *too_rough = judge_by_error(comparison, check);
    if (too_rough)
        return too_rough;
    double wander = count_wander_pct(comparison, check);
    double excess = fabs(check->change.change_pct) - check->rule->bound;
    bool unsettled = check->outcome == OUTCOME_EXCEEDED ? excess < WANDER_FACTOR * wander : wander > check->rule->bound;
    if (!unsettled)
        return "; with fewer than 4 repeats a side, the limit alone decides";
    check->outcome = OUTCOME_INCONCLUSIVE;
    return arena_format(&comparison->arena,
                        ", but two runs of the baseline differed by %s; give the program a fixed amount of work, or "
                        "measure 4 or more repeats a side",
                        figure_rounded(wander, "%").text);
}

static void judge_relative(struct comparison *comparison, struct limit_check *check, const struct metric *base,
                           const struct metric *current)
{
    const struct metric_change *change = &check->change;
    bool past = is_past_limit(check->rule, change);
    check->outcome = past ? OUTCOME_EXCEEDED : OUTCOME_PASSED;
    const char *basis = "";
    if (metric_is_exact(comparison->base, base->name) && metric_is_exact(comparison->current, base->name))
        basis = "; the counts are exact";
    else if (change->base_repeats < FEWEST_TESTED_REPEATS || change->current_repeats < FEWEST_TESTED_REPEATS)
        basis = judge_untested(comparison, check);
    else if (past)
        basis = test_significance(&comparison->arena, check, base, current);
    check->message = arena_format(&comparison->arena, "%s to %s (%s) is %s the limit%s",
                                  figure_exact(change->base.median, NULL).text,
                                  figure_exact(change->current.median, change->unit).text,
                                  isnan(change->change_pct) ? "from zero" : figure_change(change->change_pct).text,
                                  past ? "past" : "within", basis);
}

void limit_judge(struct comparison *comparison, const struct rule *rule, struct check_subject subject,
                 const struct metric *base, const struct metric *current)
{
    if (!base && !current)
        return;
    struct limit_check *check = limit_add(comparison, rule, subject, base, current);
    if (!current)
        check->message = "the baseline has this metric, but the new result does not";
    else if (comparison->current->doubts.count)
        check->message =
            arena_format(&comparison->arena, "the new result is in doubt: %s", comparison->current->doubts.items[0]);
    else if (!rule_is_relative(rule))
        judge_absolute(comparison, check);
    else if (!base)
        check->message = "the baseline does not have this metric; measure or accept it again";
    else if (comparison->base->doubts.count)
        check->message =
            arena_format(&comparison->arena, "the baseline is in doubt: %s", comparison->base->doubts.items[0]);
    else if (base->unit && current->unit && !text_equal(base->unit, current->unit))
        check->message = arena_format(&comparison->arena, "the baseline is in %s, but the new result in %s", base->unit,
                                      current->unit);
    else
        judge_relative(comparison, check, base, current);
}
