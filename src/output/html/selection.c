#include "output/html/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KERNEL_LIMIT = 200, LAUNCH_LIMIT = 2000, KERNEL_LAUNCH_LIMIT = 200, NAMED_KERNEL_LIMIT = 10 };

double selection_launch_cost(const struct profile *profile, const struct launch *launch)
{
    return profile->main_metric ? measure_get(&launch->measures, profile->main_metric) : NAN;
}

static struct chosen_kernel describe_kernel(const struct profile *profile, const struct kernel *kernel)
{
    struct chosen_kernel chosen = {
        .kernel = kernel, .main = profile->main_metric ? metric_find(&kernel->metrics, profile->main_metric) : NULL};
    VECTOR_EACH (launch, &kernel->launches)
        chosen.first_repeat_count += launch->repeat == kernel->launches.items[0].repeat;
    return chosen;
}

/* Returns whether the kernel has the launch that is asked for. */
static bool choose_launches(struct chosen_kernel *chosen, const struct profile *profile, long launch_index,
                            size_t limit)
{
    const struct launch *launches = chosen->kernel->launches.items;
    const struct launch *asked = NULL;
    const struct launch *slowest = launches;
    if (!chosen->first_repeat_count)
        return false;
    for (size_t i = 0; i < chosen->first_repeat_count; i++) {
        if (!asked && launch_index >= 0 && launches[i].index == launch_index)
            asked = &launches[i];
        if (selection_launch_cost(profile, &launches[i]) > selection_launch_cost(profile, slowest))
            slowest = &launches[i];
    }
    const struct launch *leader = asked ? asked : launches;
    VECTOR_PUSH(&chosen->launches)->launch = leader;
    if (slowest != leader)
        VECTOR_PUSH(&chosen->launches)->launch = slowest;
    for (size_t i = 0; i < chosen->first_repeat_count && chosen->launches.count < limit; i++)
        if (&launches[i] != leader && &launches[i] != slowest)
            VECTOR_PUSH(&chosen->launches)->launch = &launches[i];
    return asked != NULL;
}

static bool fail_unmatched(const struct profile *profile, const char *glob, struct error *err)
{
    AUTO_STRBUF names = {0};
    for (size_t i = 0; i < profile->kernels.count && i <= NAMED_KERNEL_LIMIT; i++)
        strbuf_add_item(&names, ", ", i < NAMED_KERNEL_LIMIT ? profile->kernels.items[i]->name : "...");
    return fail(err, ERROR_INPUT, "no kernel matches \"%s\"; the result has: %s", glob,
                names.length ? names.data : "none");
}

static void put_first(struct kernel_order *order, const struct kernel *leader)
{
    for (size_t i = 1; i < order->kernels.count; i++) {
        struct ordered_kernel entry = order->kernels.items[i];
        if (entry.kernel != leader)
            continue;
        memmove(order->kernels.items + 1, order->kernels.items, i * sizeof(entry));
        order->kernels.items[0] = entry;
    }
}

bool selection_make(struct selection *out, const struct profile *profile, const char *kernel_glob, long launch_index,
                    const struct kernel *leader, struct error *err)
{
    out->order = kernel_order_make(&out->arena, profile, kernel_glob, KERNEL_LIMIT);
    if (kernel_glob && !out->order.kernels.count)
        return fail_unmatched(profile, kernel_glob, err);
    put_first(&out->order, leader);
    VECTOR_EACH (entry, &out->order.kernels) {
        struct chosen_kernel chosen = describe_kernel(profile, entry->kernel);
        chosen.line_texts = arena_allocate(&out->arena, HOT_LINE_COUNT * sizeof(*chosen.line_texts));
        entry->line_texts = chosen.line_texts;
        *VECTOR_PUSH(&out->kernels) = chosen;
    }

    bool launch_found = false;
    VECTOR_EACH (chosen, &out->kernels) {
        size_t share = LAUNCH_LIMIT / out->kernels.count;
        launch_found |=
            choose_launches(chosen, profile, launch_index, share < KERNEL_LAUNCH_LIMIT ? share : KERNEL_LAUNCH_LIMIT);
    }
    if (launch_index >= 0 && !launch_found)
        return fail(err, ERROR_INPUT, "no kernel has a launch %ld; `show --format json` lists the launches",
                    launch_index);
    return true;
}

void selection_release(struct selection *selection)
{
    VECTOR_EACH (chosen, &selection->kernels) {
        VECTOR_EACH (launch, &chosen->launches)
            json_decref(launch->detail);
        free(chosen->launches.items);
    }
    free(selection->kernels.items);
    arena_release(&selection->arena);
}
