/* BASELINE and LIMITS. */
#pragma once

#include "result/result.h"
#include "suite/case.h"

/* Follows the collection's path in the name of the page that draws a failed gate. */
#define GATE_PAGE_SUFFIX ".changes.html"

/* Prints the verdict. If a limit fails or cannot be judged, it also prints and draws what changed, and fails with
 * ERROR_LIMIT or ERROR_UNJUDGED. A case with neither keyword passes. */
bool gate_judge(const struct suite_case *which, const struct result *result, struct error *err);
/* Writes the case's baseline, if it has one. */
bool gate_accept(const struct suite_case *which, const struct profile *profile, struct error *err);
/* Removes the page of an earlier failure. */
bool gate_forget(const struct suite_case *which, struct error *err);
