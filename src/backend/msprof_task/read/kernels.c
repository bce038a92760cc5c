/* From the chosen tasks to kernels, with their shapes, launches and counters. */
#include "backend/msprof_task/read/read.h"

#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <stdlib.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

typedef VECTOR(double) time_list;

struct shape_tally {
    time_list durations_us;
    double total_ps;
    size_t first_task;
    double sample_weight; /* of all its samples */
};

struct kernel_tally {
    const struct task_kernel *row;
    struct kernel *kernel;
    double total_ps;
    VECTOR(uint32_t) groups;  /* by first launch */
    VECTOR(uint32_t) sampled; /* the tasks that have counters */
    VECTOR(uint32_t) listed;
    VECTOR(long) listed_indexes;
    VECTOR(long) device_counts; /* from device -1 on */
    time_list waits_us;
    double wait_ps;
};

struct run_tally {
    const struct task_list *list;
    struct shape_tally *shapes;
    struct kernel_tally *kernels;
    double total_ps;
};

static void run_tally_release(struct run_tally *tally)
{
    for (size_t i = 0; i < tally->list->groups.count; i++)
        free(tally->shapes[i].durations_us.items);
    for (struct kernel_tally *kernel = tally->kernels; kernel < tally->kernels + tally->list->kernels.count; kernel++) {
        free(kernel->groups.items);
        free(kernel->sampled.items);
        free(kernel->listed.items);
        free(kernel->listed_indexes.items);
        free(kernel->device_counts.items);
        free(kernel->waits_us.items);
    }
    free(tally->shapes);
    free(tally->kernels);
}

static void tally_task(struct run_tally *tally, uint32_t place, bool is_early)
{
    const struct task *task = &tally->list->tasks.items[place];
    struct shape_tally *shape = &tally->shapes[task->group];
    struct kernel_tally *kernel = &tally->kernels[tally->list->groups.items[task->group].kernel];
    size_t device = (size_t)(task->device + 1);
    while (kernel->device_counts.count <= device)
        *VECTOR_PUSH(&kernel->device_counts) = 0;
    long index = kernel->device_counts.items[device]++;
    if (is_early || !shape->durations_us.count) {
        *VECTOR_PUSH(&kernel->listed) = place;
        *VECTOR_PUSH(&kernel->listed_indexes) = index;
    }
    if (!shape->durations_us.count) {
        kernel->row = task_kernel_of(tally->list, task);
        shape->first_task = place;
        *VECTOR_PUSH(&kernel->groups) = task->group;
    }
    double duration_ps = task_picoseconds(task->duration_us);
    *VECTOR_PUSH(&shape->durations_us) = task->duration_us;
    shape->total_ps += duration_ps;
    kernel->total_ps += duration_ps;
    tally->total_ps += duration_ps;
    if (!isnan(task->wait_us)) {
        *VECTOR_PUSH(&kernel->waits_us) = task->wait_us;
        kernel->wait_ps += task_picoseconds(task->wait_us);
    }
    if (task->sample != NO_SAMPLE) {
        *VECTOR_PUSH(&kernel->sampled) = place;
        shape->sample_weight += tally->list->samples.items[task->sample].weight;
    }
}

struct weighted_value {
    double value;
    double weight;
};

static int by_rising_value(const void *left, const void *right)
{
    return COMPARE(((const struct weighted_value *)left)->value, ((const struct weighted_value *)right)->value);
}

/* With equal weights, it is the plain median. */
static double weighted_median(struct weighted_value *values, size_t count)
{
    sort_array(values, count, sizeof(*values), by_rising_value);
    double half = 0;
    for (size_t i = 0; i < count; i++)
        half += values[i].weight / 2;
    double below = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        below += values[i].weight;
        if (fabs(below - half) <= half * 1e-9)
            return values[i].value / 2 + values[i + 1].value / 2;
        if (below > half)
            return values[i].value;
    }
    return values[count - 1].value;
}

/* A percentage says where the time goes, so a shape counts by its time: many short launches would outvote the few
 * that matter. Any other counter stands beside the median duration, and counts by launches as that does. */
static void add_counter(const struct run_tally *tally, const struct kernel_tally *kernel, const struct measure *like,
                        struct profile *profile)
{
    AUTO_FREE struct weighted_value *values = xcalloc(kernel->sampled.count, sizeof(*values));
    size_t count = 0;
    bool by_time = text_equal(like->unit, "%");
    VECTOR_EACH (place, &kernel->sampled) {
        const struct task *task = &tally->list->tasks.items[*place];
        const struct counter_sample *sample = &tally->list->samples.items[task->sample];
        const struct shape_tally *shape = &tally->shapes[task->group];
        double value = measure_get(&sample->measures, like->name);
        double whole = by_time ? shape->total_ps : (double)shape->durations_us.count;
        if (!isnan(value))
            values[count++] = (struct weighted_value){value, whole * sample->weight / shape->sample_weight};
    }
    double median = round(weighted_median(values, count) * 1e6) / 1e6;
    metric_add_sample(profile, &kernel->kernel->metrics, like->name, like->unit, median);
}

static void add_counters(const struct run_tally *tally, const struct kernel_tally *kernel, struct profile *profile)
{
    const measure_list *before = &(measure_list){0};
    VECTOR_EACH (place, &kernel->sampled) {
        const measure_list *measures = &tally->list->samples.items[tally->list->tasks.items[*place].sample].measures;
        for (size_t i = 0; i < measures->count; i++) {
            /* The rows of a table share their names, which spares nearly every search. */
            bool was_seen = i < before->count && before->items[i].name == measures->items[i].name;
            if (!was_seen && !metric_find(&kernel->kernel->metrics, measures->items[i].name))
                add_counter(tally, kernel, &measures->items[i], profile);
        }
        before = measures;
    }
}

