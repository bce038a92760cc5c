#include "backend/rocprofv3/read/tally.h"

#include "backend/rocprofv3/read/files.h"
#include "backend/rocprofv3/read/process.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_LIMIT_IN_ALL = 1 << 19, SAMPLE_FLOOR_PER_KERNEL = 1024 };

static void timing_merge(struct slice_timing *timing, const struct slice_timing *more)
{
    timing->minimum_ns = timing->count ? fmin(timing->minimum_ns, more->minimum_ns) : more->minimum_ns;
    timing->maximum_ns = fmax(timing->maximum_ns, more->maximum_ns);
    timing->total_ns += more->total_ns;
    timing->count += more->count;
}

static void timing_add(struct slice_timing *timing, uint64_t duration_ns)
{
    double value = (double)duration_ns;
    timing_merge(timing, &(struct slice_timing){1, value, value, value});
}

const char *copy_direction(const char *name)
{
    static const char *const directions[] = {"host_to_device", "device_to_host", "device_to_device", "host_to_host"};
    for (size_t i = 0; i < ARRAY_SIZE(directions); i++)
        if (strcasestr(name, directions[i]))
            return directions[i];
    return "other";
}

long slice_device(const struct slice *slice)
{
    if (slice->kind == SLICE_KERNEL)
        return slice->values[KEY_AGENT];
    if (strstr(slice->name->text, "TO_DEVICE"))
        return slice->values[KEY_DESTINATION_AGENT];
    return strstr(slice->name->text, "DEVICE_TO") ? slice->values[KEY_SOURCE_AGENT] : -1;
}

static void occupy_device(struct trace_tally *tally, const struct slice *slice)
{
    long agent = slice_device(slice);
    if (agent < 0 && slice->kind != SLICE_KERNEL)
        return;
    size_t index = 0;
    while (index < tally->devices.count && tally->devices.items[index].agent != agent)
        index++;
    if (index == TALLY_DEVICE_LIMIT) {
        strvec_push_unique(&tally->reader.problems, "busy time covers only the first 64 devices; trace fewer");
        return;
    }
    if (index == tally->devices.count)
        VECTOR_PUSH(&tally->devices)->agent = agent;
    busy_add(&tally->devices.items[index].busy, slice->start_ns, slice->start_ns + slice->duration_ns);
}

/* The trace names the kernel's descriptor; the CSV and the source name the function. */
static size_t length_without_suffix(const char *symbol)
{
    static const char *const suffixes[] = {" [clone .kd]", ".kd"};
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
        if (text_ends_with(symbol, suffixes[i]))
            return strlen(symbol) - strlen(suffixes[i]);
    return strlen(symbol);
}

static struct tallied_kernel *find_kernel(struct trace_tally *tally, struct trace_name *name)
{
    if (name->rows[SLICE_KERNEL])
        return name->rows[SLICE_KERNEL];
    size_t index = intern_add(&tally->kernel_names, name->text, length_without_suffix(name->text));
    if (index == tally->kernels.count) {
        struct tallied_kernel *row = arena_allocate(&tally->arena, sizeof(*row));
        row->name = tally->kernel_names.keys.items[index].bytes;
        row->is_chosen = launch_filter_takes_kernel(tally->filter, row->name);
        *VECTOR_PUSH(&tally->kernels) = row;
    }
    name->rows[SLICE_KERNEL] = tally->kernels.items[index];
    return name->rows[SLICE_KERNEL];
}

/* Reservoir sampling with a fixed seed, so that one trace always gives one median. */
static void sample_duration(struct trace_tally *tally, struct tallied_kernel *row, uint64_t duration_ns)
{
    if (tally->sample_count < SAMPLE_LIMIT_IN_ALL || row->durations_ns.count < SAMPLE_FLOOR_PER_KERNEL) {
        *VECTOR_PUSH(&row->durations_ns) = (double)duration_ns;
        tally->sample_count++;
        return;
    }
    tally->random = tally->random * 6364136223846793005U + 1442695040888963407U;
    uint64_t place = (tally->random >> 16) % row->timing.count;
    if (place < row->durations_ns.count)
        row->durations_ns.items[place] = (double)duration_ns;
}

static bool launch_counts(const struct trace_tally *tally, struct tallied_kernel *row)
{
    const struct launch_choice *choice = &tally->filter->choice;
    return row->is_chosen && (long)tally->all_kernels.count > choice->skip && row->seen_count++ >= choice->warm_up &&
           (choice->count <= 0 || (long)tally->chosen_count < choice->count);
}

