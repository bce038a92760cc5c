/* The gate: each rule on each kernel, and the verdict. */
#include "compare/steps.h"

#include "base/figure.h"
#include "base/text.h"
#include "compare/mann_whitney.h"
#include "profile/kernel_name.h"

#include <math.h>

/* With fewer repeats a side, one stray value is enough to keep p above the threshold. */
enum { FEWEST_TESTED_REPEATS = 4, LISTED_NAME_LIMIT = 12 };
static const double SIGNIFICANCE = 0.05;

static bool is_relative(const struct rule *rule)
{
    return rule->kind == RULE_RISE || rule->kind == RULE_FALL;
}

static struct limit_check *add_check(struct comparison *comparison, const struct rule *rule, const char *kernel,
                                     const struct metric *base, const struct metric *current)
{
    struct limit_check *check = ARENA_PUSH(&comparison->arena, &comparison->checks);
    *check = (struct limit_check){rule, kernel, OUTCOME_UNJUDGED, metric_change_of(base, current), NAN, -1, NULL};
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
        basis = "; with fewer than 4 repeats a side, the limit alone decides";
    else if (past)
        basis = test_significance(&comparison->arena, check, base, current);
    check->message = arena_format(&comparison->arena, "%s to %s (%s) is %s the limit%s",
                                  figure_exact(change->base.median, NULL).text,
                                  figure_exact(change->current.median, change->unit).text,
                                  isnan(change->change_pct) ? "from zero" : figure_change(change->change_pct).text,
                                  past ? "past" : "within", basis);
}

