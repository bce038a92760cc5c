/* Runs one sweep: explores its points, names the winners, and profiles them. */
#pragma once

#include "sweep/plan.h"
#include "sweep/result.h"

/* It fills *out, and writes only the winners' profiles. A shape with no winner is a result, not an error. */
bool sweep_run(struct sweep_plan *plan, struct sweep_result *out, struct error *err);
/* Fails, with the first one's reason, if a shape has no winner. */
bool sweep_check_solved(const struct sweep_result *result, struct error *err);
