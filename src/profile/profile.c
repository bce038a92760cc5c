#include "profile/profile.h"

#include "base/dialect.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct profile *profile_new(const char *backend)
{
    struct profile *profile = xcalloc(1, sizeof(*profile));
    profile->backend = arena_copy(&profile->arena, backend);
    profile->useful_work.flops = profile->useful_work.bytes = NAN;
    profile->diagnosis = diagnosis_none();
    profile->conditions = json_object();
    profile->gaps = json_object();
    profile->provenance = json_object();
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    json_decref(profile->conditions);
    json_decref(profile->gaps);
    json_decref(profile->provenance);
    intern_release(&profile->kernel_keys);
    intern_release(&profile->census.keys);
    arena_release(&profile->arena);
    free(profile);
}

void profile_auto_free(struct profile **profile)
{
    profile_free(STEAL(profile));
}

struct kernel *profile_kernel(struct profile *profile, const char *name, const char *symbol)
{
    size_t index = intern_add_text(&profile->kernel_keys, symbol ? symbol : name);
    if (index == profile->kernels.count) {
        struct kernel *kernel = arena_allocate(&profile->arena, sizeof(*kernel));
        kernel->name = arena_copy(&profile->arena, name);
        kernel->symbol = text_equal(symbol, name) ? NULL : arena_copy(&profile->arena, symbol);
        kernel->block_dim = -1;
        kernel->limiter.percent = NAN;
        kernel->diagnosis = diagnosis_none();
        *ARENA_PUSH(&profile->arena, &profile->kernels) = kernel;
    }
    return profile->kernels.items[index];
}

struct launch *kernel_add_launch(struct profile *profile, struct kernel *kernel, long index, long device)
{
    struct launch *launch = ARENA_PUSH(&profile->arena, &kernel->launches);
    launch->index = index;
    launch->device = device;
    return launch;
}

static struct measure *measure_find(const measure_list *list, const char *name)
{
    VECTOR_EACH (measure, list)
        if (measure->name == name || strcmp(measure->name, name) == 0)
            return measure;
    return NULL;
}

void measure_record(struct profile *profile, measure_list *list, const char *name, double value)
{
    if (!isfinite(value))
        return;
    struct measure *measure = measure_find(list, name);
    *(measure ? measure : ARENA_PUSH(&profile->arena, list)) = (struct measure){name, metric_unit(name), value};
}

double measure_get(const measure_list *list, const char *name)
{
    const struct measure *measure = measure_find(list, name);
    return measure ? measure->value : (double)NAN;
}

const struct metric *metric_find(const metric_list *list, const char *name)
{
    VECTOR_EACH (metric, list)
        if (text_equal(metric->name, name))
            return metric;
    return NULL;
}

void metric_add_sample(struct profile *profile, metric_list *list, const char *name, const char *unit, double value)
{
    if (!isfinite(value))
        return;
    struct metric *metric = (struct metric *)metric_find(list, name);
    if (!metric) {
        metric = ARENA_PUSH(&profile->arena, list);
        metric->name = name;
        metric->unit = unit;
    }
    *ARENA_PUSH(&profile->arena, &metric->samples) = value;
}

void metric_remove(metric_list *list, const struct metric *metric)
{
    if (!metric)
        return;
    size_t index = (size_t)(metric - list->items);
    list->count--;
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(*list->items));
}

void metric_record(struct profile *profile, metric_list *list, const char *name, double value)
{
    metric_add_sample(profile, list, name, metric_unit(name), value);
}

void text_list_add(struct profile *profile, text_list *list, const char *text)
{
    AUTO_FREE char *spoken = dialect_apply(text);
    VECTOR_EACH (item, list)
        if (text_equal(*item, spoken))
            return;
    const char *copy = arena_copy(&profile->arena, spoken);
    *ARENA_PUSH(&profile->arena, list) = copy;
}

__attribute__((format(printf, 3, 0))) static void add_formatted(struct profile *profile, text_list *list,
                                                                const char *format, va_list arguments)
{
    AUTO_STRBUF text = {0};
    strbuf_vformat(&text, format, arguments);
    text_list_add(profile, list, text.data);
}

void profile_warn(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(profile, &profile->warnings, format, arguments);
    va_end(arguments);
}

void profile_doubt(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(profile, &profile->doubts, format, arguments);
    va_end(arguments);
}

void profile_count_launches(struct profile *profile, const char *name, const char *symbol, long count)
{
    struct census *census = &profile->census;
    size_t index = intern_add_text(&census->keys, symbol ? symbol : name);
    if (index == census->kernels.count)
        *ARENA_PUSH(&profile->arena, &census->kernels) =
            (struct launched_kernel){arena_copy(&profile->arena, name),
                                     text_equal(symbol, name) ? NULL : arena_copy(&profile->arena, symbol), 0};
    census->kernels.items[index].count += count;
    census->known = true;
}

