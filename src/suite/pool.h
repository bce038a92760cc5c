/* Decides where and when each case is measured: here, one after another, or by workers, one for each device or job. */
#pragma once

#include "suite/outcome.h"
#include "suite/project.h"

struct pool_observer {
    /* May change the outcome. Failing stops the run. */
    bool (*ended)(size_t index, struct case_outcome *outcome, void *context, struct error *err);
    void *context;
};

/* A case that fails is an outcome, not an error. Cases that share a working directory never overlap. */
bool pool_run(struct project *project, const struct suite_case *cases, size_t count,
              const struct pool_observer *observer, struct error *err);
/* What a worker does: measures the case and leaves its outcome. It fails with no message if the case did. */
bool pool_work(struct project *project, const struct suite_case *which, long pool_device, struct error *err);
