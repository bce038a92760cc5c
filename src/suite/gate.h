/* BASELINE and LIMITS. */
#pragma once

#include "result/result.h"
#include "suite/case.h"

/* Follows the collection's path in the name of the page that draws a failed gate. */
#define GATE_PAGE_SUFFIX ".changes.html"

/* Prints the verdict. If a limit fails or cannot be judged, it also prints and draws what changed, and fails with
 * ERROR_LIMIT or ERROR_UNJUDGED. A case with neither keyword passes, and one with no BASELINE is judged alone. */
bool gate_judge(const struct suite_case *which, const struct result *result, struct error *err);
/* The same with `base` in place of the baseline. `label` names it. */
bool gate_judge_against(const struct suite_case *which, const struct result *result, const struct profile *base,
                        const char *label, struct error *err);
/* The same by its `max` and `min` limits only. */
bool gate_judge_alone(const struct suite_case *which, const struct result *result, struct error *err);
/* Whether the case must be measured again before its counts can be accepted as exact: they were taken once, and its
 * baseline does not have the same. */
bool gate_needs_second_count(const struct suite_case *which, const struct profile *profile);
/* Whether the baseline shows that counts which look exact in this one run are not. */
bool gate_knows_count_wanders(const struct suite_case *which, const struct profile *profile);
/* Writes the case's baseline, if it has one. Fails with ERROR_UNJUDGED for a result in doubt, which is not written, and
 * with ERROR_LIMIT for a `max` or `min` limit, which no baseline can lift. */
bool gate_accept(const struct suite_case *which, const struct profile *profile, struct error *err);
/* Warns of what the verdict does not cover. */
void gate_warn(const struct suite_case *which, const char *format, ...) PRINTF_LIKE(2);
/* Says that the case's percentage limits, if it has any, test nothing. The gate may then fail, but it cannot pass. */
void gate_leave_unchecked(const struct suite_case *which, const char *why);
/* Removes the page of an earlier failure. */
bool gate_forget(const struct suite_case *which, struct error *err);
