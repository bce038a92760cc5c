#include "backend/rocprofv3/read/process.h"

#include "backend/rocprofv3/read/files.h"
#include "backend/rocprofv3/read/perfetto.h"
#include "backend/rocprofv3/read/rows.h"
#include "backend/rocprofv3/read/tables.h"

#include <string.h>

static bool read_statistics(struct trace_reader *reader, const char *path, struct error *err)
{
    static const char *const names[] = {"Name", "Calls", "TotalDurationNs", "MinNs", "MaxNs"};
    size_t columns[ARRAY_SIZE(names)];
    AUTO_ROWS rows = {0};
    if (!rows_open_csv(&rows, path, "TotalDurationNs", err))
        return false;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (!rows_need(&rows, names[i], &columns[i], err))
            return false;
    while (rows_next(&rows)) {
        const char *name = rows_text(&rows, columns[0]);
        int64_t calls = rows_count(&rows, columns[1]);
        struct slice_timing timing = {(uint64_t)calls, (double)rows_count(&rows, columns[2]),
                                      (double)rows_count(&rows, columns[3]), (double)rows_count(&rows, columns[4])};
        if (!*name || calls < 1 || calls > UINT32_MAX || timing.minimum_ns < 0 ||
            timing.maximum_ns < timing.minimum_ns || timing.total_ns < timing.maximum_ns)
            rows_reject(&rows, "its calls and times do not fit each other; use the file as rocprofv3 wrote it");
        else if (!reader->visit_total(trace_reader_name(reader, name, strlen(name)), &timing, reader->context, err))
            return fail_within(err, "%s", path);
    }
    return rows_finish(&rows, err);
}

/* Only the Perfetto trace has the memory in use. */
static bool read_database(struct trace_reader *reader, const char *path, struct error *err)
{
    AUTO_FREE char *trace = reader->visit_counter ? trace_find_format(path, TRACE_PERFETTO) : NULL;
    return tables_read_database(reader, path, err) && (!trace || pftrace_read(reader, trace, ~0U, err));
}

/* A Perfetto trace's launches cannot be matched with counters, and ROCm 7 shortens those that overlap. */
static bool has_better_launches(const char *trace)
{
    AUTO_FREE char *counted = trace_find_format(trace, TRACE_COUNTERS);
    AUTO_FREE char *kernels = trace_find_format(trace, TRACE_KERNELS);
    AUTO_ROWS rows = {0};
    struct error ignored;
    return counted || (kernels && rows_open_csv(&rows, kernels, "Stream_Id", &ignored));
}

static bool read_perfetto(struct trace_reader *reader, const char *path, struct error *err)
{
    if (!has_better_launches(path))
        return pftrace_read(reader, path, 0, err);
    return pftrace_read(reader, path, 1U << SLICE_KERNEL, err) && tables_read_kernels(reader, path, err);
}

bool trace_read_process(struct trace_reader *reader, const char *file, struct error *err)
{
    switch (trace_format_of(file)) {
    case TRACE_DATABASE:
        return read_database(reader, file, err);
    case TRACE_PERFETTO:
        return read_perfetto(reader, file, err);
    case TRACE_STATISTICS:
        return read_statistics(reader, file, err);
    default:
        return tables_read_kernels(reader, file, err) && tables_read_activities(reader, file, err);
    }
}
