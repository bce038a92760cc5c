/* The gate: each rule on each kernel, and on the case as a whole. */
#include "compare/steps.h"

#include "base/text.h"
#include "profile/kernel_name.h"

enum { LISTED_NAME_LIMIT = 12 };

static const struct check_subject whole_program = {.scope = SCOPE_PROGRAM};

bool rule_is_on_work(const struct comparison *comparison, const struct rule *rule)
{
    AUTO_FREE char *total_name = total_metric_name(comparison->current->main_metric);
    return text_equal(rule->metric, comparison->current->main_metric) || text_equal(rule->metric, total_name);
}

static bool is_on_main_metric(const struct comparison *comparison, const struct rule *rule)
{
    return rule_is_relative(rule) && text_equal(rule->metric, comparison->current->main_metric);
}

static bool selects(const struct rule *rule, const struct kernel *kernel)
{
    return kernel && kernel_is_selected(kernel, rule->kernel_glob);
}

bool rule_selects(const struct rule *rule, const struct kernel_change *kernel)
{
    return selects(rule, kernel->current) || selects(rule, kernel->base);
}

static void judge_kernel(struct comparison *comparison, const struct rule *rule, const struct kernel_change *kernel)
{
    const struct metric *base = kernel->base ? metric_find(&kernel->base->metrics, rule->metric) : NULL;
    const struct metric *current = kernel->current ? metric_find(&kernel->current->metrics, rule->metric) : NULL;
    const struct check_subject subject = {.scope = SCOPE_KERNEL, .kernel = kernel->name};
    if (!kernel->current && base)
        limit_add(comparison, rule, subject, base, NULL)->message =
            "this kernel of the baseline is missing from the new result; if it was renamed, fused or removed, accept "
            "the new result";
    else if (base && current && is_on_main_metric(comparison, rule))
        judge_launches(comparison, rule, kernel);
    else if (kernel->base || !rule_is_relative(rule))
        limit_judge(comparison, rule, subject, base, current);
    else if (rule->kernel_glob && current)
        limit_add(comparison, rule, subject, NULL, current)->message =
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

/* Returns whether the rule found anything to compare. */
static bool judge_rule(struct comparison *comparison, const struct rule *rule)
{
    if (!comparison->base && rule_is_relative(rule)) {
        limit_add(comparison, rule, whole_program, NULL, NULL)->message = "there is no baseline";
        return false;
    }
    size_t first = comparison->checks.count;
    VECTOR_EACH (kernel, &comparison->kernels)
        if (rule_selects(rule, kernel))
            judge_kernel(comparison, rule, kernel);
    if (!rule->kernel_glob)
        limit_judge(comparison, rule, whole_program,
                    comparison->base ? metric_find(&comparison->base->metrics, rule->metric) : NULL,
                    metric_find(&comparison->current->metrics, rule->metric));
    if (comparison->checks.count == first) {
        const char *message = explain_no_match(comparison, rule);
        limit_add(comparison, rule, whole_program, NULL, NULL)->message = message;
        return false;
    }
    return true;
}

/* Each rule's checks on kernels come before any on the case as a whole. */
void comparison_judge(struct comparison *comparison, const rule_list *rules)
{
    size_t count = comparison->comparable && rules ? rules->count : 0;
    AUTO_FREE bool *matched = xcalloc(count, sizeof(*matched));
    for (size_t i = 0; i < count; i++)
        matched[i] = judge_rule(comparison, &rules->items[i]);
    for (size_t i = 0; i < count; i++) {
        const struct rule *rule = &rules->items[i];
        if (matched[i] && is_on_main_metric(comparison, rule))
            judge_total(comparison, rule);
        if (matched[i] && rule_is_relative(rule) && rule_is_on_work(comparison, rule))
            judge_census(comparison, rule);
    }
    comparison_conclude(comparison);
}
