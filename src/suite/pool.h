/* Decides where and when each case is measured: here, one after another, or by workers, one for each device or job. */
#pragma once

#include "suite/outcome.h"
#include "suite/settings.h"

struct pool_task {
    size_t index;
    const char *device; /* to use unless the case names its own or needs none; NULL without a pool of devices */
    bool only_build;    /* and find out whether the case is up to date; run nothing */
};

struct pool_client {
    const struct suite_settings *settings;
    const struct suite_case *cases; /* not built yet */
    size_t count;
    /* Builds a case and measures it. It sets the outcome's `up_to_date` and `profile`. */
    bool (*measure)(const struct pool_task *task, struct case_outcome *outcome, void *context, struct error *err);
    /* May change the outcome, and take its profile. Failing stops the run. */
    bool (*ended)(size_t index, struct case_outcome *outcome, void *context, struct error *err);
    void *context;
};

/* A case that fails is an outcome, not an error. Cases that share a working directory never overlap. */
bool pool_run(const struct pool_client *client, struct error *err);
/* What a worker does: measures the first case and leaves its outcome. It fails with no message if the case did. */
bool pool_work(const struct pool_client *client, const char *device, struct error *err);
