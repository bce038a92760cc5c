/* Why a case gave no result, kept beside the results as `<name>.failure.log`: when and at which commit, the cause, and
 * the end of the log. The logs themselves lie in the build tree, which CI does not keep. */
#pragma once

#include "cmake_tree/project.h"
#include "compare/ranking.h"
#include "suite/outcome.h"

/* Follows the collection's path in the name of the log. */
#define FAILURE_SUFFIX ".failure.log"

/* Writes the file for a case that failed without a result, and removes it for any other. */
bool failure_keep(struct project *project, const struct suite_case *which, const struct case_outcome *outcome,
                  struct error *err);
/* Fills in the log, its link and the date from that file, if there is one. The texts go in `arena`. */
void failure_describe(const struct suite_case *which, struct arena *arena, struct ranking_case *about);
