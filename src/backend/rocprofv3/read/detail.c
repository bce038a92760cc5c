/* The whole program's timeline, tables and counters. */
#include "backend/rocprofv3/read/read.h"

#include "base/text.h"
#include "profile/detail.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SERIES_LIMIT = 32, SERIES_POINT_LIMIT = 20000 };

#define TRACE_PARTS (DETAIL_FACTS | DETAIL_TIMELINE | DETAIL_TABLES | DETAIL_MEMORY_PATHS | DETAIL_SERIES)

struct trace_drawing {
    struct detail *detail;
    size_t first_series;
    bool has_origin;
    uint64_t origin_ns; /* a double cannot hold nanoseconds since boot */
    bool series_cut;
};

static double microseconds_at(struct trace_drawing *drawing, uint64_t time_ns)
{
    if (!drawing->has_origin)
        drawing->origin_ns = time_ns;
    drawing->has_origin = true;
    return (double)((int64_t)time_ns - (int64_t)drawing->origin_ns) / 1e3;
}

struct span_texts {
    char group[48];
    char lane[96];
    char note[96];
};

static void describe_device_slice(const struct slice *slice, struct span_texts *texts)
{
    const int64_t *values = slice->values;
    if (slice_device(slice) >= 0)
        snprintf(texts->group, sizeof(texts->group), "GPU agent %ld", slice_device(slice));
    else
        snprintf(texts->group, sizeof(texts->group), "%s", slice->kind == SLICE_COPY ? "Copies" : "GPU");

    if (slice->kind == SLICE_COPY)
        snprintf(texts->lane, sizeof(texts->lane), "copy %s", copy_direction(slice->name->text));
    else if (values[KEY_STREAM] >= 0)
        snprintf(texts->lane, sizeof(texts->lane), "stream %" PRId64, values[KEY_STREAM]);
    else if (values[KEY_QUEUE] >= 0)
        snprintf(texts->lane, sizeof(texts->lane), "queue %" PRId64, values[KEY_QUEUE]);
    else
        snprintf(texts->lane, sizeof(texts->lane), "kernels");

    if (values[KEY_COPY_BYTES] >= 0)
        snprintf(texts->note, sizeof(texts->note), "%" PRId64 " bytes", values[KEY_COPY_BYTES]);
    else if (values[KEY_GRID_SIZE] >= 0 && values[KEY_WORKGROUP_SIZE] >= 0)
        snprintf(texts->note, sizeof(texts->note), "grid %" PRId64 ", workgroup %" PRId64, values[KEY_GRID_SIZE],
                 values[KEY_WORKGROUP_SIZE]);
}

static void describe_host_slice(const struct slice *slice, struct span_texts *texts)
{
    if (slice->pid >= 0)
        snprintf(texts->group, sizeof(texts->group), "Process %ld", slice->pid);
    else
        snprintf(texts->group, sizeof(texts->group), "Host");
    if (slice->tid >= 0)
        snprintf(texts->lane, sizeof(texts->lane), "%.40s, thread %ld", slice->category, slice->tid);
    else
        snprintf(texts->lane, sizeof(texts->lane), "%.40s, %.48s", slice->category,
                 slice->track ? slice->track : "no track");
}

static void draw_slice(const struct slice *slice, const char *name, void *context)
{
    struct trace_drawing *drawing = context;
    struct span_texts texts;
    texts.note[0] = '\0';
    if (slice->kind == SLICE_KERNEL || slice->kind == SLICE_COPY)
        describe_device_slice(slice, &texts);
    else
        describe_host_slice(slice, &texts);
    struct span span = {.part = DETAIL_TIMELINE,
                        .group = texts.group,
                        .lane = texts.lane,
                        .name = name,
                        .note = *texts.note ? texts.note : NULL,
                        .start_us = microseconds_at(drawing, slice->start_ns),
                        .duration_us = (double)slice->duration_ns / 1e3};
    detail_emit_span(drawing->detail, &span);
}

static void draw_counter(const struct counter_point *point, void *context)
{
    struct trace_drawing *drawing = ((struct trace_tally *)context)->context;
    struct detail *detail = drawing->detail;
    /* Even when counters are not wanted: the origin must be the same in every reading of the trace. */
    double time_us = microseconds_at(drawing, point->time_ns);
    /* The copy counters only redraw the copies, rounded. */
    if (!(detail->wanted & DETAIL_SERIES) || text_starts_with(point->track, "COPY BYTES") || !isfinite(point->value))
        return;
    size_t index = drawing->first_series;
    while (index < detail->series.count && !text_equal(detail->series.items[index].name, point->track))
        index++;
    if (index == detail->series.count && index < SERIES_LIMIT)
        *ARENA_PUSH(&detail->arena, &detail->series) = (struct series){.name = arena_copy(&detail->arena, point->track),
                                                                       .unit = point->in_bytes ? "bytes" : "count",
                                                                       .is_level = true};
    if (index == detail->series.count || detail->series.items[index].values.count == SERIES_POINT_LIMIT) {
        drawing->series_cut = true;
        return;
    }
    struct series *series = &detail->series.items[index];
    *ARENA_PUSH(&detail->arena, &series->times_us) = time_us;
    *ARENA_PUSH(&detail->arena, &series->values) = point->value;
}

