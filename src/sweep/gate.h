/* BASELINE and LIMITS of a sweep: one file, and a verdict for each shape. */
#pragma once

#include "sweep/plan.h"
#include "sweep/result.h"

/* Sets each shape's verdict. If a limit fails or cannot be judged, it prints what changed, and fails with ERROR_LIMIT
 * or ERROR_UNJUDGED. A sweep with neither keyword passes. */
bool sweep_gate_judge(const struct sweep_plan *plan, struct sweep_result *result, struct error *err);
/* Writes the baseline, if it has one; every shape must have a winner. A shard keeps the other shards' shapes. Fails
 * with ERROR_LIMIT for a `max` or `min` limit, which no baseline can lift. */
bool sweep_gate_accept(const struct sweep_plan *plan, struct sweep_result *result, struct error *err);
