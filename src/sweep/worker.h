/* A point's build or measurement in a process of its own: `sweep --worker FILE`. The file holds a task, and the answer
 * is left beside it. */
#pragma once

#include "base/process.h"
#include "cmake_tree/records.h"
#include "sweep/measurement.h"

/* A task with these keys is a build, with the keywords DEFINITIONS and VARIANT. Its answer is the records that
 * kept_build.h describes, or BUILD_FAILURE. */
#define BUILD_CASE "case"
#define BUILD_TREE "tree"
#define BUILD_STAMP "stamp"
#define BUILD_STORE "store"
#define BUILD_WITH_LINES "with_lines"
#define BUILD_FAILURE "failure"

/* `launcher` may be NULL. */
bool worker_start(const char *path, const struct records *task, const struct strvec *launcher, struct process **out,
                  struct error *err);
/* What the worker does. A failure is left as its answer. */
bool worker_run(const char *path, struct error *err);
/* These read the answer, and fail as the worker did. */
bool worker_take_answer(const char *path, const struct process_result *end, struct records *out, struct error *err);
bool worker_take_measurement(const char *path, const struct process_result *end, bool *holds, struct measurement *out,
                             struct error *err);
