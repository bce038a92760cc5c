/* A kernel's launches, shape by shape. A median over several shapes hides all but the middle one. */
#include "compare/steps.h"

#include "base/text.h"

#include <math.h>

/* A baseline leaves out the figures of a lone group, since they are the kernel's. */
static const struct metric *group_metric(const struct kernel *kernel, const struct launch_group *group,
                                         const char *name)
{
    return metric_find(kernel->groups.count == 1 ? &kernel->metrics : &group->metrics, name);
}

static bool has_shapes(const struct kernel *kernel)
{
    return kernel->groups.count > 1 || (kernel->groups.count && kernel->groups.items->shape);
}

/* When as many shapes went as came, as after a change of tiling, each is the one that was launched in its turn. */
static void pair_leftovers(group_change_list *groups, size_t base_count)
{
    size_t gone = 0;
    for (size_t i = 0; i < base_count; i++)
        gone += !groups->items[i].current;
    if (gone != groups->count - base_count)
        return;
    const struct group_change *added = groups->items + base_count;
    for (size_t i = 0; i < base_count; i++)
        if (!groups->items[i].current)
            groups->items[i].current = (added++)->current;
    groups->count = base_count;
}

void comparison_match_groups(struct comparison *comparison, struct kernel_change *kernel)
{
    const struct kernel *base = kernel->base;
    const struct kernel *current = kernel->current;
    if (!has_shapes(base) || !has_shapes(current) || base->groups.count + current->groups.count == 2)
        return;
    AUTO_INTERN shapes = {0};
    VECTOR_EACH (group, &base->groups)
        if (intern_add_text(&shapes, group->shape ? group->shape : "") == kernel->groups.count)
            *ARENA_PUSH(&comparison->arena, &kernel->groups) = (struct group_change){.base = group};
    size_t base_count = kernel->groups.count;
    VECTOR_EACH (group, &current->groups) {
        size_t index = intern_add_text(&shapes, group->shape ? group->shape : "");
        if (index == kernel->groups.count)
            *ARENA_PUSH(&comparison->arena, &kernel->groups) = (struct group_change){0};
        kernel->groups.items[index].current = group;
    }
    pair_leftovers(&kernel->groups, base_count);
    const char *name = comparison->current->main_metric;
    VECTOR_EACH (group, &kernel->groups) {
        group->shape = group->current ? group->current->shape : group->base->shape;
        if (group->base && group->current && !text_equal(group->base->shape, group->shape))
            group->shape =
                arena_format(&comparison->arena, "%s, was %s", group->shape ? group->shape : "no known shape",
                             group->base->shape ? group->base->shape : "not known");
        group->main = metric_change_of(group->base ? group_metric(base, group->base, name) : NULL,
                                       group->current ? group_metric(current, group->current, name) : NULL);
    }
}

static void judge_kernel_total(struct comparison *comparison, const struct rule *rule,
                               const struct kernel_change *kernel)
{
    limit_judge(comparison, rule, (struct check_subject){.scope = SCOPE_TOTAL, .kernel = kernel->name},
                kernel_total(comparison->base, kernel->base), kernel_total(comparison->current, kernel->current));
}

/* Shapes that were split or joined are judged by their sum. A new one is left to the case's total. */
static void judge_groups(struct comparison *comparison, const struct rule *rule, const struct kernel_change *kernel)
{
    bool some_came = false;
    bool some_went = false;
    VECTOR_EACH (group, &kernel->groups) {
        some_came |= !group->base;
        some_went |= !group->current;
    }
    VECTOR_EACH (group, &kernel->groups) {
        const struct check_subject subject = {SCOPE_GROUP, kernel->name, group->shape};
        const struct metric *base = group->base ? group_metric(kernel->base, group->base, rule->metric) : NULL;
        if (group->base && group->current)
            limit_judge(comparison, rule, subject, base, group_metric(kernel->current, group->current, rule->metric));
        else if (group->base && !some_came)
            limit_add(comparison, rule, subject, base, NULL)->message =
                "the new result has no launch of this shape; if that is meant, accept it";
    }
    if (some_came && some_went)
        judge_kernel_total(comparison, rule, kernel);
}

void judge_launches(struct comparison *comparison, const struct rule *rule, const struct kernel_change *kernel)
{
    if (kernel->groups.count) {
        judge_groups(comparison, rule, kernel);
        return;
    }
    limit_judge(comparison, rule, (struct check_subject){.scope = SCOPE_KERNEL, .kernel = kernel->name},
                metric_find(&kernel->base->metrics, rule->metric),
                metric_find(&kernel->current->metrics, rule->metric));
    /* With no shapes, a few launches can grow behind the median, and behind a larger kernel in the case's total. Only
     * exact counts are steady enough to tell. */
    bool is_one_of_several = comparison->kernels.count > 1 && kernel->current->launch_count > 1;
    if (is_one_of_several && comparison->base->exact && comparison->current->exact &&
        kernel->base->launch_count == kernel->current->launch_count && !isnan(kernel->total.change_pct))
        judge_kernel_total(comparison, rule, kernel);
}
