#include "backend/rocprofv3/read/files.h"

#include "backend/rocprofv3/read/rows.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>

static const struct {
    const char *ending;
    const char *columns[2]; /* that only its header has both of */
} formats[] = {
    [TRACE_DATABASE] = {"results.db", {0}},
    [TRACE_PERFETTO] = {"results.pftrace", {0}},
    [TRACE_KERNELS] = {"kernel_trace.csv", {"Kernel_Name", "Grid_Size_X"}},
    [TRACE_COUNTERS] = {"counter_collection.csv", {"Kernel_Name", "Counter_Name"}},
    [TRACE_STATISTICS] = {"kernel_stats.csv", {"TotalDurationNs", "Calls"}},
};

static enum trace_format format_by_name(const char *path)
{
    enum trace_format format = 0;
    while (format < TRACE_NONE && !text_ends_with(path, formats[format].ending))
        format++;
    return format == TRACE_NONE && text_ends_with(path, ".pftrace") ? TRACE_PERFETTO : format;
}

static bool has_header(const char *path, const char *const *columns)
{
    AUTO_ROWS rows = {0};
    struct error ignored;
    return rows_open_csv(&rows, path, columns[0], &ignored) && rows_find(&rows, columns[1]) != ROWS_NO_COLUMN;
}

enum trace_format trace_format_of(const char *path)
{
    enum trace_format format = format_by_name(path);
    if (format != TRACE_NONE)
        return format;
    if (database_recognise(path)) {
        AUTO_ROWS rows = {0};
        struct error ignored;
        /* Without SQLite it may be one, and reading it will say what is missing. */
        bool may_be_ours =
            !database_load(&ignored) || rows_open_view(&rows, path, "SELECT * FROM rocpd_metadata", &ignored);
        return may_be_ours ? TRACE_DATABASE : TRACE_NONE;
    }
    /* The statistics of calls and copies have the header of the kernels'. */
    static const char *const others[] = {"*_api_stats.csv", "*memory_*_stats.csv", "*domain_stats.csv", NULL};
    if (!text_matches(path, CSV_GLOB) || text_matches_any(path, others))
        return TRACE_NONE;
    for (format = TRACE_KERNELS; format < TRACE_NONE && !has_header(path, formats[format].columns);)
        format++;
    return format;
}

char *trace_find_companion(const char *file, const char *ending)
{
    enum trace_format format = format_by_name(file);
    if (format == TRACE_NONE || !text_ends_with(file, formats[format].ending))
        return NULL;
    AUTO_FREE char *path = xasprintf("%.*s%s", (int)(strlen(file) - strlen(formats[format].ending)), file, ending);
    return path_is_file(path) ? STEAL(&path) : NULL;
}

char *trace_find_format(const char *file, enum trace_format format)
{
    return trace_format_of(file) == format ? xstrdup(file) : trace_find_companion(file, formats[format].ending);
}

static bool is_best_of_process(const char *path)
{
    enum trace_format own = format_by_name(path);
    for (enum trace_format format = 0; format < own; format++) {
        AUTO_FREE char *better = trace_find_companion(path, formats[format].ending);
        if (better)
            return false;
    }
    return own != TRACE_NONE && path_is_file(path);
}

static void list_paths(const char *folder, struct strvec *out)
{
    AUTO_STRVEC names = {0};
    struct error ignored;
    if (path_is_folder(folder))
        tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names)
        if (**name != '.')
            strvec_take(out, path_join(folder, *name));
}

void trace_list_files(const char *location, struct strvec *out)
{
    if (path_is_file(location) && trace_format_of(location) != TRACE_NONE)
        strvec_push(out, location);
    AUTO_STRVEC paths = {0};
    list_paths(location, &paths);
    VECTOR_EACH (path, &paths)
        if (is_best_of_process(*path))
            strvec_push(out, *path);
}

static bool holds_files(const char *path)
{
    AUTO_STRVEC files = {0};
    trace_list_files(path, &files);
    return files.count > 0;
}

void trace_list_runs(const char *path, struct strvec *out)
{
    AUTO_STRVEC paths = {0};
    if (holds_files(path))
        strvec_push(out, path);
    else
        list_paths(path, &paths);
    VECTOR_EACH (inner, &paths)
        if (path_is_folder(*inner) && holds_files(*inner))
            strvec_push(out, *inner);
}

void trace_list_passes(const char *location, struct strvec *out)
{
    for (int number = 1;; number++) {
        AUTO_FREE char *folder = xasprintf("%s/pmc_%d", location, number);
        if (!path_is_folder(folder))
            return;
        trace_list_runs(folder, out);
    }
}
