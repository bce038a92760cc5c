/* What each simulated core spends its cycles on. Idle cores mostly wait on the scalar pipe, so a sum over all cores
 * says little, and the busiest one is described instead. */
#pragma once

#include "backend/msprof/read/launch_data.h"

enum { SIMULATED_PIPE_COUNT = 7 };

struct core_load {
    bool is_vector;
    double cycles[SIMULATED_PIPE_COUNT];
};

typedef VECTOR(struct core_load) core_load_list;

/* The row of the simulator's pipe, or SIMULATED_PIPE_COUNT. */
size_t simulated_pipe_find(const char *pipe);
/* The metric of that pipe's cycles over all cores. */
const char *simulated_pipe_measure(size_t pipe);
/* Passes over the instructions that only wait for another pipe. */
void core_load_add(struct core_load *core, size_t pipe, const char *instruction, double cycles);
void core_loads_measure(const core_load_list *cores, struct launch_data *data);
