/* A sweep's files. Values stay text in each. */
#pragma once

#include "sweep/view.h"

/* A row for each point. */
void sweep_print_csv(FILE *stream, const struct sweep_result *result);
/* Appends an entry for each shape, as github-action-benchmark reads them. */
void sweep_add_benchmarks(json_t *array, const struct sweep_result *result);
/* Writes sweep.json, sweep.csv, best.h, best.cmake and sweep.html. `group` holds `result` too. */
bool sweep_write_files(const char *folder, const struct sweep_result *result, const sweep_group *group,
                       struct error *err);
