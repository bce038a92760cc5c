#include "profile/startup.h"

#include "base/text.h"

#include <string.h>

static bool leaves_out_startup(const struct profile *profile)
{
    return json_object_get(profile->conditions, CONDITION_STARTUP) && profile->kernels.count == 1;
}

static metric_list add_back(const metric_list *metrics, const struct kernel *kernel, struct arena *arena)
{
    metric_list sums = {0};
    VECTOR_EACH (metric, metrics) {
        const char *counted = metric->name + (text_starts_with(metric->name, "total_") ? strlen("total_") : 0);
        AUTO_FREE char *name = xasprintf(STARTUP_PREFIX "%s", counted);
        const struct metric *startup = metric_find(&kernel->metrics, name);
        if (!startup || startup->samples.count != metric->samples.count)
            continue;
        struct metric sum = {.name = metric->name, .unit = metric->unit};
        for (size_t i = 0; i < metric->samples.count; i++)
            *ARENA_PUSH(arena, &sum.samples) = metric->samples.items[i] + startup->samples.items[i];
        *ARENA_PUSH(arena, &sums) = sum;
    }
    return sums;
}

const struct profile *startup_match(const struct profile *profile, const struct profile *other, struct arena *arena)
{
    if (!profile || !other || !leaves_out_startup(profile) || leaves_out_startup(other) || other->kernels.count != 1 ||
        !text_equal(other->kernels.items[0]->type, profile->kernels.items[0]->type))
        return profile;
    const struct kernel *original = profile->kernels.items[0];
    struct kernel *kernel = arena_allocate(arena, sizeof(*kernel));
    *kernel = *original;
    kernel->metrics = add_back(&original->metrics, original, arena);
    /* The start-up's lines and functions would seem to have vanished. */
    kernel->lines.count = kernel->functions.count = 0;
    kernel->omitted_line_cost = kernel->omitted_function_cost = 0;
    kernel->groups = (launch_group_list){0};
    VECTOR_EACH (group, &original->groups)
        *ARENA_PUSH(arena, &kernel->groups) =
            (struct launch_group){group->shape, group->launch_count, add_back(&group->metrics, original, arena)};
    struct profile *copy = arena_allocate(arena, sizeof(*copy));
    *copy = *profile;
    copy->metrics = add_back(&profile->metrics, original, arena);
    memset(&copy->kernels, 0, sizeof(copy->kernels));
    *ARENA_PUSH(arena, &copy->kernels) = kernel;
    return copy;
}
