/* From launches to kernels, and from passes to one profile. */
#include "profile/profile.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

static int compare_launches(const void *left, const void *right)
{
    const struct launch *a = left;
    const struct launch *b = right;
    if (a->repeat != b->repeat)
        return COMPARE(a->repeat, b->repeat);
    return a->device != b->device ? COMPARE(a->device, b->device) : COMPARE(a->index, b->index);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_cost *a = left;
    const struct line_cost *b = right;
    if (a->cost != b->cost)
        return COMPARE(b->cost, a->cost);
    int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : COMPARE(a->line, b->line);
}

static int compare_functions(const void *left, const void *right)
{
    const struct function_cost *a = left;
    const struct function_cost *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : strcmp(a->name, b->name);
}

static void add_median(struct profile *profile, struct kernel *kernel, const struct measure *like, double *scratch)
{
    size_t count = 0;
    VECTOR_EACH (launch, &kernel->launches) {
        double value = measure_get(&launch->measures, like->name);
        if (!isnan(value))
            scratch[count++] = value;
    }
    metric_add_sample(profile, &kernel->metrics, like->name, like->unit, spread_of(scratch, count).median);
}

void profile_finish(struct profile *profile)
{
    VECTOR_EACH (slot, &profile->kernels) {
        struct kernel *kernel = *slot;
        VECTOR_SORT(&kernel->launches, compare_launches);
        VECTOR_SORT(&kernel->lines, compare_lines);
        VECTOR_SORT(&kernel->functions, compare_functions);
        if (!kernel->launch_count)
            kernel->launch_count = kernel_listed_count(kernel);
        if (!kernel->itemised_count)
            kernel->itemised_count = kernel_listed_count(kernel);
        AUTO_FREE double *scratch = xcalloc(kernel->launches.count, sizeof(*scratch));
        VECTOR_EACH (launch, &kernel->launches)
            VECTOR_EACH (measure, &launch->measures)
                if (!metric_find(&kernel->metrics, measure->name))
                    add_median(profile, kernel, measure, scratch);
    }
    profile_derive_totals(profile);
}

static void merge_metrics(struct profile *into, metric_list *list, const metric_list *more, long repeat)
{
    VECTOR_EACH (metric, more) {
        const struct metric *known = metric_find(list, metric->name);
        if (metric->samples.count && (!known || known->samples.count <= (size_t)repeat))
            metric_add_sample(into, list, metric->name, metric->unit, metric->samples.items[0]);
    }
}

static void merge_sources(struct profile *into, detail_source_list *list, const detail_source_list *more)
{
    VECTOR_EACH (source, more)
        *ARENA_PUSH(&into->arena, list) = *source;
}

static void merge_launches(struct profile *into, struct kernel *kernel, struct kernel *more, long repeat, bool may_add)
{
    size_t sorted_count = kernel->launches.count;
    VECTOR_EACH (launch, &more->launches) {
        launch->repeat = repeat;
        struct launch *known =
            sorted_count ? bsearch(launch, kernel->launches.items, sorted_count, sizeof(*launch), compare_launches)
                         : NULL;
        if (!known) {
            if (may_add)
                *ARENA_PUSH(&into->arena, &kernel->launches) = *launch;
            continue;
        }
        VECTOR_EACH (measure, &launch->measures)
            if (isnan(measure_get(&known->measures, measure->name)))
                *ARENA_PUSH(&into->arena, &known->measures) = *measure;
        merge_sources(into, &known->sources, &launch->sources);
    }
    if (kernel->launches.count > sorted_count && sorted_count &&
        compare_launches(&kernel->launches.items[sorted_count - 1], &kernel->launches.items[sorted_count]) > 0)
        VECTOR_SORT(&kernel->launches, compare_launches);
}

static void merge_groups(struct profile *into, launch_group_list *groups, const launch_group_list *more, long repeat)
{
    AUTO_INTERN shapes = {0};
    VECTOR_EACH (group, groups)
        intern_add_text(&shapes, group->shape ? group->shape : "");
    VECTOR_EACH (group, more) {
        size_t index = intern_add_text(&shapes, group->shape ? group->shape : "");
        if (index == groups->count)
            *ARENA_PUSH(&into->arena, groups) = (struct launch_group){group->shape, group->launch_count, {0}};
        merge_metrics(into, &groups->items[index].metrics, &group->metrics, repeat);
    }
}

