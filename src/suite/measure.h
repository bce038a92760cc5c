/* Takes a case from its built program to a collection with its report and archive. */
#pragma once

#include "collect/identity.h"
#include "suite/outcome.h"

/* Sets the outcome's `up_to_date` and `profile`, also when it fails. */
bool measure_case(const struct suite_case *which, struct case_outcome *outcome, struct error *err);
/* Finds out only whether that would have nothing to measure, as `collect_check` does. A request that cannot work
 * fails here too. */
bool measure_check(const struct suite_case *which, bool *up_to_date, struct error *err);
/* The same, for a caller that keeps no collection: what a measurement would depend on. */
bool measure_identify(const struct suite_case *which, struct identity *identity, struct error *err);
/* Then measures it, as `collect_figures` does. */
bool measure_figures(const struct suite_case *which, struct identity *identity, struct profile **out,
                     struct error *err);
