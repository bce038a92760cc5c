/* MSOPPROF_AGAINST: each case is measured on another commit too, on the same device, and gated against that. */
#pragma once

#include "history/batch.h"
#include "history/other_case.h"
#include "result/result.h"

/* Set the first three, which are borrowed; the rest starts zeroed. Do not copy it. */
struct against {
    struct project *project;
    const struct suite_settings *settings;
    const struct repository *repository;
    char *commit;
    char *label;
    struct other_tree tree;
    struct error failure; /* of the configuration, which every case shares */
};

/* Finds and configures the commit. One that cannot be configured fails each case that needs it, not this. */
bool against_open(struct against *against, const char *revision, struct error *err);
/* Stands in for from_cmake_measure. It fails only if our own side does. */
bool against_measure(struct against *against, const struct case_file *file, const struct pool_task *task,
                     struct case_outcome *outcome, struct error *err);
/* Stands in for gate_judge, and adds the other side's result to `batch`. `is_same_tree` says that ours is of that
 * commit too. */
bool against_judge(struct against *against, const struct suite_case *which, const struct case_file *file,
                   const struct result *result, bool is_same_tree, struct batch *batch, struct error *err);
void against_release(struct against *against);