static void list_launches(const struct run_tally *tally, const struct kernel_tally *kernel, struct profile *profile)
{
    for (size_t i = 0; i < kernel->listed.count; i++) {
        const struct task *task = &tally->list->tasks.items[kernel->listed.items[i]];
        const measure_list counters =
            task->sample == NO_SAMPLE ? (measure_list){0} : tally->list->samples.items[task->sample].measures;
        struct launch *launch =
            kernel_add_launch(profile, kernel->kernel, kernel->listed_indexes.items[i], task->device);
        launch->shape = tally->list->groups.items[task->group].shape;
        ARENA_RESERVE(&profile->arena, &launch->measures, counters.count + 3);
        measure_record(profile, &launch->measures, "duration_us", task->duration_us);
        measure_record(profile, &launch->measures, "wait_us", task->wait_us);
        long block_dim = tally->list->groups.items[task->group].block_dim;
        if (kernel->groups.count > 1 && block_dim > 0)
            measure_record(profile, &launch->measures, "blocks", (double)block_dim);
        VECTOR_EACH (measure, &counters)
            *ARENA_PUSH(&profile->arena, &launch->measures) = *measure;
    }
}

static double median_time(struct spread spread)
{
    return round(spread.median * 1e6) / 1e6;
}

/* Returns the spread of all the kernel's durations. */
static struct spread add_groups(const struct run_tally *tally, const struct kernel_tally *kernel,
                                struct profile *profile)
{
    time_list all = {0};
    struct spread spread = {0};
    VECTOR_EACH (number, &kernel->groups) {
        const struct shape_tally *shape = &tally->shapes[*number];
        struct launch_group *group = ARENA_PUSH(&profile->arena, &kernel->kernel->groups);
        group->shape = tally->list->groups.items[*number].shape;
        group->launch_count = (long)shape->durations_us.count;
        kernel->kernel->launch_count += group->launch_count;
        spread = spread_of(shape->durations_us.items, shape->durations_us.count);
        metric_record(profile, &group->metrics, "duration_us", median_time(spread));
        metric_record(profile, &group->metrics, "total_duration_us", shape->total_ps / 1e6);
        for (size_t i = 0; kernel->groups.count > 1 && i < shape->durations_us.count; i++)
            *VECTOR_PUSH(&all) = shape->durations_us.items[i];
    }
    if (all.count)
        spread = spread_of(all.items, all.count);
    free(all.items);
    return spread;
}

static void add_times(const struct run_tally *tally, const struct kernel_tally *kernel, struct profile *profile)
{
    metric_list *metrics = &kernel->kernel->metrics;
    struct spread durations = add_groups(tally, kernel, profile);
    metric_record(profile, metrics, "duration_us", median_time(durations));
    metric_record(profile, metrics, "total_duration_us", kernel->total_ps / 1e6);
    metric_record(profile, metrics, "first_duration_us", tally->list->tasks.items[kernel->listed.items[0]].duration_us);
    metric_record(profile, metrics, "min_duration_us", durations.minimum);
    metric_record(profile, metrics, "max_duration_us", durations.maximum);
    if (kernel->waits_us.count) {
        metric_record(profile, metrics, "wait_us",
                      median_time(spread_of(kernel->waits_us.items, kernel->waits_us.count)));
        metric_record(profile, metrics, "total_wait_us", kernel->wait_ps / 1e6);
    }
    metric_record(profile, metrics, "launches", (double)kernel->kernel->launch_count);
    metric_record(profile, metrics, "kernel_time_pct", 100 * kernel->total_ps / tally->total_ps);
}

static struct typical_launch add_kernel(const struct run_tally *tally, struct kernel_tally *kernel,
                                        struct profile *profile)
{
    uint32_t costliest = kernel->groups.items[0];
    VECTOR_EACH (number, &kernel->groups)
        costliest = tally->shapes[*number].total_ps > tally->shapes[costliest].total_ps ? *number : costliest;
    AUTO_FREE char *name = kernel_name_readable(kernel->row->name);
    kernel->kernel = profile_kernel(profile, name, kernel->row->name);
    kernel->kernel->type = kernel->row->core;
    kernel->kernel->block_dim = tally->list->groups.items[costliest].block_dim;
    add_times(tally, kernel, profile);
    add_counters(tally, kernel, profile);
    list_launches(tally, kernel, profile);
    return (struct typical_launch){kernel->kernel, tally->shapes[costliest].first_task};
}

static int by_falling_total(const void *left, const void *right)
{
    const struct kernel_tally *a = left;
    const struct kernel_tally *b = right;
    return a->total_ps != b->total_ps ? COMPARE(b->total_ps, a->total_ps) : COMPARE(a->row, b->row);
}

typical_launch_list task_run_add_kernels(const struct task_run *run, struct profile *profile)
{
    const struct task_list *list = &run->list;
    AUTO(run_tally_release)
    struct run_tally tally = {.list = list,
                              .shapes = xcalloc(list->groups.count, sizeof(*tally.shapes)),
                              .kernels = xcalloc(list->kernels.count, sizeof(*tally.kernels))};
    for (size_t i = 0; i < run->chosen.count; i++)
        tally_task(&tally, run->chosen.items[i], i < TASK_LISTED_LIMIT);
    sort_array(tally.kernels, list->kernels.count, sizeof(*tally.kernels), by_falling_total);
    metric_record(profile, &profile->metrics, "total_duration_us", tally.total_ps / 1e6);
    typical_launch_list typical = {0};
    for (size_t i = 0; i < list->kernels.count; i++)
        if (tally.kernels[i].row)
            *VECTOR_PUSH(&typical) = add_kernel(&tally, &tally.kernels[i], profile);
    return typical;
}
