/* The chip and the grids, which only the CSV files beside a trace hold. */
#include "backend/rocprofv3/read/read.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "format/csv.h"

#include <math.h>
#include <string.h>

/* Grids are looked for this far, so that a long run's CSV is not read as well as its trace. */
enum { GRID_ROW_LIMIT = 100000 };

#define NO_BREAK_SPACE "\xc2\xa0"

char *rocprofv3_find_companion(const char *trace, const char *ending)
{
    static const char own_ending[] = "results.pftrace";
    if (!text_ends_with(trace, own_ending))
        return NULL;
    AUTO_FREE char *path = xasprintf("%.*s%s", (int)(strlen(trace) - strlen(own_ending)), trace, ending);
    return path_is_file(path) ? STEAL(&path) : NULL;
}

static struct csv *open_companion(const char *trace, const char *ending, const char *known_column)
{
    AUTO_FREE char *path = rocprofv3_find_companion(trace, ending);
    struct csv *csv = NULL;
    struct error ignored;
    return path && csv_open(path, TEXT_LIST(known_column), &csv, &ignored) ? csv : NULL;
}

static const char *cell_named(const struct csv *csv, const char *column)
{
    return csv_cell(csv, csv_find_column(csv, column));
}

/* -1 unless it is a whole number of 32 bits. A count has no fraction, so the point of 1.032 groups its digits. */
static long count_named(struct csv *csv, const char *column)
{
    const char *cell = cell_named(csv, column);
    double value = csv_number(csv, csv_find_column(csv, column));
    if (value < 1000 && text_matches(cell, "[1-9]*.[0-9][0-9][0-9]"))
        value = round(1000 * value);
    return value >= 0 && value <= UINT32_MAX && value == floor(value) ? (long)value : -1;
}

/* The GPU that ran the busiest kernel; the first one if the trace numbers its agents in another way. */
static void read_chip(const char *trace, struct profile *profile)
{
    AUTO_CSV csv = open_companion(trace, "agent_info.csv", "Agent_Type");
    long device = profile->kernels.items[0]->launches.items[0].device;
    while (csv && csv_next_row(csv)) {
        bool is_used = count_named(csv, "Logical_Node_Id") == device;
        if (strcasecmp(cell_named(csv, "Agent_Type"), "GPU") != 0 || !*cell_named(csv, "Name") ||
            (!is_used && json_object_get(profile->conditions, "chip")))
            continue;
        json_put_text(profile->conditions, "chip", cell_named(csv, "Name"));
        long count = count_named(csv, "Cu_Count");
        if (count >= 0)
            json_put(profile->conditions, "compute_units", json_integer(count));
    }
}

static bool read_sizes(struct csv *csv, const char *stem, long sizes[3])
{
    for (int axis = 0; axis < 3; axis++) {
        AUTO_FREE char *column = xasprintf("%s_%c", stem, 'X' + axis);
        sizes[axis] = count_named(csv, column);
        if (sizes[axis] < 1)
            return false;
    }
    return true;
}

/* The trace has only the product of the three dimensions, in 32 bits. A row that disagrees is of another run. */
static void refine_grid(struct csv *csv, struct profile *profile, struct kernel *kernel)
{
    long grid[3];
    long group[3];
    long product = 0;
    if (!kernel->grid || !text_to_long(kernel->grid, &product) || !read_sizes(csv, "Grid_Size", grid) ||
        !read_sizes(csv, "Workgroup_Size", group) ||
        (uint32_t)grid[0] * (uint32_t)grid[1] * (uint32_t)grid[2] != product)
        return;
    kernel->grid = arena_format(&profile->arena, "%ldx%ldx%ld", grid[0], grid[1], grid[2]);
    double threads = 1;
    double blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        threads *= (double)grid[axis];
        blocks *= ceil((double)grid[axis] / (double)group[axis]);
    }
    kernel->block_dim = blocks < 1e18 ? (long)blocks : -1;
    metric_find(&kernel->metrics, "threads")->samples.items[0] = threads;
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
    AUTO_CSV csv = open_companion(trace, "kernel_trace.csv", "Kernel_Name");
    if (!csv)
        return;
    AUTO_INTERN names = {0};
    AUTO_FREE struct kernel **waiting = xcalloc(profile->kernels.count, sizeof(*waiting));
    VECTOR_EACH (kernel, &profile->kernels) {
        AUTO_FREE char *name = name_without_spaces((*kernel)->name);
        waiting[intern_add_text(&names, name)] = *kernel;
    }
    size_t name_column = csv_find_column(csv, "Kernel_Name");
    for (size_t row = 0, left = names.keys.count; row < GRID_ROW_LIMIT && left && csv_next_row(csv); row++) {
        AUTO_FREE char *name = name_without_spaces(csv_cell(csv, name_column));
        size_t index = intern_find_text(&names, name);
        if (index == INTERN_ABSENT || !waiting[index])
            continue;
        refine_grid(csv, profile, STEAL(&waiting[index]));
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
    pftrace_list_files(location, &traces);
    bool all_have_grids = true;
    VECTOR_EACH (trace, &traces) {
        AUTO_FREE char *grids = rocprofv3_find_companion(*trace, "kernel_trace.csv");
        all_have_grids &= grids != NULL;
        read_chip(*trace, profile);
        read_grids(*trace, profile);
    }
    if (all_have_grids)
        warn_of_flat_grids(profile);
}
