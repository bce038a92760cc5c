/* From the tally of a trace to the profile. */
#include "backend/rocprofv3/read/read.h"

#include "backend/rocprofv3/read/counters.h"
#include "backend/rocprofv3/read/files.h"
#include "base/json.h"
#include "base/text.h"
#include "profile/detail.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { NAMES_SHOWN = 5 };

static const struct {
    enum slice_key key;
    const char *name;
} launch_shape_rows[] = {
    {KEY_GRID_SIZE, "threads"},
    {KEY_WORKGROUP_SIZE, "threads_per_block"},
    {KEY_LDS_BYTES, "shared_memory_per_block_bytes"},
    {KEY_SCRATCH_BYTES, "scratch_per_thread_bytes"},
    {KEY_VECTOR_REGISTERS, "registers_per_thread"},
    {KEY_ACCUMULATOR_REGISTERS, "accumulator_registers"},
    {KEY_SCALAR_REGISTERS, "scalar_registers"},
};

static int compare_totals(const void *left, const void *right)
{
    const struct tallied_kernel *a = *(struct tallied_kernel *const *)left;
    const struct tallied_kernel *b = *(struct tallied_kernel *const *)right;
    if (a->timing.total_ns != b->timing.total_ns)
        return a->timing.total_ns < b->timing.total_ns ? 1 : -1;
    return strcmp(a->name, b->name);
}