/* A cause that an earlier pass saw is not told twice. */
static void merge_leads(struct profile *into, finding_list *leads, const finding_list *more)
{
    const finding_list earlier = *leads;
    VECTOR_EACH (lead, more)
        if (!finding_find_like(&earlier, lead))
            *ARENA_PUSH(&into->arena, leads) = *lead;
    findings_take_places(leads, more);
}

static void merge_kernel(struct profile *into, struct kernel *kernel, struct kernel *more, long repeat, bool may_add)
{
    kernel->type = kernel->type ? kernel->type : more->type;
    kernel->deeper_command = kernel->deeper_command ? kernel->deeper_command : more->deeper_command;
    kernel->grid = kernel->grid ? kernel->grid : more->grid;
    kernel->block_dim = kernel->block_dim >= 0 ? kernel->block_dim : more->block_dim;
    kernel->launch_count = kernel->launch_count ? kernel->launch_count : more->launch_count;
    if (!kernel->limiter.verdict)
        kernel->limiter.verdict = more->limiter.verdict;
    if (!kernel->itemised_count || (!kernel->lines.count && more->lines.count))
        kernel->itemised_count = more->itemised_count;
    if (!kernel->lines.count && more->lines.count)
        kernel->lines = more->lines;
    if (!kernel->functions.count)
        kernel->functions = more->functions;
    VECTOR_EACH (remark, &more->remarks)
        if (!repeat)
            text_list_add(into, &kernel->remarks, *remark);
    if (!repeat)
        merge_leads(into, &kernel->leads, &more->leads);
    merge_metrics(into, &kernel->metrics, &more->metrics, repeat);
    if (may_add)
        merge_groups(into, &kernel->groups, &more->groups, repeat);
    merge_launches(into, kernel, more, repeat, may_add);
}

struct kernel *profile_find_twin(const struct profile *profile, const struct kernel *kernel)
{
    size_t index = intern_find_text(&profile->kernel_keys, kernel->symbol ? kernel->symbol : kernel->name);
    if (index != INTERN_ABSENT)
        return profile->kernels.items[index];
    VECTOR_EACH (known, &profile->kernels)
        if (text_equal((*known)->name, kernel->name))
            return *known;
    return NULL;
}

/* A supplement may have captured other launches than the measurement, so its sums are not the case's. */
static void drop_totals(struct profile *pass)
{
    metric_remove(&pass->metrics, profile_total(pass));
    VECTOR_EACH (kernel, &pass->kernels)
        metric_remove(&(*kernel)->metrics, kernel_total(pass, *kernel));
}

static void check_exactness(struct profile *profile)
{
    struct spread total = metric_spread(profile_total(profile));
    if (!profile->exact || !(total.minimum < total.maximum))
        return;
    profile->exact = false;
    profile_warn(profile, "two runs of the same program gave different counts, so they are not exact: its work may "
                          "depend on the clock, on chance or on the order of its threads");
}

void profile_merge(struct profile *into, struct profile *pass, long repeat, enum merge_mode mode)
{
    bool may_add = mode == MERGE_MEASUREMENT || !into->kernels.count;
    if (!may_add)
        drop_totals(pass);
    bool had_lines = false;
    VECTOR_EACH (kernel, &into->kernels)
        had_lines |= (*kernel)->lines.count > 0;
    if (!had_lines && pass->line_cost_unit)
        into->line_cost_unit = pass->line_cost_unit;
    into->program_line = into->program_line ? into->program_line : pass->program_line;
    if (!into->main_metric) {
        into->main_metric = pass->main_metric;
        into->exact = pass->exact;
    }
    VECTOR_EACH (slot, &pass->kernels) {
        struct kernel *kernel =
            may_add ? profile_kernel(into, (*slot)->name, (*slot)->symbol) : profile_find_twin(into, *slot);
        if (kernel)
            merge_kernel(into, kernel, *slot, repeat, may_add);
    }
    merge_metrics(into, &into->metrics, &pass->metrics, repeat);
    if (repeat)
        check_exactness(into);
    if (!repeat)
        merge_sources(into, &into->sources, &pass->sources);
    VECTOR_EACH (warning, &pass->warnings)
        text_list_add(into, &into->warnings, *warning);
    VECTOR_EACH (doubt, &pass->doubts)
        text_list_add(into, &into->doubts, *doubt);
    if (!into->census.known) {
        VECTOR_EACH (launched, &pass->census.kernels)
            profile_count_launches(into, launched->name, launched->symbol, launched->count);
        into->census.known = pass->census.known;
    }
    json_object_update_missing(into->conditions, pass->conditions);
    json_object_update_missing(into->gaps, pass->gaps);
    arena_absorb(&into->arena, &pass->arena);
    profile_free(pass);
}
