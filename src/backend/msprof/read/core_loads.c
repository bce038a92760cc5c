#include "backend/msprof/read/core_loads.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { SCALAR_PIPE = 0 };

/* Of the busiest core's work. */
static const double WORKING_SHARE = 0.05;

static const struct {
    const char *name;
    const char *cycles;
    const char *share;
} pipes[SIMULATED_PIPE_COUNT] = {
    [SCALAR_PIPE] = {"SCALAR", "pipe_scalar_cycles", "busiest_core_scalar_pct"},
    {"CUBE", "pipe_cube_cycles", "busiest_core_cube_pct"},
    {"VECTOR", "pipe_vector_cycles", "busiest_core_vector_pct"},
    {"MTE1", "pipe_mte1_cycles", "busiest_core_mte1_pct"},
    {"MTE2", "pipe_mte2_cycles", "busiest_core_mte2_pct"},
    {"MTE3", "pipe_mte3_cycles", "busiest_core_mte3_pct"},
    {"FIXP", "pipe_fixpipe_cycles", "busiest_core_fixpipe_pct"},
};

size_t simulated_pipe_find(const char *pipe)
{
    size_t i = 0;
    while (i < SIMULATED_PIPE_COUNT && !text_starts_with(pipe, pipes[i].name))
        i++;
    return i;
}

const char *simulated_pipe_measure(size_t pipe)
{
    return pipes[pipe].cycles;
}

void core_load_add(struct core_load *core, size_t pipe, const char *instruction, double cycles)
{
    if (cycles > 0 && !strstr(instruction, "_FLAG") && !text_equal(instruction, "BAR"))
        core->cycles[pipe] += cycles;
}

static double sum_from(const struct core_load *core, size_t first_pipe)
{
    double sum = 0;
    for (size_t i = first_pipe; i < SIMULATED_PIPE_COUNT; i++)
        sum += core->cycles[i];
    return sum;
}

/* Every core runs the same start on the scalar pipe, so what the idlest one spends there is no work. */
static double work_of(const struct core_load *core, double least_scalar)
{
    return sum_from(core, SCALAR_PIPE + 1) + fmax(0, core->cycles[SCALAR_PIPE] - 2 * least_scalar);
}

void core_loads_measure(const core_load_list *cores, struct launch_data *data)
{
    double least_scalar = INFINITY;
    VECTOR_EACH (core, cores)
        least_scalar = fmin(least_scalar, core->cycles[SCALAR_PIPE]);
    const struct core_load *busiest = NULL;
    VECTOR_EACH (core, cores)
        if (!busiest || work_of(core, least_scalar) > work_of(busiest, least_scalar))
            busiest = core;
    if (!busiest || !(sum_from(busiest, 0) > 0))
        return;
    for (size_t i = 0; i < SIMULATED_PIPE_COUNT; i++)
        if (busiest->cycles[i] > 0)
            launch_data_measure(data, pipes[i].share, round(1e4 * busiest->cycles[i] / sum_from(busiest, 0)) / 100);
    double used = 0;
    double working = 0;
    VECTOR_EACH (core, cores) {
        used += core->is_vector == busiest->is_vector;
        working += core->is_vector == busiest->is_vector &&
                   work_of(core, least_scalar) >= WORKING_SHARE * work_of(busiest, least_scalar);
    }
    launch_data_measure(data, "cores_used", used);
    launch_data_measure(data, "cores_working", working);
}
