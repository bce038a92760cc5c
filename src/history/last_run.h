/* Each case's last sound result, and the line that says what has changed since. */
#pragma once

#include "cmake_tree/case_file.h"
#include "result/result.h"
#include "suite/case.h"

/* Prints that line unless the case was up to date, and keeps `result`, which must be sound. Returns the text of its
 * baseline, which the caller frees; or NULL. The result that it replaces is kept too. `news` may be NULL. */
char *last_run_update(const struct case_file *file, const struct result *result, bool up_to_date,
                      struct case_news *news, struct error *err);
