/* Counters take a run of the program for each group that the chip can count at once. Together they are one result. */
#include "backend/rocprofv3/read/read.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

struct pass_list {
    VECTOR(struct profile *) profiles;
};

static void pass_list_release(struct pass_list *passes)
{
    VECTOR_EACH (profile, &passes->profiles)
        profile_free(*profile);
    free(passes->profiles.items);
}

static const struct kernel *find_kernel(const struct profile *profile, const char *name)
{
    size_t index = intern_find_text(&profile->kernel_keys, name);
    return index == INTERN_ABSENT ? NULL : profile->kernels.items[index];
}

/* Every run gives the times, so each becomes the median of the runs that launched the kernel as often. */
static void take_median_times(struct kernel *kernel, const struct pass_list *passes)
{
    AUTO_FREE const struct kernel **alike = xcalloc(passes->profiles.count, sizeof(*alike));
    AUTO_FREE double *values = xcalloc(passes->profiles.count, sizeof(*values));
    size_t count = 0;
    VECTOR_EACH (pass, &passes->profiles) {
        const struct kernel *other = find_kernel(*pass, kernel->name);
        if (other && other->launch_count == kernel->launch_count && other->launches.count == kernel->launches.count)
            alike[count++] = other;
    }
    VECTOR_EACH (metric, &kernel->metrics) {
        if (!text_ends_with(metric->name, "duration_us"))
            continue;
        for (size_t i = 0; i < count; i++)
            values[i] = metric_spread(metric_find(&alike[i]->metrics, metric->name)).median;
        metric->samples.items[0] = spread_of(values, count).median;
    }
    for (size_t launch = 0; launch < kernel->launches.count; launch++) {
        for (size_t i = 0; i < count; i++)
            values[i] = measure_get(&alike[i]->launches.items[launch].measures, "duration_us");
        measure_record(passes->profiles.items[0], &kernel->launches.items[launch].measures, "duration_us",
                       spread_of(values, count).median);
    }
}

/* Likewise the whole program's, which would else be the first run's, and disagree with its kernels'. */
static void take_median_totals(const struct pass_list *passes)
{
    AUTO_FREE double *values = xcalloc(passes->profiles.count, sizeof(*values));
    const metric_list *first = &passes->profiles.items[0]->metrics;
    double launches = metric_spread(metric_find(first, "kernel_launches")).median;
    VECTOR_EACH (metric, first) {
        if (!text_matches_any(metric->name, TEXT_LIST("kernel_time_us", "device_*")))
            continue;
        size_t count = 0;
        VECTOR_EACH (pass, &passes->profiles) {
            const struct metric *other = metric_find(&(*pass)->metrics, metric->name);
            if (other && metric_spread(metric_find(&(*pass)->metrics, "kernel_launches")).median == launches)
                values[count++] = metric_spread(other).median;
        }
        if (count)
            metric->samples.items[0] = spread_of(values, count).median;
    }
}

bool rocprofv3_read_passes(const struct strvec *folders, const struct launch_filter *filter, block_set blocks,
                           struct profile *profile, struct error *err)
{
    AUTO(pass_list_release) struct pass_list passes = {0};
    VECTOR_EACH (folder, folders) {
        AUTO_TALLY tally = {.filter = filter};
        struct profile *pass = *VECTOR_PUSH(&passes.profiles) = profile_new(profile->backend);
        if (!tally_read(&tally, *folder, err) || !rocprofv3_fill_profile(&tally, *folder, blocks, pass, err))
            return false;
        /* The runs are alike, so one timeline stands for them. */
        pass->sources.count = passes.profiles.count == 1;
    }
    if (!passes.profiles.count)
        return fail(err, ERROR_INPUT, "the result holds no run of the counters; profile again");
    VECTOR_EACH (kernel, &passes.profiles.items[0]->kernels)
        take_median_times(*kernel, &passes);
    take_median_totals(&passes);
    VECTOR_EACH (pass, &passes.profiles)
        profile_merge(profile, STEAL(pass), 0, MERGE_SUPPLEMENT);
    rocprofv3_settle_gaps(profile, blocks);
    return true;
}
