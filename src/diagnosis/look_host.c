#include "diagnosis/looks.h"

#include "base/text.h"
#include "profile/kernel_name.h"

static const double NOTABLE_SHARE = 0.1;
static const double BLOCKED_SHARE = 0.3;

static double sum_functions(const struct kernel *kernel)
{
    double total = kernel->omitted_function_cost;
    VECTOR_EACH (function, &kernel->functions)
        total += function->cost;
    return total;
}

static const char *cost_name(const struct profile *profile)
{
    return text_equal(profile->main_metric, "instructions") ? "instructions" : "sampled time";
}

struct sighting look_allocation(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double total = sum_functions(figures->kernel);
    double share = 0;
    VECTOR_EACH (function, &figures->kernel->functions)
        if (function->cost >= total / 1000 && text_matches_any(function->name, figures->platform->allocator_functions))
            share += function->cost / total;
    if (!(share >= NOTABLE_SHARE))
        return NOT_SEEN;
    /* What the callers spend on each allocation goes too, so the share is no bound. */
    return (struct sighting){
        arena_format(figures->arena, "the allocator takes %.0f%% of the %s", 100 * share, cost_name(figures->profile)),
        NAN, .share = share};
}

struct sighting look_hot_spot(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    const struct kernel *kernel = figures->kernel;
    double share = kernel->functions.count ? kernel->functions.items[0].cost / sum_functions(kernel) : 0;
    if (!(share >= NOTABLE_SHARE))
        return NOT_SEEN;
    AUTO_FREE char *name = kernel_name_brief(kernel->functions.items[0].name);
    return (struct sighting){arena_format(figures->arena, "%s itself takes %.0f%% of the %s", name, 100 * share,
                                          cost_name(figures->profile)),
                             NAN, .share = share};
}

struct sighting look_blocked(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double share = figures_get(figures, "sleep_time_us") / figures->duration_us;
    if (!(share >= BLOCKED_SHARE && share < 1))
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "it sleeps for %.0f%% of its time", 100 * share),
                             .gain = 1 / (1 - share)};
}

static struct sighting look_counted_misses(const struct kernel_figures *figures, enum miss_kind kind, const char *what)
{
    double share = figures_miss_share(figures, kind);
    if (!(share >= NOTABLE_SHARE))
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "%s cost roughly %.0f%% of the cycles", what, 100 * share),
                             NAN, .share = share};
}

struct sighting look_counted_cache_misses(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    return look_counted_misses(figures, MISS_CACHE, "misses of the last-level cache");
}

struct sighting look_counted_branch_misses(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    return look_counted_misses(figures, MISS_BRANCH, "mispredicted branches");
}
