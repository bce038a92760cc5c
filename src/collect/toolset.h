/* The environment, the profiler in it, and what that offers. */
#pragma once

#include "collect/request.h"
#include "v2/context.h"

struct toolset {
    struct strvec environment;
    struct strvec chosen_variables; /* NAME=VALUE from the source commands, a profile and --env-var */
    char *profiler;
    struct strvec companions;
    struct offer offer;
    struct environment_story story;
};

#define AUTO_TOOLSET AUTO(toolset_release) struct toolset

/* `folder` is where source commands run and a relative profile lies. `output_root` is only read, and may be NULL. */
bool toolset_resolve(const struct request *request, const char *folder, const char *output_root, struct toolset *out,
                     struct error *err);
/* The environment alone, for a machine that may have no profiler. It writes no profile. */
bool toolset_resolve_environment(const struct request *request, const char *folder, struct toolset *out,
                                 struct error *err);
/* A job with the fields that `locate`, `probe` and `examine` may read. */
struct job toolset_job(const struct toolset *toolset, const struct request *request);
void toolset_release(struct toolset *toolset);
