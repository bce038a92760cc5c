#include "output/html/selection.h"

#include "base/text.h"
#include "profile/kernel_name.h"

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
    chosen.total = chosen.main ? kernel_total_cost(profile, kernel) : NAN;
    return chosen;
}

static int by_falling_total(const void *left, const void *right)
{
    const struct chosen_kernel *a = left;
    const struct chosen_kernel *b = right;
    double a_total = isnan(a->total) ? -1 : a->total;
    double b_total = isnan(b->total) ? -1 : b->total;
    if (a_total != b_total)
        return a_total < b_total ? 1 : -1;
    return strcmp(a->kernel->symbol ? a->kernel->symbol : a->kernel->name,
                  b->kernel->symbol ? b->kernel->symbol : b->kernel->name);
}

/* Returns whether the kernel has the launch that the options ask for. */
static bool choose_launches(struct chosen_kernel *chosen, const struct profile *profile,
                            const struct report_options *options, size_t limit)
{
    const struct launch *launches = chosen->kernel->launches.items;
    const struct launch *asked = NULL;
    const struct launch *slowest = launches;
    if (!chosen->first_repeat_count)
        return false;
    for (size_t i = 0; i < chosen->first_repeat_count; i++) {
        if (!asked && options->launch_chosen && launches[i].index == options->launch_index)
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

bool selection_make(struct selection *out, const struct profile *profile, const struct report_options *options,
                    struct error *err)
{
    VECTOR_EACH (kernel, &profile->kernels) {
        struct chosen_kernel chosen = describe_kernel(profile, *kernel);
        out->total += isnan(chosen.total) ? 0 : chosen.total;
        if (kernel_is_selected(*kernel, options->kernel_glob))
            *VECTOR_PUSH(&out->kernels) = chosen;
    }
    if (options->kernel_glob && !out->kernels.count)
        return fail_unmatched(profile, options->kernel_glob, err);
    VECTOR_SORT(&out->kernels, by_falling_total);
    out->matching_count = out->kernels.count;
    if (out->kernels.count > KERNEL_LIMIT)
        out->kernels.count = KERNEL_LIMIT;

    bool launch_found = false;
    VECTOR_EACH (chosen, &out->kernels) {
        size_t share = LAUNCH_LIMIT / out->kernels.count;
        launch_found |=
            choose_launches(chosen, profile, options, share < KERNEL_LAUNCH_LIMIT ? share : KERNEL_LAUNCH_LIMIT);
    }
    if (options->launch_chosen && !launch_found)
        return fail(err, ERROR_INPUT, "no kernel has a launch %ld; `show --format json` lists the launches",
                    options->launch_index);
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
