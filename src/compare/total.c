/* The case's total: every measured launch of every kernel, new and missing ones included. */
#include "compare/steps.h"

#include "base/figure.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { EXPLAINING_KERNEL_LIMIT = 3 };
/* A kernel is named only if it moved the same way as the total, by at least this part of the change. */
static const double NOTABLE_PART = 0.1;

const struct metric *kernel_change_total(const struct comparison *comparison, const struct kernel_change *change,
                                         int side)
{
    const struct profile *profile = side == BASE ? comparison->base : comparison->current;
    const struct kernel *kernel = side == BASE ? change->base : change->current;
    const struct kernel *partner = side == BASE ? change->current : change->base;
    const struct metric *total = kernel ? kernel_total(profile, kernel) : NULL;
    /* A summary written by hand may not count its launches. */
    if (kernel && !total && !kernel->launch_count && (!partner || partner->launch_count <= 1))
        return metric_find(&kernel->metrics, profile->main_metric);
    return total;
}

/* NULL if a kernel has none. A NULL rule selects all. */
static const struct metric *sum_side(struct comparison *comparison, const struct rule *rule, int side)
{
    const struct profile *profile = side == BASE ? comparison->base : comparison->current;
    if ((!rule || !rule->kernel_glob) && profile_total(profile))
        return profile_total(profile);
    struct metric *sum = NULL;
    VECTOR_EACH (kernel, &comparison->kernels) {
        if ((rule && !rule_selects(rule, kernel)) || !(side == BASE ? kernel->base : kernel->current))
            continue;
        const struct metric *part = kernel_change_total(comparison, kernel, side);
        if (!part || (sum && sum->samples.count != part->samples.count))
            return NULL;
        if (!sum) {
            AUTO_FREE char *name = total_metric_name(profile->main_metric);
            sum = arena_allocate(&comparison->arena, sizeof(*sum));
            *sum = (struct metric){.name = arena_copy(&comparison->arena, name), .unit = part->unit};
            ARENA_RESERVE(&comparison->arena, &sum->samples, part->samples.count);
            sum->samples.count = part->samples.count;
        }
        for (size_t i = 0; i < part->samples.count; i++)
            sum->samples.items[i] += part->samples.items[i];
    }
    return sum;
}

/* A released result measured only the launches that it captured, where a total may now cover every call. */
static bool covers_more_than_base_could(const struct comparison *comparison)
{
    if (comparison->base->census.known || !comparison->current->census.known)
        return false;
    for (size_t i = 0; i < comparison->matched_count; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        long listed = kernel_listed_count(kernel->current);
        if (kernel->current->launch_count > kernel->base->launch_count && listed < kernel->current->launch_count &&
            (kernel->base->launch_count <= listed || !listed))
            return true;
    }
    return false;
}

static const struct metric *sum_base(struct comparison *comparison, const struct rule *rule)
{
    return covers_more_than_base_could(comparison) ? NULL : sum_side(comparison, rule, BASE);
}

static const char *describe_share(struct arena *arena, const struct kernel_change *kernel)
{
    const struct metric_change *total = &kernel->total;
    const char *unit = figure_unit(total->unit, kernel->main.name);
    if (!kernel->base)
        return arena_format(arena, "%s is new, and adds %s.", kernel->name,
                            figure_rounded(total->current.median, unit).text);
    if (!kernel->current)
        return arena_format(arena, "%s is gone; it cost %s.", kernel->name,
                            figure_rounded(total->base.median, unit).text);
    const char *launches = "";
    if (kernel->base->launch_count != kernel->current->launch_count)
        launches = arena_format(arena, ", and its launches from %ld to %ld", kernel->base->launch_count,
                                kernel->current->launch_count);
    return arena_format(arena, "%s went from %s to %s in all%s.", kernel->name,
                        figure_rounded(total->base.median, NULL).text, figure_rounded(total->current.median, unit).text,
                        launches);
}

struct share {
    const struct kernel_change *kernel;
    double part; /* of the total's change */
};

static int by_falling_part(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    if (a->part != b->part)
        return a->part < b->part ? 1 : -1;
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

static void explain_total(struct comparison *comparison)
{
    double change = difference_of(comparison->total.base.median, comparison->total.current.median);
    if (change == 0 || isnan(change))
        return;
    VECTOR(struct share) shares = {0};
    VECTOR_EACH (kernel, &comparison->kernels) {
        double moved =
            (kernel->current ? kernel->total.current.median : 0) - (kernel->base ? kernel->total.base.median : 0);
        if (moved / change >= NOTABLE_PART)
            *VECTOR_PUSH(&shares) = (struct share){kernel, moved / change};
    }
    VECTOR_SORT(&shares, by_falling_part);
    for (size_t i = 0; i < shares.count && i < EXPLAINING_KERNEL_LIMIT; i++) {
        const char *sentence = describe_share(&comparison->arena, shares.items[i].kernel);
        *ARENA_PUSH(&comparison->arena, &comparison->total_explanation) = sentence;
    }
    comparison->total_mover = shares.count ? shares.items->kernel->current : NULL;
    free(shares.items);
}

void comparison_find_total(struct comparison *comparison)
{
    bool same_launches = comparison->base && comparison->comparable && !census_hides_base_work(comparison, NULL);
    comparison->total =
        metric_change_of(same_launches ? sum_base(comparison, NULL) : NULL, sum_side(comparison, NULL, CURRENT));
    explain_total(comparison);
}

static void note(struct comparison *comparison, const char *text)
{
    VECTOR_EACH (known, &comparison->notes)
        if (*known == text)
            return;
    *ARENA_PUSH(&comparison->arena, &comparison->notes) = text;
}

/* Where the same kernels are each launched once, their own checks hold the total too. */
static bool is_implied(const struct comparison *comparison, const struct rule *rule)
{
    VECTOR_EACH (kernel, &comparison->kernels)
        if (rule_selects(rule, kernel) &&
            (!kernel->base || !kernel->current || kernel->base->launch_count > 1 || kernel->current->launch_count > 1))
            return false;
    return true;
}

static bool selects_both_sides(const struct comparison *comparison, const struct rule *rule)
{
    bool base = false;
    bool current = false;
    VECTOR_EACH (kernel, &comparison->kernels) {
        base |= kernel->base && rule_selects(rule, kernel);
        current |= kernel->current && rule_selects(rule, kernel);
    }
    return base && current;
}

void judge_total(struct comparison *comparison, const struct rule *rule)
{
    if (!selects_both_sides(comparison, rule))
        return;
    const struct metric *base = sum_base(comparison, rule);
    bool implied = is_implied(comparison, rule);
    if (!base && !implied)
        note(comparison, "The baseline holds no total of these launches, so it was judged only on the kernels that it "
                         "has, a launch at a time; accept it again to gate all the work.");
    else if (!comparison->base->census.known && comparison->current->census.known)
        note(comparison, "The baseline does not say what was launched, so it was judged only on the launches that it "
                         "measured; accept it again to gate all the work.");
    else if (comparison->base->census.known && !comparison->current->census.known)
        note(comparison, "The new result did not count its launches, so only those that it measured were judged.");
    if (base && !implied && !census_hides_base_work(comparison, rule->kernel_glob))
        limit_judge(comparison, rule, (struct check_subject){.scope = SCOPE_TOTAL}, base,
                    sum_side(comparison, rule, CURRENT));
}
