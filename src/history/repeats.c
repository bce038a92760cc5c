#include "history/repeats.h"

/* Each look at the figures is one more chance of a false alarm, so one before the last must be far surer. */
static const double EARLY_SIGNIFICANCE = 0.001;

static bool is_sure(const struct comparison *comparison, const struct limit_check *check, long count)
{
    if (!rule_is_relative(check->rule))
        return true;
    /* One run cannot show that a count repeats. */
    if (metric_is_exact(comparison->base, check->rule->metric) &&
        metric_is_exact(comparison->current, check->rule->metric))
        return count > 1;
    return check->p_value <= EARLY_SIGNIFICANCE;
}

long repeats_wanted(const struct comparison *comparison, long count)
{
    bool is_open = false;
    bool is_noisy = false;
    VECTOR_EACH (check, &comparison->checks) {
        if (check->outcome == OUTCOME_EXCEEDED && is_sure(comparison, check, count))
            return count;
        is_open |= check->outcome == OUTCOME_EXCEEDED || check->outcome == OUTCOME_INCONCLUSIVE;
        is_noisy |= rule_is_relative(check->rule) && check->outcome != OUTCOME_UNJUDGED &&
                    !(metric_is_exact(comparison->base, check->rule->metric) &&
                      metric_is_exact(comparison->current, check->rule->metric));
    }
    if (is_noisy && count < REPEATS_FEWEST)
        return REPEATS_FEWEST;
    if (!is_open || count >= REPEATS_CAP)
        return count;
    long wanted = count + (is_noisy ? REPEATS_ADDED : 1);
    return wanted < REPEATS_CAP ? wanted : REPEATS_CAP;
}
