/* The only way to a back end's `judge` and `read`: these add what is the same for every profiler. */
#pragma once

#include "backend/backend.h"

/* Fills `verdict`, which must be zeroed, and returns the finished profile of what is sound, which the caller owns.
 * `job` is NULL for imported output. */
struct profile *backend_judge(const struct backend *backend, const struct job *job, const struct pass *pass,
                              const struct run *run, struct verdict *verdict);
/* The finished profile, which the caller owns, or NULL. `saved_findings` are the pass's, as its verdict had them; NULL
 * for output that we did not collect. They take the place of `native.findings`. */
struct profile *backend_read(const struct backend *backend, struct native native, const json_t *saved_findings,
                             struct error *err);
