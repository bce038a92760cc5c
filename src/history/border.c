#include "history/border.h"

#include <math.h>

/* Exact counts still move a little with the length of a path, and times with the layout of the code. */
static const double LEAST_EXACT_CHANGE = 0.001;
static const double LEAST_TIMED_CHANGE = 0.02;

static double total_of(const struct profile *profile)
{
    return metric_spread(profile_total(profile)).median;
}

/* Of one repeat, as a share of the total. The median deviation is not misled by a stray repeat. */
static double scatter_of(const struct profile *profile)
{
    const double deviation_to_sigma = 1.4826;
    const struct metric *total = profile_total(profile);
    double median = total_of(profile);
    if (!total || !(median > 0))
        return 0;
    AUTO_FREE double *deviations = xcalloc(total->samples.count, sizeof(*deviations));
    for (size_t i = 0; i < total->samples.count; i++)
        deviations[i] = fabs(total->samples.items[i] - median);
    return deviation_to_sigma * spread_of(deviations, total->samples.count).median / median;
}

/* Of its median, as a share of it. A few repeats may agree by chance, so the ends' scatter counts too. */
static double error_of(const struct border *border, const struct profile *profile)
{
    const struct metric *total = profile_total(profile);
    double scatter = fmax(scatter_of(profile), (scatter_of(border->good) + scatter_of(border->bad)) / 2);
    return total ? 1.2533 * scatter / sqrt((double)total->samples.count) : 0;
}

static double sureness_of(double value, double limit, double error)
{
    return error > 0 && value > 0 ? fabs(value - limit) / value / error : (double)INFINITY;
}

static double limit_of(const struct limit_check *check)
{
    const struct rule *rule = check->rule;
    double sign = rule->kind == RULE_RISE ? 1 : -1;
    return rule_is_relative(rule) ? check->change.base.median * (1 + sign * rule->bound / 100) : rule->bound;
}

static struct border_reading read_by_rules(const struct border *border, const struct profile *profile,
                                           struct error *why)
{
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, border->good, profile, border->rules);
    double within = INFINITY;
    double past = -1;
    VECTOR_EACH (check, &comparison.checks) {
        /* A percentage is of the good end, which is no surer than its own repeats. */
        double error =
            hypot(error_of(border, profile), rule_is_relative(check->rule) ? error_of(border, border->good) : 0);
        double sureness = sureness_of(check->change.current.median, limit_of(check), error);
        if (check->outcome == OUTCOME_PASSED)
            within = fmin(within, sureness);
        else if (check->outcome != OUTCOME_UNJUDGED)
            past = fmax(past, sureness);
    }
    if (past >= 0)
        return (struct border_reading){BORDER_PAST, past};
    if (comparison.verdict != OUTCOME_UNJUDGED)
        return (struct border_reading){BORDER_WITHIN, within};
    if (why)
        comparison_gate(&comparison, why);
    return (struct border_reading){BORDER_UNJUDGED, INFINITY};
}

struct border_reading border_read(const struct border *border, const struct profile *profile, struct error *why)
{
    if (border->rules->count)
        return read_by_rules(border, profile, why);
    double limit = (total_of(border->good) + total_of(border->bad)) / 2;
    bool is_past = (total_of(profile) > limit) == (total_of(border->bad) > limit);
    return (struct border_reading){is_past ? BORDER_PAST : BORDER_WITHIN,
                                   sureness_of(total_of(profile), limit, error_of(border, profile))};
}

double border_sureness_of_ends(const struct border *border)
{
    if (border->rules->count) {
        struct border_reading reading = read_by_rules(border, border->bad, NULL);
        return reading.side == BORDER_PAST ? reading.sureness : 0;
    }
    double good = total_of(border->good);
    double bad = total_of(border->bad);
    double least = border->good->exact && border->bad->exact ? LEAST_EXACT_CHANGE : LEAST_TIMED_CHANGE;
    if (!(fabs(bad - good) > least * good))
        return 0;
    return sureness_of(bad, good, hypot(error_of(border, border->good), error_of(border, border->bad)));
}