static void judge_metrics(struct comparison *comparison, const struct rule *rule, const char *kernel,
                          const struct metric *base, const struct metric *current)
{
    if (!base && !current)
        return;
    struct limit_check *check = add_check(comparison, rule, kernel, base, current);
    if (!current)
        check->message = "the baseline has this metric, but the new result does not";
    else if (comparison->current->doubts.count)
        check->message =
            arena_format(&comparison->arena, "the new result is in doubt: %s", comparison->current->doubts.items[0]);
    else if (!is_relative(rule))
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

static bool selects(const struct rule *rule, const struct kernel *kernel)
{
    return kernel && kernel_is_selected(kernel, rule->kernel_glob);
}

static void judge_kernel(struct comparison *comparison, const struct rule *rule, const struct kernel_change *kernel)
{
    const struct metric *base = kernel->base ? metric_find(&kernel->base->metrics, rule->metric) : NULL;
    const struct metric *current = kernel->current ? metric_find(&kernel->current->metrics, rule->metric) : NULL;
    if (!kernel->current && base)
        add_check(comparison, rule, kernel->name, base, NULL)->message =
            "this kernel of the baseline is missing from the new result";
    else if (kernel->base || !is_relative(rule))
        judge_metrics(comparison, rule, kernel->name, base, current);
    else if (rule->kernel_glob && current)
        add_check(comparison, rule, kernel->name, NULL, current)->message =
            "the baseline does not have this kernel; measure or accept it again";
}

static void list_name(struct strbuf *list, size_t index, const char *name)
{
    if (index <= LISTED_NAME_LIMIT)
        strbuf_add_item(list, ", ", index < LISTED_NAME_LIMIT ? name : "...");
}

static const char *explain_no_match(struct comparison *comparison, const struct rule *rule)
{
    AUTO_STRBUF names = {0};
    const struct kernel *selected = NULL;
    for (size_t i = 0; i < comparison->current->kernels.count; i++) {
        const struct kernel *kernel = comparison->current->kernels.items[i];
        list_name(&names, i, kernel->name);
        selected = !selected && selects(rule, kernel) ? kernel : selected;
    }
    if (!selected)
        return arena_format(&comparison->arena, "it matches no kernel; the new result has: %s",
                            names.length ? names.data : "none");
    if (metric_find(&selected->metrics, rule->metric))
        return "no kernel that it matches is in the baseline";
    strbuf_truncate(&names, 0);
    for (size_t i = 0; i < selected->metrics.count; i++)
        list_name(&names, i, selected->metrics.items[i].name);
    return arena_format(&comparison->arena, "it matches no metric; %s has: %s", selected->name,
                        names.length ? names.data : "none");
}

static void judge_rule(struct comparison *comparison, const struct rule *rule)
{
    if (!comparison->base && is_relative(rule)) {
        add_check(comparison, rule, NULL, NULL, NULL)->message = "there is no baseline";
        return;
    }
    size_t first = comparison->checks.count;
    VECTOR_EACH (kernel, &comparison->kernels)
        if (selects(rule, kernel->current) || selects(rule, kernel->base))
            judge_kernel(comparison, rule, kernel);
    if (!rule->kernel_glob)
        judge_metrics(comparison, rule, NULL,
                      comparison->base ? metric_find(&comparison->base->metrics, rule->metric) : NULL,
                      metric_find(&comparison->current->metrics, rule->metric));
    if (comparison->checks.count == first) {
        const char *message = explain_no_match(comparison, rule);
        add_check(comparison, rule, NULL, NULL, NULL)->message = message;
    }
}

static void add_extent(struct strbuf *text, const struct comparison *comparison)
{
    size_t missing = 0;
    VECTOR_EACH (kernel, &comparison->kernels)
        missing += !kernel->current;
    size_t added = comparison->kernels.count - comparison->matched_count - missing;
    if (!comparison->base) {
        strbuf_format(text, "%s, no baseline", figure_count((double)added, "kernel", "kernels").text);
        return;
    }
    strbuf_format(text, "%s compared", figure_count((double)comparison->matched_count, "kernel", "kernels").text);
    if (added)
        strbuf_format(text, ", %zu new with no baseline", added);
    if (missing)
        strbuf_format(text, ", %zu missing", missing);
}

static const char *write_headline(struct comparison *comparison)
{
    static const char *const titles[] = {[OUTCOME_NO_LIMITS] = "No limits given",
                                         [OUTCOME_PASSED] = "Passed",
                                         [OUTCOME_INCONCLUSIVE] = "Inconclusive",
                                         [OUTCOME_UNJUDGED] = "Cannot judge",
                                         [OUTCOME_EXCEEDED] = "Failed"};
    AUTO_STRBUF text = {0};
    strbuf_format(&text, "%s: ", titles[comparison->verdict]);
    VECTOR_EACH (difference, &comparison->differences)
        if (difference->blocking)
            return arena_format(&comparison->arena,
                                "%sthe results differ in %s (%s and %s), so nothing was compared; measure both alike.",
                                text.data, difference->name, difference->base, difference->current);
    for (enum outcome outcome = OUTCOME_EXCEEDED; outcome >= OUTCOME_PASSED; outcome--) {
        size_t count = 0;
        VECTOR_EACH (check, &comparison->checks)
            count += check->outcome == outcome;
        if (count)
            strbuf_format(&text, "%s %s; ", figure_count((double)count, "check", "checks").text, outcome_name(outcome));
    }
    if (comparison->absent_baseline)
        strbuf_format(&text,
                      "the baseline %s does not exist; build the profile-accept target, or name an earlier result",
                      comparison->absent_baseline);
    else
        add_extent(&text, comparison);
    return arena_format(&comparison->arena, "%s.", text.data);
}

void comparison_judge(struct comparison *comparison, const rule_list *rules)
{
    for (size_t i = 0; comparison->comparable && rules && i < rules->count; i++)
        judge_rule(comparison, &rules->items[i]);
    VECTOR_EACH (check, &comparison->checks)
        comparison->verdict = check->outcome > comparison->verdict ? check->outcome : comparison->verdict;
    bool nothing_in_common = comparison->base && comparison->kernels.count && !comparison->matched_count;
    bool has_no_basis = nothing_in_common || comparison->absent_baseline;
    if (!comparison->comparable || (has_no_basis && comparison->verdict < OUTCOME_UNJUDGED))
        comparison->verdict = OUTCOME_UNJUDGED;
    comparison->headline = write_headline(comparison);
}

const struct kernel_change *comparison_checked_kernel(const struct comparison *comparison,
                                                      const struct limit_check *check)
{
    VECTOR_EACH (kernel, &comparison->kernels)
        if (kernel->name == check->kernel)
            return kernel;
    return NULL;
}

bool comparison_gate(const struct comparison *comparison, struct error *err)
{
    if (comparison->verdict <= OUTCOME_PASSED)
        return true;
    enum error_kind kind = comparison->verdict == OUTCOME_EXCEEDED ? ERROR_LIMIT : ERROR_UNJUDGED;
    VECTOR_EACH (check, &comparison->checks) {
        if (check->outcome != comparison->verdict)
            continue;
        const struct kernel_change *kernel = comparison_checked_kernel(comparison, check);
        bool explained = kind == ERROR_LIMIT && kernel && kernel->explanation.count &&
                         text_equal(kernel->main.name, check->rule->metric);
        return fail(err, kind, "%s%s%s: %s. %s", check->rule->text, kernel ? " on " : "", kernel ? kernel->name : "",
                    check->message, explained ? kernel->explanation.items[0] : comparison->headline);
    }
    return fail(err, kind, "%s", comparison->headline);
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {[OUTCOME_NO_LIMITS] = "compared",
                                        [OUTCOME_PASSED] = "passed",
                                        [OUTCOME_INCONCLUSIVE] = "inconclusive",
                                        [OUTCOME_UNJUDGED] = "unjudged",
                                        [OUTCOME_EXCEEDED] = "exceeded"};
    return names[outcome];
}
