/* Makes a sweep of a call of msopprof_sweep(). */
#pragma once

#include "cmake_tree/programs.h"
#include "sweep/plan.h"
#include "sweep/result.h"

/* Owns what its plan borrows. It holds pointers into itself: do not move it. */
struct project_sweep {
    struct case_file file;
    struct space_spec spec;
    struct sweep_plan plan;
    struct digest code_stamp; /* at its start */
};

/* Reads and checks it, and builds nothing. Release *out even after a failure. */
bool project_sweep_read(const struct build_tree *tree, const struct suite_settings *settings, const char *name,
                        struct project_sweep *out, struct error *err);
/* Finds its program, and completes the plan. */
bool project_sweep_prepare(struct project *project, struct project_sweep *sweep, struct error *err);
/* For one that has run: warns if its points may have been built from different sources. */
void project_sweep_check_sources(struct project *project, const struct project_sweep *sweep,
                                 struct sweep_result *result);
void project_sweep_release(struct project_sweep *sweep);
