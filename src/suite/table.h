/* The table of cases, and its files: index.json, index.csv and index.html. */
#pragma once

#include "cmake_tree/build_tree.h"
#include "compare/ranking.h"
#include "suite/outcome.h"

/* A word or two. `profile` is NULL for a case that gave none. */
const char *table_status(const struct case_outcome *outcome, const struct profile *profile);
void table_add(struct ranking *ranking, const struct suite_case *which, const struct case_outcome *outcome,
               const struct profile *profile);
/* `ranking` must be finished. */
bool table_write(const struct build_tree *tree, const struct ranking *ranking, struct error *err);
/* After a run of single cases: writes the files for every case that has been run, as it last ended. That reads
 * every case, so it is left out if no row has changed and the files have all the cases already. */
bool table_refresh(const struct build_tree *tree, bool rows_changed, struct error *err);
