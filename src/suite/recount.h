/* The second measurement that shows whether a case's counts are exact. */
#pragma once

#include "suite/from_cmake.h"

/* Measures one case wherever the settings have cases measured. Release *outcome even after a failure. */
bool measure_in_pool(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                     struct case_outcome *outcome, struct error *err);
/* Measures the case afresh, wherever the settings have cases measured, and replaces *profile with the result. If the
 * totals differ, that has both as its repeats, and is no longer exact. On failure *profile is untouched. */
bool recount(struct project *project, const struct suite_settings *settings, const struct case_file *file,
             struct profile **profile, struct error *err);
