/* Makes a case of a call of msopprof_collect(): reads its keywords, and builds the programs that it needs. */
#pragma once

#include "cmake_tree/programs.h"
#include "suite/pool.h"

/* All but its `program`. It borrows from the file. */
struct suite_case from_cmake_describe(const struct case_file *file);
/* Builds the case and hands it to measure.h, as `struct pool_client` asks. */
bool from_cmake_measure(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                        const struct pool_task *task, struct case_outcome *outcome, struct error *err);