char *profile_short_path(const struct profile *profile, const char *path)
{
    static const char *const roots[] = {"source_root", "build_root", "lines_build_root"};
    const char *rest = path;
    const char *prefix = "";
    for (size_t i = 0; i < ARRAY_SIZE(roots); i++) {
        AUTO_FREE char *root = json_get_bytes(profile->provenance, roots[i]);
        const char *below = root ? path_below(root, path) : NULL;
        if (below && strlen(below) < strlen(rest)) {
            rest = below;
            prefix = i ? PROFILE_BUILD_PREFIX : "";
        }
    }
    return xasprintf("%s%s", prefix, rest);
}

static const char *shorten(struct profile *profile, const char *file)
{
    AUTO_FREE char *path = file && *file == '/' ? profile_short_path(profile, file) : NULL;
    return path ? arena_copy(&profile->arena, path) : file;
}

void profile_shorten_paths(struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels) {
        VECTOR_EACH (line, &(*kernel)->lines)
            line->file = shorten(profile, line->file);
        VECTOR_EACH (function, &(*kernel)->functions)
            function->file = shorten(profile, function->file);
    }
}

/* Puts at `rank` the value that sorting would, with none larger before it and none smaller after it. */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    uint64_t random = 0;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[low + (ptrdiff_t)(random >> 33) % (high - low + 1)];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (pivot < values[right])
                right--;
            if (left > right)
                break;
            double moved = values[left];
            values[left++] = values[right];
            values[right--] = moved;
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
}

struct spread spread_of(const double *values, size_t count)
{
    if (!count)
        return (struct spread){NAN, NAN, NAN};
    AUTO_FREE double *copy = xcalloc(count, sizeof(*copy));
    memcpy(copy, values, count * sizeof(*copy));
    size_t middle = count / 2;
    select_rank(copy, (ptrdiff_t)count, (ptrdiff_t)middle);
    struct spread spread = {.minimum = copy[middle], .maximum = copy[middle]};
    double below = copy[count % 2 ? middle : 0];
    for (size_t i = 0; i < middle; i++) {
        spread.minimum = copy[i] < spread.minimum ? copy[i] : spread.minimum;
        below = copy[i] > below ? copy[i] : below;
    }
    for (size_t i = middle; i < count; i++)
        spread.maximum = copy[i] > spread.maximum ? copy[i] : spread.maximum;
    spread.median = below / 2 + copy[middle] / 2;
    return spread;
}

struct spread metric_spread(const struct metric *metric)
{
    return metric ? spread_of(metric->samples.items, metric->samples.count) : spread_of(NULL, 0);
}

double kernel_cost_per_launch(const struct kernel *kernel, double cost)
{
    return kernel->itemised_count > 1 ? cost / (double)kernel->itemised_count : cost;
}

double kernel_total_line_cost(const struct profile *profile, const struct kernel *kernel)
{
    bool is_time = text_equal(profile->line_cost_unit, "us");
    if (!profile->exact && !is_time && !text_equal(profile->line_cost_unit, "samples"))
        return 0;
    double total = kernel->omitted_line_cost;
    VECTOR_EACH (line, &kernel->lines)
        total += line->cost;
    if (is_time)
        return fmax(total, metric_spread(metric_find(&kernel->metrics, "cpu_time_us")).median);
    if (!text_equal(profile->line_cost_unit, profile->main_metric))
        return total;
    /* Code with no line table has a cost too. */
    double whole = kernel->itemised_count >= kernel->launch_count ? kernel_total_cost(profile, kernel) : 0;
    VECTOR_EACH (launch, &kernel->launches)
        if (kernel->itemised_count < kernel->launch_count && launch->repeat == kernel->launches.items[0].repeat)
            whole += measure_get(&launch->measures, profile->main_metric);
    return fmax(total, whole);
}

long kernel_listed_count(const struct kernel *kernel)
{
    long count = 0;
    VECTOR_EACH (launch, &kernel->launches)
        count += launch->repeat == kernel->launches.items[0].repeat;
    return count;
}

double kernel_total_cost(const struct profile *profile, const struct kernel *kernel)
{
    AUTO_FREE char *name = total_metric_name(profile->main_metric);
    double total = metric_spread(metric_find(&kernel->metrics, name)).median;
    double median = metric_spread(metric_find(&kernel->metrics, profile->main_metric)).median;
    return !isnan(total) ? total : isnan(median) ? 0 : median * fmax(1, (double)kernel->launch_count);
}
