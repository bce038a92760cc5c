/* Whether a launch's files cover the whole launch. The profiler reports success on many that do not. */
#include "backend/msprof/read/formats.h"

#include <math.h>

/* Every core has a scalar pipe and moves data, so these are never without a figure. Others are, for one kind of core.
 */
enum { ALWAYS_COUNTED = 1 << CSV_PIPE_UTILIZATION | 1 << CSV_MEMORY };

static const char *first_file(unsigned kinds)
{
    return csv_kind_names[__builtin_ctz(kinds)];
}

static void check_rows(struct launch_data *data)
{
    struct counter_evidence *counters = &data->counters;
    struct arena *arena = &data->detail->arena;
    for (enum csv_kind kind = 0; kind < CSV_COUNTER_COUNT; kind++) {
        size_t count = counters->block_counts[kind];
        if (!count || !((double)count < data->basics.block_dim))
            continue;
        counters->state = COUNTERS_SHORT;
        data->doubt = arena_format(arena,
                                   "%s.csv has rows for %zu of the kernel's %.0f blocks, so the counters are left out; "
                                   "copy the whole file, or " REMEDY_IDLE,
                                   csv_kind_names[kind], count, data->basics.block_dim);
        return;
    }
    if (counters->rowless_files)
        data->doubt = arena_format(arena, "%s.csv has a header and no rows; copy the whole file, or " REMEDY_IDLE,
                                   first_file(counters->rowless_files));
}

void counters_check(struct launch_data *data)
{
    struct counter_evidence *counters = &data->counters;
    if (counters->state == COUNTERS_LOST) {
        data->doubt = "every pipe counter is zero, which is how the profiler writes a lost replay round, so the "
                      "counters are left out; " REMEDY_IDLE;
    } else if (counters->blank_files & ALWAYS_COUNTED) {
        counters->state = COUNTERS_BLANK;
        data->doubt = "every counter is NA, as when one run asks for too many metrics; ask for fewer, or pass "
                      "--separate-passes";
    } else if (data->damage[BLOCK_RAW_DATA]) {
        data->doubt = "a counter file is cut or malformed, so its figures are left out; copy it whole, or " REMEDY_IDLE;
    } else {
        check_rows(data);
    }
}
