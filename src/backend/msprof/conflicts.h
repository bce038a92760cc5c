/* What the profiler would refuse, found before it is run. */
#pragma once

#include "backend/job.h"
#include "base/error.h"

bool conflicts_check_request(const struct job *job, struct error *err);
/* For one pass. `metrics` may be NULL. */
bool conflicts_check_metrics(const struct job *job, const char *metrics, struct error *err);
