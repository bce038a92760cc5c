#include "compare/steps.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/startup.h"
#include "profile/summary.h"
#include "profile/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INEXACT_METRICS "inexact_metrics"

/* Explaining a kernel may read its source, so only this many are, besides those that fail a limit. */
enum { EXPLAINED_KERNEL_LIMIT = 50 };

double difference_of(double base, double current)
{
    bool whole = base == floor(base) && current == floor(current);
    return !whole && fabs(current - base) <= 1e-14 * fabs(base) ? 0 : current - base;
}

static bool condition_lists(const struct profile *profile, const char *condition, const char *name)
{
    AUTO_STRVEC globs = {0};
    const char *words = json_get_text(profile->conditions, condition);
    strvec_split(&globs, words ? words : "", ", ");
    json_get_texts(profile->conditions, condition, &globs);
    return text_matches_any(name, (const char *const *)globs.items);
}

bool metric_is_exact(const struct profile *profile, const char *name)
{
    return profile->exact && !condition_lists(profile, INEXACT_METRICS, name);
}

struct metric_change metric_change_of(const struct metric *base, const struct metric *current)
{
    const struct metric *either = current ? current : base;
    struct metric_change change = {
        .name = either ? either->name : NULL,
        .unit = either ? either->unit : NULL,
        .base = metric_spread(base),
        .current = metric_spread(current),
        .base_repeats = base ? base->samples.count : 0,
        .current_repeats = current ? current->samples.count : 0,
    };
    double moved = difference_of(change.base.median, change.current.median);
    double percent = moved == 0 ? 0 : 100 * moved / fabs(change.base.median);
    change.change_pct = isfinite(percent) ? percent : (double)NAN;
    return change;
}

static void add_difference(struct comparison *comparison, const char *name, const char *base, const char *current)
{
    static const char *const must_be_equal[] = {"backend", "chip", "mode", "replay_mode", NULL};
    if (text_equal(base, current))
        return;
    bool blocking = base && current && text_matches_any(name, must_be_equal);
    *ARENA_PUSH(&comparison->arena, &comparison->differences) = (struct difference){name, base, current, blocking};
    comparison->comparable &= !blocking;
}

static void find_differences(struct comparison *comparison)
{
    const struct profile *base = comparison->base;
    const struct profile *current = comparison->current;
    add_difference(comparison, "backend", base->backend, current->backend);
    if (!comparison->comparable)
        return;
    json_auto_t *before = summary_conditions(base);
    json_auto_t *after = summary_conditions(current);
    json_auto_t *both = json_copy(before);
    json_object_update(both, after);
    struct arena *arena = &comparison->arena;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (both, name, value)
        if (!text_equal(name, INEXACT_METRICS))
            add_difference(comparison, arena_copy(arena, name), wording_condition(arena, json_object_get(before, name)),
                           wording_condition(arena, json_object_get(after, name)));
}

/* How far a metric moved, on a scale where 1 is "entirely", so that metrics of any unit can be ordered. `whole` is the
 * main metric, or NULL. */
static double weigh(const struct metric_change *change, const struct metric_change *whole)
{
    double before = change->base.median;
    double after = change->current.median;
    double moved = fabs(difference_of(before, after));
    if (text_equal(change->unit, "%"))
        return moved / 100;
    if (whole && text_equal(change->unit, "us") && text_equal(whole->unit, "us") && whole->base.median > 0)
        return moved / fmax(whole->base.median, whole->current.median);
    /* The constant keeps a count that went from 1 to 3 from outranking everything. */
    return moved / (fmax(fabs(before), fabs(after)) + 100);
}

static int compare_weights(const void *left, const void *right)
{
    const struct metric_change *a = left;
    const struct metric_change *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return strcmp(a->name, b->name);
}

static metric_change_list find_changes(struct comparison *comparison, const metric_list *base,
                                       const metric_list *current, const struct metric_change *whole)
{
    static const char *const of_pipes[] = {"pipe_*_pct", "pipe_*_us", NULL};
    AUTO_FREE char *total_name = total_metric_name(comparison->current->main_metric);
    metric_change_list changes = {0};
    VECTOR_EACH (metric, current) {
        bool listed_elsewhere =
            text_equal(metric->name, total_name) ||
            (whole && (text_equal(metric->name, whole->name) || text_matches_any(metric->name, of_pipes)));
        const struct metric *before = listed_elsewhere ? NULL : metric_find(base, metric->name);
        if (!before)
            continue;
        struct metric_change change = metric_change_of(before, metric);
        change.weight = weigh(&change, whole);
        if (change.weight > 0)
            *ARENA_PUSH(&comparison->arena, &changes) = change;
    }
    VECTOR_SORT(&changes, compare_weights);
    return changes;
}

static struct busy_change find_busy_time(const struct kernel_change *kernel, const char *unit,
                                         const struct metric_change *share)
{
    AUTO_FREE char *name = xasprintf("pipe_%s_us", unit);
    const struct metric *base = metric_find(&kernel->base->metrics, name);
    const struct metric *current = metric_find(&kernel->current->metrics, name);
    if (base && current)
        return (struct busy_change){metric_spread(base).median, metric_spread(current).median, false};
    if (!text_equal(kernel->main.unit, "us") || isnan(kernel->main.change_pct))
        return (struct busy_change){NAN, NAN, false};
    return (struct busy_change){share->base.median / 100 * kernel->main.base.median,
                                share->current.median / 100 * kernel->main.current.median, true};
}

