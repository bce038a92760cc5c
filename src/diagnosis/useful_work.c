#include "diagnosis/useful_work.h"

#include "profile/wording.h"

#include <math.h>

static void put_rate(struct profile *profile, metric_list *list, const char *name, double work)
{
    if (isnan(work))
        return;
    metric_remove(list, metric_find(list, name));
    /* The total may lie in the list that grows. */
    const struct metric total = *metric_find(&profile->metrics, "total_duration_us");
    VECTOR_EACH (time_us, &total.samples)
        metric_record(profile, list, name, work / *time_us / 1e3);
}

static void put_rates(struct profile *profile, metric_list *list)
{
    put_rate(profile, list, "gflop_per_s", profile->useful_work.flops);
    put_rate(profile, list, "gb_per_s", profile->useful_work.bytes);
}

void useful_work_add_rates(struct profile *profile)
{
    if (isnan(profile->useful_work.flops) && isnan(profile->useful_work.bytes))
        return;
    if (!metric_find(&profile->metrics, "total_duration_us")) {
        profile_warn(profile, "--flops and --bytes give no rate here: the result has no total time");
        return;
    }
    put_rates(profile, &profile->metrics);
    if (profile->kernels.count == 1)
        put_rates(profile, &profile->kernels.items[0]->metrics);
    struct coverage coverage = profile_coverage(profile);
    if (coverage_is_partial(coverage))
        profile_warn(profile, "--flops and --bytes are taken as the work of only the %s",
                     wording_coverage(&profile->arena, coverage));
}
