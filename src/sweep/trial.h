/* Measures one point as a case, in a working folder of its own. A *task* is its recipe, and the keys below. */
#pragma once

#include "cmake_tree/records.h"
#include "store/hash_cache.h"
#include "sweep/measurement.h"

#define TASK_FOLDER "folder"     /* its own: it holds the working folder and the logs of the steps */
#define TASK_RESULTS "results"   /* the folder of the sweep's results */
#define TASK_HASHES "hashes"     /* the file of a hash cache, for a worker */
#define TASK_POOL "pool"         /* a device of the pool */
#define TASK_DEVICE "device"     /* the one to use, unless the recipe names its own */
#define TASK_IDENTITY "identity" /* that of an earlier measurement */
#define TASK_OUTPUT "output"     /* a named file that runs are known to write */
#define TASK_JUDGED "judged"     /* all that it launches is counted */
#define TASK_KEPT "kept"         /* the name of a collection that is kept, with its report */
#define TASK_LINES "lines"       /* the program with line tables, which has its libraries beside it */
#define TASK_LINES_FAILURE "lines_failure"

/* Whether the earlier measurement still holds. It runs nothing. */
bool trial_holds(const struct records *task, struct hash_cache *hashes, bool *holds, struct error *err);
/* A point that fails is a measurement with a reason. What fails here would fail at any point. *holds is as above, and
 * then *out is left alone. */
bool trial_measure(const struct records *task, struct hash_cache *hashes, bool *holds, struct measurement *out,
                   struct error *err);
