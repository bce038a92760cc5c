#include "backend/rocprofv3/read/tables.h"

#include "backend/rocprofv3/read/counters.h"
#include "backend/rocprofv3/read/files.h"
#include "base/text.h"

#include <string.h>

static const char *const value_columns[KEY_COUNT] = {
    [KEY_AGENT] = "Agent_Id|agent_log_index",
    [KEY_QUEUE] = "Queue_Id",
    [KEY_STREAM] = "Stream_Id",
    [KEY_GRID_SIZE] = "Grid_Size",
    [KEY_WORKGROUP_SIZE] = "Workgroup_Size",
    [KEY_SCRATCH_BYTES] = "Scratch_Size|Private_Segment_Size",
    [KEY_LDS_BYTES] = "LDS_Block_Size|Group_Segment_Size|lds_size",
    [KEY_VECTOR_REGISTERS] = "VGPR_Count",
    [KEY_ACCUMULATOR_REGISTERS] = "Accum_VGPR_Count",
    [KEY_SCALAR_REGISTERS] = "SGPR_Count",
    [KEY_COPY_BYTES] = "size",
    [KEY_SOURCE_AGENT] = "Source_Agent_Id|src_agent_log_index",
    [KEY_DESTINATION_AGENT] = "Destination_Agent_Id|dst_agent_log_index",
    [KEY_GRID_X] = "Grid_Size_X|grid_x",
    [KEY_GRID_Y] = "Grid_Size_Y|grid_y",
    [KEY_GRID_Z] = "Grid_Size_Z|grid_z",
    [KEY_WORKGROUP_X] = "Workgroup_Size_X|workgroup_x",
    [KEY_WORKGROUP_Y] = "Workgroup_Size_Y|workgroup_y",
    [KEY_WORKGROUP_Z] = "Workgroup_Size_Z|workgroup_z",
};

struct event_columns {
    size_t name, start, end, category, pid, tid, dispatch;
    size_t values[KEY_COUNT];
};

static bool find_columns(const struct rows *rows, enum slice_kind kind, struct event_columns *out, struct error *err)
{
    const char *name = kind == SLICE_KERNEL ? "Kernel_Name|name"
                       : kind == SLICE_COPY ? "Direction|name"
                                            : "Function|name";
    out->category = rows_find(rows, "Domain|category");
    out->pid = rows_find(rows, "Process_Id|pid");
    out->tid = rows_find(rows, "Thread_Id|tid");
    out->dispatch = rows_find(rows, counter_table_key_column(rows));
    for (size_t key = 0; key < KEY_COUNT; key++)
        out->values[key] = rows_find(rows, value_columns[key]);
    return rows_need(rows, name, &out->name, err) && rows_need(rows, "Start_Timestamp|start", &out->start, err) &&
           rows_need(rows, "End_Timestamp|end", &out->end, err);
}

static bool read_times(struct rows *rows, const struct event_columns *columns, struct slice *slice)
{
    bool is_rounded = strpbrk(rows_text(rows, columns->start), "eE") || strpbrk(rows_text(rows, columns->end), "eE");
    int64_t start = rows_count(rows, columns->start);
    int64_t end = rows_count(rows, columns->end);
    if (is_rounded || start < 0 || end < start) {
        rows_reject(rows, "the times are not whole nanoseconds in order, as after a spreadsheet has rounded them; use "
                          "the file as rocprofv3 wrote it");
        return false;
    }
    slice->start_ns = (uint64_t)start;
    slice->duration_ns = (uint64_t)(end - start);
    return true;
}

/* Of the three dimensions, which follow each other. */
static void multiply_sizes(int64_t *values, enum slice_key product, enum slice_key first)
{
    double size = (double)values[first] * (double)values[first + 1] * (double)values[first + 2];
    if (values[first] > 0 && values[first + 1] > 0 && values[first + 2] > 0 && size < 0x1p62)
        values[product] = values[first] * values[first + 1] * values[first + 2];
    else
        values[first] = -1;
}

/* "HIP_RUNTIME_API" becomes "hip_api", as in a Perfetto trace. */
static const struct trace_name *name_category(struct trace_reader *reader, const char *domain)
{
    AUTO_FREE char *folded = text_fold_name(domain, '_');
    AUTO_FREE char *category = xasprintf("%.*s_api", (int)strcspn(folded, "_"), folded);
    return trace_reader_name(reader, category, strlen(category));
}

