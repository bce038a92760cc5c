/* The profiler says the same thing for different faults. The machine and the program tell them apart. */
#pragma once

#include "backend/job.h"
#include "backend/msprof/read/log.h"

/* As `msprof_log_explain`, for a log that `job` has just made. `job` may be NULL. */
char *causes_explain(const struct job *job, const struct msprof_log *log, const struct symptom *symptom);
/* Why a run that ended well left nothing. The caller frees it. */
char *causes_explain_no_result(const struct msprof_log *log);
/* What to add to the remedy for missing line tables: "" for most programs. */
const char *causes_lines_hint(const struct job *job);