static void add_number(struct detail *detail, struct table *table, int decimals, double value)
{
    detail_add_cell(detail, table, isfinite(value) ? arena_format(&detail->arena, "%.*f", decimals, value) : "");
}

static void add_timing(struct detail *detail, struct table *table, const struct slice_timing *timing)
{
    add_number(detail, table, 0, (double)timing->count);
    add_number(detail, table, 3, timing->total_ns / 1e3);
    add_number(detail, table, 3, timing->minimum_ns / 1e3);
    add_number(detail, table, 3, timing->maximum_ns / 1e3);
}

static int compare_activities(const void *left, const void *right)
{
    const struct tallied_activity *a = *(struct tallied_activity *const *)left;
    const struct tallied_activity *b = *(struct tallied_activity *const *)right;
    if (a->timing.total_ns != b->timing.total_ns)
        return a->timing.total_ns < b->timing.total_ns ? 1 : -1;
    return strcmp(a->name, b->name);
}

static void add_activity_table(struct detail *detail, const struct trace_tally *tally, enum slice_kind kind,
                               const char *title)
{
    struct table *table = NULL;
    VECTOR_EACH (slot, &tally->activities) {
        const struct tallied_activity *row = *slot;
        if (row->kind != kind)
            continue;
        if (!table)
            table = detail_add_table(detail, title, "Name", "Count", "Total (us)", "Min (us)", "Max (us)",
                                     kind == SLICE_COPY ? "Bytes" : "Domain", NULL);
        if (++table->total_rows > DETAIL_TABLE_ROW_LIMIT)
            continue;
        detail_add_cell(detail, table, row->name);
        add_timing(detail, table, &row->timing);
        if (kind == SLICE_COPY)
            add_number(detail, table, 0, row->bytes);
        else
            detail_add_cell(detail, table, row->category);
    }
}

static void add_tables(struct detail *detail, struct trace_tally *tally)
{
    struct table *table = detail_add_table(detail, "Devices", "Agent", "Busy (us)", "Idle (us)", "Busy (%)", NULL);
    VECTOR_EACH (device, &tally->devices) {
        struct busy_total total = busy_sum(&device->busy);
        table->total_rows++;
        add_number(detail, table, 0, device->agent >= 0 ? (double)device->agent : (double)NAN);
        add_number(detail, table, 3, (double)total.busy_ns / 1e3);
        add_number(detail, table, 3, (double)(total.span_ns - total.busy_ns) / 1e3);
        add_number(detail, table, 2, 100 * (double)total.busy_ns / (double)total.span_ns);
    }
    VECTOR_SORT(&tally->activities, compare_activities);
    add_activity_table(detail, tally, SLICE_COPY, "Memory copies");
    add_activity_table(detail, tally, SLICE_CALL, "API calls");
    add_activity_table(detail, tally, SLICE_MARKER, "Marked ranges");
}

static void add_memory_paths(struct detail *detail, const struct trace_tally *tally)
{
    VECTOR_EACH (slot, &tally->activities) {
        const struct tallied_activity *row = *slot;
        const char *direction = copy_direction(row->name);
        if (row->kind == SLICE_COPY && !text_equal(direction, "other"))
            *ARENA_PUSH(&detail->arena, &detail->memory_paths) = (struct memory_path){
                .from = text_starts_with(direction, "host") ? "Host" : "Device",
                .to = text_ends_with(direction, "host") ? "Host" : "Device",
                .bandwidth_gb_per_s = row->timing.total_ns > 0 ? row->bytes / row->timing.total_ns : (double)NAN,
                .bytes = row->bytes,
                .requests = (double)row->timing.count,
                .peak_pct = NAN};
    }
}

bool rocprofv3_load_detail(const struct detail_source *source, struct detail *out, struct error *err)
{
    if (!(out->wanted & TRACE_PARTS))
        return true;
    struct trace_drawing drawing = {.detail = out, .first_series = out->series.count};
    const struct launch_filter everything = {0};
    AUTO_TALLY tally = {.filter = &everything,
                        .observe_slice = out->wanted & DETAIL_TIMELINE ? draw_slice : NULL,
                        .context = &drawing,
                        .reader.visit_counter = out->wanted & (DETAIL_SERIES | DETAIL_TIMELINE) ? draw_counter : NULL};
    if (!tally_read(&tally, source->path, err))
        return false;
    if (drawing.series_cut)
        detail_note(out, "only the first 32 counters, and 20,000 points of each, are shown");
    if (out->wanted & DETAIL_TABLES)
        add_tables(out, &tally);
    if (out->wanted & DETAIL_MEMORY_PATHS)
        add_memory_paths(out, &tally);
    VECTOR_EACH (process, &tally.reader.processes)
        if (out->wanted & DETAIL_FACTS)
            *ARENA_PUSH(&out->arena, &out->facts) = (struct fact){"Process", arena_copy(&out->arena, *process)};
    return true;
}
