/* All the work of a case: its groups of launches, its totals, and whether they can be relied on. */
#include "profile/profile.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static const struct metric *find_total(const struct profile *profile, const metric_list *metrics)
{
    AUTO_FREE char *name = total_metric_name(profile->main_metric);
    return metric_find(metrics, name);
}

const struct metric *profile_total(const struct profile *profile)
{
    return find_total(profile, &profile->metrics);
}

const struct metric *kernel_total(const struct profile *profile, const struct kernel *kernel)
{
    return find_total(profile, &kernel->metrics);
}

bool profile_is_sound(const struct profile *profile)
{
    return !profile->doubts.count;
}

const char *profile_status(const struct profile *profile)
{
    const char *status = json_get_text(profile->provenance, "status");
    return profile_is_sound(profile) || text_equal(status, "aborted") ? status : "partial";
}

/* The figures of some launches, a repeat at a time. */
struct repeat_values {
    VECTOR(double) values; /* of the repeat that is being read */
    bool has_hole;
};

static void close_repeat(struct profile *profile, struct launch_group *group, struct repeat_values *tally,
                         const struct metric *main, const char *total_name)
{
    double sum = 0;
    VECTOR_EACH (value, &tally->values)
        sum += *value;
    if (tally->values.count)
        metric_add_sample(profile, &group->metrics, main->name, main->unit,
                          spread_of(tally->values.items, tally->values.count).median);
    if (tally->values.count && !tally->has_hole)
        metric_add_sample(profile, &group->metrics, total_name, main->unit, sum);
    tally->values.count = 0;
    tally->has_hole = false;
}

/* Sorts the listed launches into groups, by shape or all into one. Launches with no shape are one group. */
static launch_group_list group_launches(struct profile *profile, const struct kernel *kernel, bool by_shape,
                                        const char *total_name)
{
    const struct metric *main = metric_find(&kernel->metrics, profile->main_metric);
    const struct launch *last = &kernel->launches.items[kernel->launches.count - 1];
    launch_group_list groups = {0};
    AUTO_INTERN shapes = {0};
    AUTO_FREE struct repeat_values *tallies = xcalloc(kernel->launches.count, sizeof(*tallies));
    VECTOR_EACH (launch, &kernel->launches) {
        const char *shape = by_shape ? launch->shape : NULL;
        size_t index = intern_add_text(&shapes, shape ? shape : "");
        struct launch_group *group = index < groups.count ? &groups.items[index] : ARENA_PUSH(&profile->arena, &groups);
        group->shape = shape;
        group->launch_count += launch->repeat == kernel->launches.items[0].repeat;
        double value = measure_get(&launch->measures, main->name);
        tallies[index].has_hole |= isnan(value);
        if (!isnan(value))
            *VECTOR_PUSH(&tallies[index].values) = value;
        if (launch == last || launch[1].repeat != launch->repeat)
            for (size_t i = 0; i < groups.count; i++)
                close_repeat(profile, &groups.items[i], &tallies[i], main, total_name);
    }
    for (size_t i = 0; i < groups.count; i++)
        free(tallies[i].values.items);
    return groups;
}

static void copy_samples(struct profile *profile, metric_list *into, const char *name, const struct metric *from)
{
    if (!from)
        return;
    /* `from` may lie in the list that grows. */
    const struct metric copy = *from;
    VECTOR_EACH (sample, &copy.samples)
        metric_add_sample(profile, into, name, copy.unit, *sample);
}

static void derive_kernel(struct profile *profile, struct kernel *kernel, const char *total_name)
{
    if (!metric_find(&kernel->metrics, profile->main_metric))
        return;
    if (kernel->launches.count && !kernel->groups.count)
        kernel->groups = group_launches(profile, kernel, true, total_name);
    if (metric_find(&kernel->metrics, total_name))
        return;
    if (kernel->launch_count == 1) {
        copy_samples(profile, &kernel->metrics, total_name, metric_find(&kernel->metrics, profile->main_metric));
    } else if (kernel->launches.count) {
        const struct launch_group *all = group_launches(profile, kernel, false, total_name).items;
        if (all->launch_count == kernel->launch_count)
            copy_samples(profile, &kernel->metrics, total_name, metric_find(&all->metrics, total_name));
    }
}

static void derive_case(struct profile *profile, const char *total_name)
{
    const struct metric *first = profile->kernels.count ? kernel_total(profile, profile->kernels.items[0]) : NULL;
    if (!first || profile_total(profile))
        return;
    AUTO_FREE double *sums = xcalloc(first->samples.count, sizeof(*sums));
    VECTOR_EACH (kernel, &profile->kernels) {
        const struct metric *total = metric_find(&(*kernel)->metrics, total_name);
        if (!total || total->samples.count != first->samples.count)
            return;
        for (size_t i = 0; i < total->samples.count; i++)
            sums[i] += total->samples.items[i];
    }
    for (size_t i = 0; i < first->samples.count; i++)
        metric_add_sample(profile, &profile->metrics, total_name, first->unit, sums[i]);
}

void profile_derive_totals(struct profile *profile)
{
    if (!profile->main_metric)
        return;
    AUTO_FREE char *name = total_metric_name(profile->main_metric);
    const char *total_name = arena_copy(&profile->arena, name);
    VECTOR_EACH (kernel, &profile->kernels)
        derive_kernel(profile, *kernel, total_name);
    derive_case(profile, total_name);
}