static void add_launch(struct trace_tally *tally, struct tallied_kernel *row, const struct slice *slice)
{
    timing_add(&tally->all_kernels, slice->duration_ns);
    row->launched_count++;
    if (!launch_counts(tally, row))
        return;
    tally->chosen_count++;
    if (!row->timing.count)
        memcpy(row->values, slice->values, sizeof(row->values));
    row->grid_varies |= row->values[KEY_GRID_SIZE] != slice->values[KEY_GRID_SIZE];
    timing_add(&row->timing, slice->duration_ns);
    sample_duration(tally, row, slice->duration_ns);
    if (!row->launches.count ||
        (row->launches.count < TALLY_LISTED_PER_KERNEL && tally->listed_count < TALLY_LISTED_IN_ALL)) {
        *VECTOR_PUSH(&row->launches) = (struct listed_launch){slice->start_ns,
                                                              slice->duration_ns,
                                                              slice_device(slice),
                                                              slice->values[KEY_GRID_SIZE],
                                                              slice->values[KEY_WORKGROUP_SIZE],
                                                              slice->counters ? *slice->counters : (counter_list){0}};
        tally->listed_count++;
    }
}

static void add_activity(struct trace_tally *tally, const struct slice *slice)
{
    struct tallied_activity *row = slice->name->rows[slice->kind];
    if (!row) {
        row = slice->name->rows[slice->kind] = arena_allocate(&tally->arena, sizeof(*row));
        *row = (struct tallied_activity){slice->kind, slice->category, slice->name->text, .bytes = 0};
        *VECTOR_PUSH(&tally->activities) = row;
    }
    timing_add(&row->timing, slice->duration_ns);
    row->bytes += slice->values[KEY_COPY_BYTES] >= 0 ? (double)slice->values[KEY_COPY_BYTES] : (double)NAN;
}

static bool check_kernel_count(const struct trace_tally *tally, struct error *err)
{
    return tally->kernels.count <= TALLY_KERNEL_LIMIT ||
           fail(err, ERROR_INPUT, "more than 50,000 distinct kernels, which is the limit; trace a shorter run");
}

static bool visit_total(struct trace_name *name, const struct slice_timing *timing, void *context, struct error *err)
{
    struct trace_tally *tally = context;
    struct tallied_kernel *row = find_kernel(tally, name);
    tally->has_only_totals = true;
    tally->slice_count += timing->count;
    timing_merge(&tally->all_kernels, timing);
    row->launched_count += (long)timing->count;
    if (row->is_chosen) {
        tally->chosen_count += timing->count;
        timing_merge(&row->timing, timing);
        memset(row->values, 0xff, sizeof(row->values));
        row->durations_ns.count = 0;
        *VECTOR_PUSH(&row->durations_ns) = row->timing.total_ns / (double)row->timing.count;
    }
    return check_kernel_count(tally, err);
}

static bool visit_slice(const struct slice *slice, void *context, struct error *err)
{
    struct trace_tally *tally = context;
    const char *name = slice->name->text;
    tally->slice_count++;
    if (slice->kind == SLICE_KERNEL) {
        struct tallied_kernel *row = find_kernel(tally, slice->name);
        if (!check_kernel_count(tally, err))
            return false;
        name = row->name;
        add_launch(tally, row, slice);
    } else if (slice->kind != SLICE_OTHER) {
        add_activity(tally, slice);
    }
    if (slice->kind == SLICE_KERNEL || slice->kind == SLICE_COPY)
        occupy_device(tally, slice);
    if (tally->observe_slice)
        tally->observe_slice(slice, name, tally->context);
    return true;
}

/* A database of a layout that we do not know need not cost the trace beside it. */
static bool read_with_fallback(struct trace_tally *tally, const char *file, struct error *err)
{
    uint64_t slices_before = tally->slice_count;
    if (trace_read_process(&tally->reader, file, err))
        return true;
    AUTO_FREE char *trace = trace_find_format(file, TRACE_PERFETTO);
    if (!trace || text_equal(trace, file) || tally->slice_count > slices_before)
        return false;
    strvec_format(&tally->cautions, "the Perfetto trace was read in place of the database: %s", err->message);
    return trace_read_process(&tally->reader, trace, err);
}

bool tally_read(struct trace_tally *tally, const char *location, struct error *err)
{
    AUTO_STRVEC files = {0};
    trace_list_files(location, &files);
    if (!files.count)
        return fail(err, ERROR_INPUT, "there is no database, trace or table of kernels at %s", location);
    tally->reader.visit_slice = visit_slice;
    tally->reader.visit_total = visit_total;
    tally->reader.context = tally;
    size_t readable_count = 0;
    VECTOR_EACH (file, &files) {
        uint64_t slices_before = tally->slice_count;
        if (read_with_fallback(tally, *file, err))
            readable_count++;
        else if (tally->slice_count > slices_before)
            return false;
        else
            strvec_push(&tally->reader.problems, err->message);
    }
    return readable_count > 0;
}

void tally_release(struct trace_tally *tally)
{
    VECTOR_EACH (row, &tally->kernels) {
        free((*row)->durations_ns.items);
        free((*row)->launches.items);
    }
    VECTOR_EACH (device, &tally->devices)
        busy_release(&device->busy);
    free(tally->kernels.items);
    free(tally->activities.items);
    free(tally->devices.items);
    strvec_release(&tally->cautions);
    intern_release(&tally->kernel_names);
    trace_reader_release(&tally->reader);
    arena_release(&tally->arena);
}