static void find_pipe_changes(struct comparison *comparison, struct kernel_change *kernel)
{
    VECTOR_EACH (metric, &kernel->current->metrics) {
        AUTO_FREE char *unit = metric_pipe_name(metric->name);
        const struct metric *before = unit ? metric_find(&kernel->base->metrics, metric->name) : NULL;
        if (!before)
            continue;
        struct metric_change change = metric_change_of(before, metric);
        change.busy = find_busy_time(kernel, unit, &change);
        change.weight = isnan(change.busy.base_us) ? weigh(&change, NULL)
                                                   : fabs(difference_of(change.busy.base_us, change.busy.current_us));
        if (change.weight > 0 || change.change_pct != 0)
            *ARENA_PUSH(&comparison->arena, &kernel->pipes) = change;
    }
    VECTOR_SORT(&kernel->pipes, compare_weights);
}

static void measure_kernel(struct comparison *comparison, struct kernel_change *kernel)
{
    const char *name = comparison->current->main_metric;
    kernel->main = metric_change_of(kernel->base ? metric_find(&kernel->base->metrics, name) : NULL,
                                    kernel->current ? metric_find(&kernel->current->metrics, name) : NULL);
    kernel->total = metric_change_of(kernel_change_total(comparison, kernel, BASE),
                                     kernel_change_total(comparison, kernel, CURRENT));
    if (!kernel->base || !kernel->current)
        return;
    double moved = fabs(difference_of(kernel->main.base.median, kernel->main.current.median)) *
                   fmax(1, (double)kernel->current->launch_count);
    kernel->main.weight =
        fmax(0, fmax(moved, fabs(difference_of(kernel->total.base.median, kernel->total.current.median))));
    comparison_match_groups(comparison, kernel);
    find_pipe_changes(comparison, kernel);
    kernel->metrics = find_changes(comparison, &kernel->base->metrics, &kernel->current->metrics, &kernel->main);
}

static int compare_kernels(const void *left, const void *right)
{
    const struct kernel_change *a = left;
    const struct kernel_change *b = right;
    if (a->main.weight != b->main.weight)
        return a->main.weight < b->main.weight ? 1 : -1;
    return strcmp(a->current->symbol ? a->current->symbol : a->name, b->current->symbol ? b->current->symbol : b->name);
}

bool comparison_blames(const struct comparison *comparison, const struct kernel_change *kernel)
{
    VECTOR_EACH (check, &comparison->checks)
        if (check->subject.kernel == kernel->name && check->outcome != OUTCOME_PASSED)
            return true;
    return false;
}

/* Keeps the order otherwise, but for the kernel of the failed check, which leads. */
static void put_blamed_first(struct comparison *comparison)
{
    const char *leader = comparison->failed_check ? comparison->failed_check->subject.kernel : NULL;
    struct kernel_change *kernels = comparison->kernels.items;
    size_t blamed_count = 0;
    for (size_t i = 0; comparison->failed_check && i < comparison->matched_count; i++) {
        struct kernel_change kernel = kernels[i];
        if (!comparison_blames(comparison, &kernel))
            continue;
        size_t place = kernel.name == leader ? 0 : blamed_count;
        memmove(kernels + place + 1, kernels + place, (i - place) * sizeof(*kernels));
        kernels[place] = kernel;
        blamed_count++;
    }
}

void comparison_make(struct comparison *out, const struct profile *base, const struct profile *current,
                     const rule_list *rules)
{
    *out = (struct comparison){
        .base = base, .current = current, .base_label = "baseline", .current_label = "new", .comparable = true};
    out->base = base = startup_match(base, current, &out->arena);
    out->current = current = startup_match(current, base, &out->arena);
    if (base)
        find_differences(out);
    if (out->comparable)
        comparison_match(out, rules && rules->count);
    VECTOR_EACH (kernel, &out->kernels)
        measure_kernel(out, kernel);
    sort_array(out->kernels.items, out->matched_count, sizeof(*out->kernels.items), compare_kernels);
    if (base && out->comparable)
        out->program_metrics = find_changes(out, &base->metrics, &current->metrics, NULL);
    comparison_find_total(out);
    comparison_judge(out, rules);
    put_blamed_first(out);
    for (size_t i = 0; i < out->matched_count; i++) {
        struct kernel_change *kernel = &out->kernels.items[i];
        if (i < EXPLAINED_KERNEL_LIMIT || comparison_blames(out, kernel))
            comparison_find_moves(out, kernel);
        comparison_explain(out, kernel);
    }
}

void comparison_make_without(struct comparison *out, const char *path, const struct profile *current,
                             const rule_list *rules)
{
    comparison_make(out, NULL, current, NULL);
    out->absent_baseline = arena_copy(&out->arena, path);
    comparison_judge(out, rules);
}

void comparison_release(struct comparison *comparison)
{
    arena_release(&comparison->arena);
    *comparison = (struct comparison){0};
}
