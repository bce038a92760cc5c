/* A sweep's entry in the document of `run --format json`. */
#pragma once

#include "sweep/plan.h"
#include "sweep/result.h"

/* `result` is NULL for a sweep that gave none. */
void run_entry_add(json_t *document, const struct sweep_plan *plan, const struct sweep_result *result,
                   const struct error *failure);
