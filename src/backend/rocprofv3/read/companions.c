/* The chip and the grids, which a Perfetto trace leaves to the files beside it. */
#include "backend/rocprofv3/read/read.h"

#include "backend/rocprofv3/read/files.h"
#include "backend/rocprofv3/read/rows.h"
#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Grids are looked for this far, so that a long run's CSV is not read as well as its trace. */
enum { GRID_ROW_LIMIT = 100000 };

#define NO_BREAK_SPACE "\xc2\xa0"

/* The GPU that ran the busiest kernel; the first one if the trace numbers its agents in another way. */
static void read_chip(const char *file, struct profile *profile)
{
    AUTO_FREE char *path = trace_find_companion(file, "agent_info.csv");
    AUTO_ROWS rows = {0};
    struct error ignored;
    if (path)
        rows_open_csv(&rows, path, "Agent_Type", &ignored);
    else if (trace_format_of(file) == TRACE_DATABASE)
        rows_open_view(&rows, file, "SELECT * FROM rocpd_info_agent", &ignored);
    const struct kernel *busiest = profile->kernels.items[0];
    long device = busiest->launches.count ? busiest->launches.items[0].device : -1;
    while (rows_next(&rows)) {
        const char *name = rows_text(&rows, rows_find(&rows, "Name"));
        bool is_used = rows_count(&rows, rows_find(&rows, "Logical_Node_Id|logical_index")) == device;
        if (strcasecmp(rows_text(&rows, rows_find(&rows, "Agent_Type|type")), "GPU") != 0 || !*name ||
            (!is_used && json_object_get(profile->conditions, "chip")))
            continue;
        json_put_text(profile->conditions, "chip", name);
        int64_t count = rows_count(&rows, rows_find(&rows, "Cu_Count"));
        if (count >= 0)
            json_put(profile->conditions, "compute_units", json_integer(count));
    }
}

static bool read_sizes(struct rows *rows, const char *stem, int64_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++) {
        AUTO_FREE char *column = xasprintf("%s_%c", stem, 'X' + axis);
        sizes[axis] = rows_count(rows, rows_find(rows, column));
        if (sizes[axis] < 1 || sizes[axis] > UINT32_MAX)
            return false;
    }
    return true;
}

void rocprofv3_set_grid(struct profile *profile, struct kernel *kernel, const int64_t *grid, const int64_t *group)
{
    kernel->grid = arena_format(&profile->arena, "%" PRId64 "x%" PRId64 "x%" PRId64, grid[0], grid[1], grid[2]);
    double threads = 1;
    double blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        threads *= (double)grid[axis];
        blocks *= ceil((double)grid[axis] / (double)group[axis]);
    }
    kernel->block_dim = blocks < 1e18 ? (long)blocks : -1;
    metric_find(&kernel->metrics, "threads")->samples.items[0] = threads;
}

/* The trace has only the product of the three dimensions, in 32 bits. A row that disagrees is of another run. */
static void refine_grid(struct rows *rows, struct profile *profile, struct kernel *kernel)
{
    int64_t grid[3];
    int64_t group[3];
    long product = 0;
    if (kernel->grid && text_to_long(kernel->grid, &product) && read_sizes(rows, "Grid_Size", grid) &&
        read_sizes(rows, "Workgroup_Size", group) &&
        (uint32_t)grid[0] * (uint32_t)grid[1] * (uint32_t)grid[2] == product)
        rocprofv3_set_grid(profile, kernel, grid, group);
}

/* Spreadsheets add no-break spaces to a name, or trade them for its own. */
static char *name_without_spaces(const char *name)
{
    AUTO_STRBUF bare = {0};
    for (; *name; name++) {
        if (text_starts_with(name, NO_BREAK_SPACE))
            name += strlen(NO_BREAK_SPACE) - 1;
        else if (*name != ' ')
            strbuf_add_char(&bare, *name);
    }
    return strbuf_detach(&bare);
}

static void read_grids(const char *trace, struct profile *profile)
{
    AUTO_FREE char *path = trace_find_format(trace, TRACE_KERNELS);
    AUTO_ROWS rows = {0};
    struct error ignored;
    if (!path || !rows_open_csv(&rows, path, "Kernel_Name", &ignored))
        return;
    AUTO_INTERN names = {0};
    AUTO_FREE struct kernel **waiting = xcalloc(profile->kernels.count, sizeof(*waiting));
    VECTOR_EACH (kernel, &profile->kernels) {
        AUTO_FREE char *name = name_without_spaces((*kernel)->name);
        waiting[intern_add_text(&names, name)] = *kernel;
    }
    size_t name_column = rows_find(&rows, "Kernel_Name");
    for (size_t row = 0, left = names.keys.count; row < GRID_ROW_LIMIT && left && rows_next(&rows); row++) {
        AUTO_FREE char *name = name_without_spaces(rows_text(&rows, name_column));
        size_t index = intern_find_text(&names, name);
        if (index == INTERN_ABSENT || !waiting[index])
            continue;
        refine_grid(&rows, profile, STEAL(&waiting[index]));
        left--;
    }
}

static void warn_of_flat_grids(struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels) {
        long product = 0;
        if (!(*kernel)->grid || !text_to_long((*kernel)->grid, &product))
            continue;
        profile_warn(profile,
                     "the kernel_trace.csv beside the trace has no matching row for %s in its first 100,000, so a grid "
                     "is the product of its dimensions; use the file as rocprofv3 wrote it for this run",
                     (*kernel)->name);
        return;
    }
}

void rocprofv3_read_companions(const char *location, struct profile *profile)
{
    AUTO_STRVEC traces = {0};
    trace_list_files(location, &traces);
    bool all_have_grids = true;
    VECTOR_EACH (trace, &traces) {
        AUTO_FREE char *grids =
            trace_format_of(*trace) == TRACE_PERFETTO ? trace_find_format(*trace, TRACE_KERNELS) : NULL;
        all_have_grids &= grids != NULL;
        read_chip(*trace, profile);
        if (grids)
            read_grids(*trace, profile);
    }
    if (all_have_grids)
        warn_of_flat_grids(profile);
}
