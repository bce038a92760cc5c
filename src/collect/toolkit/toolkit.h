/* The environment, the profiler in it, and what that offers. find.h fills it. */
#pragma once

#include "collect/request.h"
#include "store/context.h"

/* A zeroed one is empty. */
struct toolkit {
    struct strvec environment;
    struct strvec chosen_variables; /* NAME=VALUE from the source commands, a profile and --env-var */
    char *profiler;
    struct strvec companions;
    struct offer offer;
    struct environment_origin origin;
};

#define AUTO_TOOLKIT AUTO(toolkit_release) struct toolkit

/* A job with the fields that `locate`, `probe` and `examine` may read. */
struct job toolkit_job(const struct toolkit *toolkit, const struct request *request);
void toolkit_release(struct toolkit *toolkit);