static int compare_launches(const void *left, const void *right)
{
    const struct listed_launch *a = left;
    const struct listed_launch *b = right;
    if (a->device != b->device)
        return a->device > b->device ? 1 : -1;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static const char *describe_shape(struct arena *arena, const struct listed_launch *launch)
{
    if (launch->threads < 0)
        return NULL;
    if (launch->threads_per_block < 0)
        return arena_format(arena, "grid %" PRId64, launch->threads);
    return arena_format(arena, "grid %" PRId64 ", block %" PRId64, launch->threads, launch->threads_per_block);
}

static void add_launches(struct profile *profile, struct kernel *kernel, struct tallied_kernel *row)
{
    VECTOR_SORT(&row->launches, compare_launches);
    long index = 0;
    VECTOR_EACH (listed, &row->launches) {
        index = listed > row->launches.items && listed[-1].device == listed->device ? index + 1 : 0;
        struct launch *launch = kernel_add_launch(profile, kernel, index, listed->device);
        launch->shape = describe_shape(&profile->arena, listed);
        measure_record(profile, &launch->measures, "duration_us", (double)listed->duration_ns / 1e3);
        counter_list_record(profile, &listed->counters, &launch->measures);
    }
    if (row->launches.count && row->launches.count < row->timing.count)
        profile_warn(profile, "at most 1,000 launches of a kernel, and 10,000 in all, are listed one by one; "
                              "the figures cover every launch");
}

static void add_kernel(struct profile *profile, const struct trace_tally *tally, struct tallied_kernel *row)
{
    struct kernel *kernel = profile_kernel(profile, row->name, NULL);
    kernel->type = text_starts_with(row->name, "__amd_rocclr_") ? "runtime" : "hip";
    kernel->launch_count = (long)row->timing.count;
    int64_t threads = row->values[KEY_GRID_SIZE];
    int64_t per_block = row->values[KEY_WORKGROUP_SIZE];
    if (threads >= 0)
        kernel->grid = arena_format(&profile->arena, "%" PRId64 "%s", threads, row->grid_varies ? " (varies)" : "");
    if (threads > 0 && per_block > 0)
        kernel->block_dim = (threads - 1) / per_block + 1;
    add_launches(profile, kernel, row);

    metric_list *metrics = &kernel->metrics;
    double median_ns = spread_of(row->durations_ns.items, row->durations_ns.count).median;
    metric_record(profile, metrics, "duration_us", median_ns / 1e3);
    metric_record(profile, metrics, "total_duration_us", row->timing.total_ns / 1e3);
    metric_record(profile, metrics, "min_duration_us", row->timing.minimum_ns / 1e3);
    metric_record(profile, metrics, "max_duration_us", row->timing.maximum_ns / 1e3);
    metric_record(profile, metrics, "launches", (double)row->timing.count);
    metric_record(profile, metrics, "kernel_time_pct", 100 * row->timing.total_ns / tally->all_kernels.total_ns);
    for (size_t i = 0; i < ARRAY_SIZE(launch_shape_rows); i++)
        if (row->values[launch_shape_rows[i].key] >= 0)
            metric_record(profile, metrics, launch_shape_rows[i].name, (double)row->values[launch_shape_rows[i].key]);
    if (!row->grid_varies && row->values[KEY_GRID_X] > 0 && row->values[KEY_WORKGROUP_X] > 0)
        rocprofv3_set_grid(profile, kernel, &row->values[KEY_GRID_X], &row->values[KEY_WORKGROUP_X]);
    if (tally->has_only_totals)
        profile_warn(profile, "statistics list no launch, so a duration is the mean and not the median; the "
                              "kernel_trace.csv or the database of the same run has each launch");
    else if (row->durations_ns.count < row->timing.count)
        profile_warn(profile, "the run has too many launches to keep every duration, so medians come from a uniform "
                              "sample; counts, totals, minima and maxima are exact");
}

/* Adds to the whole program's metric called `stem`_`ending`. */
static void accumulate(struct profile *profile, const char *stem, const char *ending, double value)
{
    AUTO_FREE char *name = xasprintf("%s_%s", stem, ending);
    const struct metric *known = metric_find(&profile->metrics, name);
    if (known && isfinite(value))
        known->samples.items[0] += value;
    else if (!known)
        metric_record(profile, &profile->metrics, arena_copy(&profile->arena, name), value);
}

static bool is_metric_word(const char *text)
{
    return strlen(text) <= 32 && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static void add_activities(struct profile *profile, const struct trace_tally *tally)
{
    enum { METRIC_LIMIT = 100 };
    VECTOR_EACH (slot, &tally->activities) {
        const struct tallied_activity *row = *slot;
        if (row->kind == SLICE_COPY) {
            AUTO_FREE char *stem = xasprintf("copy_%s", copy_direction(row->name));
            accumulate(profile, stem, "count", (double)row->timing.count);
            accumulate(profile, stem, "bytes", row->bytes);
            accumulate(profile, stem, "us", row->timing.total_ns / 1e3);
        } else if (row->kind == SLICE_CALL && is_metric_word(row->category) && profile->metrics.count < METRIC_LIMIT) {
            accumulate(profile, row->category, "calls", (double)row->timing.count);
            accumulate(profile, row->category, "us", row->timing.total_ns / 1e3);
        }
    }
}

static void add_device_time(struct profile *profile, struct trace_tally *tally)
{
    double busy_ns = 0;
    double span_ns = 0;
    VECTOR_EACH (device, &tally->devices) {
        struct busy_total total = busy_sum(&device->busy);
        busy_ns += (double)total.busy_ns;
        span_ns += (double)total.span_ns;
        if (total.is_upper_bound)
            profile_warn(profile, "the run is too long to find every overlap between kernels and copies, so the "
                                  "device's busy time is an upper bound");
    }
    metric_record(profile, &profile->metrics, "kernel_launches", (double)tally->all_kernels.count);
    metric_record(profile, &profile->metrics, "kernel_time_us", tally->all_kernels.total_ns / 1e3);
    if (tally->has_only_totals)
        return;
    metric_record(profile, &profile->metrics, "device_busy_us", busy_ns / 1e3);
    metric_record(profile, &profile->metrics, "device_idle_us", (span_ns - busy_ns) / 1e3);
    metric_record(profile, &profile->metrics, "device_busy_pct", 100 * busy_ns / span_ns);
}

const char *rocprofv3_why_unavailable(enum block block)
{
    if (block == BLOCK_ROOFLINE)
        return "rocprofv3's basic counters count no arithmetic";
    return "a rocprofv3 trace does not look inside kernels";
}

static bool explain_no_launch(const struct trace_tally *tally, const char *location, struct error *err)
{
    if (!tally->kernels.count) {
        AUTO_FREE char *problems = strvec_join(&tally->reader.problems, "; ");
        return fail(err, ERROR_INPUT, "no kernels: %s holds %" PRIu64 " other slices but no kernel launch; %s",
                    location, tally->slice_count,
                    *problems ? problems : "check that the program launches one, and that --kernel-trace was on");
    }
    AUTO_STRBUF names = {0};
    for (size_t i = 0; i < tally->kernels.count && i <= NAMES_SHOWN; i++)
        strbuf_add_item(&names, "; ", i < NAMES_SHOWN ? tally->kernels.items[i]->name : "...");
    return fail(err, ERROR_INPUT,
                "no kernels: --kernel-name, --warm-up and --launch-skip-before-match leave none of the %" PRIu64
                " launches of %s",
                tally->all_kernels.count, names.data);
}

static bool has_measure(const struct profile *profile, const char *glob)
{
    VECTOR_EACH (kernel, &profile->kernels)
        VECTOR_EACH (launch, &(*kernel)->launches)
            VECTOR_EACH (measure, &launch->measures)
                if (text_matches(measure->name, glob))
                    return true;
    return false;
}

void rocprofv3_settle_gaps(struct profile *profile, block_set blocks)
{
    static const char *const rows[][2] = {{"compute", "pipe_*"}, {"cache", "l2_hit_pct"}, {"advice", "pipe_*"}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        if (has_measure(profile, rows[i][1]))
            json_object_del(profile->gaps, rows[i][0]);
        else if (blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL))
            json_put_text(profile->gaps, rows[i][0],
                          "a rocprofv3 trace holds times, not hardware counters; --feature compute collects them");
    }
    if (has_measure(profile, "occupancy_pct"))
        json_object_del(profile->gaps, "occupancy");
    else
        json_put_text(profile->gaps, "occupancy", "the counter OccupancyPercent was not collected");
}

static void add_cautions(const struct trace_tally *tally, struct profile *profile)
{
    VECTOR_EACH (problem, &tally->reader.problems)
        profile_doubt(profile, "%s", *problem);
    VECTOR_EACH (caution, &tally->cautions)
        profile_warn(profile, "%s", *caution);
    if (tally->reader.may_be_trimmed)
        profile_warn(profile, "ROCm 7's Perfetto trace shortens kernels that overlap, and some here may have; the "
                              "database or the kernel_trace.csv of the same run has their true times");
}

bool rocprofv3_fill_profile(struct trace_tally *tally, const char *location, block_set blocks, struct profile *profile,
                            struct error *err)
{
    if (!tally->chosen_count)
        return explain_no_launch(tally, location, err);
    profile->main_metric = "duration_us";
    add_cautions(tally, profile);
    VECTOR_SORT(&tally->kernels, compare_totals);
    VECTOR_EACH (row, &tally->kernels) {
        if ((*row)->timing.count)
            add_kernel(profile, tally, *row);
        if ((*row)->is_chosen && !tally->reader.problems.count)
            profile_count_launches(profile, (*row)->name, NULL, (*row)->launched_count);
    }
    add_device_time(profile, tally);
    add_activities(profile, tally);
    rocprofv3_read_companions(location, profile);

    for (const struct feature_row *feature = feature_rows; feature->name; feature++)
        if (!(ROCPROFV3_BLOCKS & BLOCK_BIT(feature->primary)))
            json_put_text(profile->gaps, feature->name, rocprofv3_why_unavailable(feature->primary));
    rocprofv3_settle_gaps(profile, blocks);
    *ARENA_PUSH(&profile->arena, &profile->sources) =
        (struct detail_source){.load = rocprofv3_load_detail,
                               .path = arena_copy(&profile->arena, location),
                               /* Only the pass that serves the timeline is sure to have traced the API calls. */
                               .leading_parts = blocks & BLOCK_BIT(BLOCK_TIMELINE) ? DETAIL_ALL : 0};
    return true;
}

bool rocprofv3_read(const struct native *native, struct profile *profile, struct error *err)
{
    AUTO_LAUNCH_FILTER filter = {0};
    AUTO_TALLY tally = {.filter = &filter};
    AUTO_STRVEC passes = {0};
    trace_list_passes(native->path, &passes);
    if (!launch_filter_init(&filter, native->findings, err))
        return false;
    if (passes.count)
        return rocprofv3_read_passes(&passes, &filter, native->blocks, profile, err);
    return tally_read(&tally, native->path, err) &&
           rocprofv3_fill_profile(&tally, native->path, native->blocks, profile, err);
}

void rocprofv3_recognise(const char *path, struct strvec *results)
{
    AUTO_STRVEC passes = {0};
    trace_list_passes(path, &passes);
    if (passes.count)
        strvec_push(results, path);
    else
        trace_list_runs(path, results);
}
