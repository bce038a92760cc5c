#include "sweep/comparison.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/summary.h"

#include <math.h>

/* Another winner may have other kernel names and grids, so only what it costs in all can be held against the old. */
static void reduce_to_total(struct profile **profile)
{
    const struct profile *whole = *profile;
    const struct metric *total = profile_total(whole);
    struct profile *reduced = profile_new(whole->backend);
    struct kernel *kernel = profile_kernel(reduced, "the winner", NULL);
    kernel->launch_count = 1;
    reduced->main_metric = whole->main_metric;
    reduced->exact = whole->exact;
    reduced->metrics = whole->metrics;
    json_object_update(reduced->conditions, whole->conditions);
    for (size_t i = 0; total && i < total->samples.count; i++)
        metric_record(reduced, &kernel->metrics, whole->main_metric, total->samples.items[i]);
    profile_finish(reduced);
    arena_absorb(&reduced->arena, &(*profile)->arena);
    profile_free(*profile);
    *profile = reduced;
}

static bool has_same_winner(const struct sweep_comparison *comparison, const struct shape_change *change)
{
    AUTO_FREE char *base = sweep_tuned_label(comparison->base, change->base->texts);
    AUTO_FREE char *current = sweep_tuned_label(comparison->current, change->current->texts);
    return text_equal(base, current);
}

static bool open_summary(const struct sweep_result *result, const struct shape_result *shape, struct profile **out,
                         struct error *err)
{
    AUTO_FREE char *label = sweep_shape_label(result, shape->texts);
    AUTO_FREE char *name = xasprintf("%s %s", result->name, label);
    return summary_to_profile(shape->summary, name, out, err);
}

static bool judge(struct sweep_comparison *out, struct shape_change *change, const rule_list *rules, struct error *err)
{
    AUTO_PROFILE base = NULL;
    AUTO_PROFILE current = NULL;
    bool has_base = change->base && !isnan(change->base->value.median);
    if (isnan(change->current->value.median)) {
        change->verdict = OUTCOME_UNJUDGED;
        change->message = "it has no figure";
        return true;
    }
    if (!open_summary(out->current, change->current, &current, err) ||
        (has_base && !open_summary(out->base, change->base, &base, err)))
        return false;
    bool is_unlike = false;
    if (has_base && !has_same_winner(out, change)) {
        is_unlike = rules->count && !coverages_are_alike(profile_coverage(base), profile_coverage(current));
        reduce_to_total(&base);
        reduce_to_total(&current);
    }
    AUTO_COMPARISON comparison = {0};
    struct error why = {0};
    comparison_make(&comparison, base, current, rules);
    change->verdict = comparison.verdict;
    if (!comparison_gate(&comparison, &why))
        change->message = has_base || why.kind == ERROR_LIMIT ? arena_copy(&out->arena, why.message)
                                                              : "the baseline has no figure for it";
    if (is_unlike && change->verdict < OUTCOME_UNJUDGED) {
        change->verdict = OUTCOME_UNJUDGED;
        change->message = "the old and the new winner's figures are of unlike parts of their launches; measure both "
                          "with LAUNCH_COUNT all, or --launch-count all";
    }
    return true;
}

bool sweep_comparison_make(struct sweep_comparison *out, const struct sweep_result *base,
                           const struct sweep_result *current, const rule_list *rules, struct error *err)
{
    *out = (struct sweep_comparison){.base = base, .current = current, .missing_count = base->shapes.count};
    AUTO_SHAPE_INDEX index = shape_index_make(base);
    VECTOR_EACH (shape, &current->shapes) {
        struct shape_change *change = ARENA_PUSH(&out->arena, &out->shapes);
        change->current = shape;
        change->base =
            base->swept_count == current->swept_count ? shape_index_find(&index, current, shape->texts) : NULL;
        out->missing_count -= change->base && out->missing_count;
        if (!judge(out, change, rules, err))
            return false;
        out->verdict = change->verdict > out->verdict ? change->verdict : out->verdict;
    }
    return true;
}

bool sweep_comparison_gate(const struct sweep_comparison *comparison, struct error *err)
{
    const struct shape_change *worst = NULL;
    size_t count = 0;
    VECTOR_EACH (change, &comparison->shapes)
        if (change->verdict == comparison->verdict && !count++)
            worst = change;
    if (!worst || comparison->verdict <= OUTCOME_PASSED)
        return true;
    bool exceeded = comparison->verdict == OUTCOME_EXCEEDED;
    AUTO_FREE char *label = sweep_shape_label(comparison->current, worst->current->texts);
    return fail(err, exceeded ? ERROR_LIMIT : ERROR_UNJUDGED, "%zu of %zu shapes %s; %.300s%s%s", count,
                comparison->shapes.count, exceeded ? "exceeded a limit" : "cannot be judged", label, *label ? ": " : "",
                worst->message);
}

void sweep_comparison_release(struct sweep_comparison *comparison)
{
    arena_release(&comparison->arena);
}
