/* The rules of a whole program. Their gains divide the span from the device's first activity to its last. */
#include "diagnosis/rules.h"

#include "base/text.h"

/* Between fewer launches, the gaps are the program's setting up, not its rhythm. */
enum { FEWEST_LAUNCHES = 4 };
static const double NOTABLE_SHARE = 0.2;

static double get(const struct profile *profile, const char *name)
{
    return metric_spread(metric_find(&profile->metrics, name)).median;
}

double program_span_us(const struct profile *profile)
{
    return get(profile, "device_busy_us") + get(profile, "device_idle_us");
}

static double count_launches(const struct profile *profile)
{
    double count = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        count += (double)(*kernel)->launch_count;
    return count;
}

static struct sighting look_host_gaps(struct profile *profile, UNUSED const struct platform *platform)
{
    double idle = get(profile, "device_idle_us") / program_span_us(profile);
    if (!(idle >= NOTABLE_SHARE && idle < 1) || count_launches(profile) < FEWEST_LAUNCHES)
        return NOT_SEEN;
    return (struct sighting){arena_format(&profile->arena,
                                          "the device is idle for %.3g%% of the %s from its first task to its last",
                                          100 * idle, figure_rounded(program_span_us(profile), "us").text),
                             .gain = 1 / (1 - idle)};
}

static struct sighting look_host_copies(struct profile *profile, UNUSED const struct platform *platform)
{
    double copying_us = 0;
    VECTOR_EACH (metric, &profile->metrics)
        copying_us += text_matches(metric->name, "copy_*host*_us") ? metric_spread(metric).median : 0;
    double share = copying_us / program_span_us(profile);
    if (!(share >= NOTABLE_SHARE && share < 1))
        return NOT_SEEN;
    return (struct sighting){arena_format(&profile->arena, "copies take %s, and the kernels %s",
                                          figure_rounded(copying_us, "us").text,
                                          figure_rounded(get(profile, "total_duration_us"), "us").text),
                             .gain = 1 / (1 - share)};
}

/* Kernels that run side by side make this an underestimate, so it bounds no gain. */
static struct sighting look_communication(struct profile *profile, UNUSED const struct platform *platform)
{
    double alone_us = get(profile, "device_busy_us") - get(profile, "kernel_time_us");
    double share = alone_us / program_span_us(profile);
    if (!(get(profile, "communication_us") > 0 && share >= NOTABLE_SHARE))
        return NOT_SEEN;
    return (struct sighting){
        arena_format(&profile->arena,
                     "the device only communicates for at least %.0f%% of the %s from its first task to its last",
                     floor(100 * share), figure_rounded(program_span_us(profile), "us").text),
        NAN, .share = share};
}

static struct sighting look_short_launches(struct profile *profile, const struct platform *platform)
{
    double count = 0;
    double time_us = 0;
    VECTOR_EACH (kernel, &profile->kernels) {
        if (!(kernel_total_cost(profile, *kernel) / (double)(*kernel)->launch_count <= platform->launch_bound_us))
            continue;
        count += (double)(*kernel)->launch_count;
        time_us += kernel_total_cost(profile, *kernel);
    }
    double share = time_us / get(profile, "total_duration_us");
    if (profile->kernels.count < 2 || count < FEWEST_LAUNCHES || !(share >= NOTABLE_SHARE))
        return NOT_SEEN;
    return (struct sighting){
        arena_format(&profile->arena,
                     "%s launches, of kernels that average %s or less, take %.0f%% of the kernels' time",
                     figure_exact(count, NULL).text, figure_rounded(platform->launch_bound_us, "us").text, 100 * share),
        NAN, .share = time_us / fmax(program_span_us(profile), time_us / share), .title = "Fuse the short kernels"};
}

const struct program_rule program_rules[] = {
    {"host_gaps", look_host_gaps},
    {"host_copies", look_host_copies},
    {"communication", look_communication},
    {"launch_overhead", look_short_launches},
    {0},
};