static bool read_slice(struct trace_reader *reader, struct rows *rows, const struct event_columns *columns,
                       struct slice *slice)
{
    const char *name = rows_text(rows, columns->name);
    slice->name = trace_reader_name(reader, name, strlen(name));
    slice->category = slice->kind == SLICE_KERNEL ? "kernel_dispatch" : "memory_copy";
    if (slice->kind == SLICE_CALL) {
        const struct trace_name *category = name_category(reader, rows_text(rows, columns->category));
        slice->kind = category->kind;
        slice->category = category->text;
    }
    slice->pid = rows_count(rows, columns->pid);
    slice->tid = rows_count(rows, columns->tid);
    for (size_t key = 0; key < KEY_COUNT; key++)
        slice->values[key] = columns->values[key] == ROWS_NO_COLUMN ? -1 : rows_count(rows, columns->values[key]);
    multiply_sizes(slice->values, KEY_GRID_SIZE, KEY_GRID_X);
    multiply_sizes(slice->values, KEY_WORKGROUP_SIZE, KEY_WORKGROUP_X);
    if (trace_reader_is_full(reader))
        rows_reject(rows, "it has more than " TRACE_NAME_LIMIT_WORDS ", which is the limit; trace a shorter run");
    else if (!*name)
        rows_reject(rows, "a row has no name; use the file as rocprofv3 wrote it");
    else
        return read_times(rows, columns, slice);
    return false;
}

/* The rows before a bad one are sound, so that is a problem and no error. `counters` may be NULL. */
static bool read_events(struct trace_reader *reader, struct rows *rows, enum slice_kind kind,
                        struct counter_table *counters, struct error *err)
{
    struct event_columns columns;
    if (!find_columns(rows, kind, &columns, err))
        return false;
    bool has_row_for_each_counter = rows_find(rows, "Counter_Name") != ROWS_NO_COLUMN;
    uint64_t count = 0;
    while (rows_next(rows)) {
        struct slice slice = {.kind = kind};
        struct dispatch_counters *own =
            counters ? counter_table_find(counters, rows_count(rows, columns.dispatch)) : NULL;
        if (own && own->is_used && has_row_for_each_counter)
            continue;
        if (!read_slice(reader, rows, &columns, &slice))
            break;
        if (own) {
            own->is_used = true;
            slice.counters = &own->values;
        }
        if (!reader->visit_slice(&slice, reader->context, err))
            return fail_within(err, "%s", rows->path);
        count++;
    }
    if (rows_finish(rows, err))
        return true;
    if (count)
        strvec_push(&reader->problems, err->message);
    return count > 0;
}

/* A database has every view, but a release may lack one that we know. */
static bool read_view(struct trace_reader *reader, const char *path, const char *sql, enum slice_kind kind,
                      struct error *err)
{
    AUTO_ROWS rows = {0};
    struct error ignored;
    return !rows_open_view(&rows, path, sql, &ignored) || read_events(reader, &rows, kind, NULL, err);
}

bool tables_read_database(struct trace_reader *reader, const char *path, struct error *err)
{
    AUTO_ROWS kernels = {0};
    AUTO_ROWS counter_rows = {0};
    AUTO_COUNTER_TABLE counters = {0};
    struct error why;
    if (!database_load(err))
        return false;
    if (!rows_open_view(&kernels, path, "SELECT * FROM kernels ORDER BY start", &why))
        return fail(err, ERROR_INPUT,
                    "%s; if it is a whole rocpd database, `rocpd convert -i FILE --output-format csv` gives files that "
                    "can be read",
                    why.message);
    if (rows_open_view(&counter_rows, path, "SELECT * FROM counters_collection", &why) &&
        !counter_table_read(&counters, reader, &counter_rows, counter_table_key_column(&kernels), err))
        return false;
    return read_events(reader, &kernels, SLICE_KERNEL, &counters, err) &&
           read_view(reader, path, "SELECT * FROM memory_copies", SLICE_COPY, err) &&
           read_view(reader, path, "SELECT * FROM regions", SLICE_CALL, err);
}

bool tables_read_kernels(struct trace_reader *reader, const char *file, struct error *err)
{
    AUTO_FREE char *trace = trace_find_format(file, TRACE_KERNELS);
    AUTO_FREE char *counted = trace_find_format(file, TRACE_COUNTERS);
    AUTO_ROWS kernels = {0};
    AUTO_ROWS counter_rows = {0};
    AUTO_COUNTER_TABLE counters = {0};
    if (!rows_open_csv(&kernels, trace ? trace : counted, "Kernel_Name", err))
        return false;
    if (counted && (!rows_open_csv(&counter_rows, counted, "Counter_Name", err) ||
                    !counter_table_read(&counters, reader, &counter_rows, counter_table_key_column(&kernels), err)))
        return false;
    return read_events(reader, &kernels, SLICE_KERNEL, &counters, err);
}

bool tables_read_activities(struct trace_reader *reader, const char *file, struct error *err)
{
    static const char *const endings[] = {"memory_copy_trace.csv", "hip_api_trace.csv", "hsa_api_trace.csv",
                                          "rccl_api_trace.csv", "marker_api_trace.csv"};
    for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
        AUTO_FREE char *path = trace_find_companion(file, endings[i]);
        AUTO_ROWS rows = {0};
        if (path && (!rows_open_csv(&rows, path, "Start_Timestamp", err) ||
                     !read_events(reader, &rows, i ? SLICE_CALL : SLICE_COPY, NULL, err)))
            return false;
    }
    return true;
}
