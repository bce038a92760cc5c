/* The first step: checks a request, and finds its environment, its profiler and its program. */
#pragma once

#include "collect/choice.h"
#include "collect/program/subject.h"
#include "collect/timeouts.h"
#include "collect/toolkit/toolkit.h"
#include "store/workspace.h"

/* It holds pointers into itself and into the request: do not copy it. A zeroed one is empty. */
struct resolution {
    char *operator_root;
    char *output_root;
    struct block_choice choice;
    struct timeouts timeouts;
    struct toolkit toolkit;
    struct subject subject;
    struct findings findings; /* the job's, which the later steps add to */
    struct job job;
    json_t *profiler_options;
    struct record_command rebuild;
    struct run_timing timing;
};

#define AUTO_RESOLUTION AUTO(resolution_release) struct resolution

/* It writes nothing in `output`. */
bool resolve(const struct request *request, const char *output, struct resolution *out, struct error *err);
/* Whether --debug-rebuild-command is to be run for line tables. Until it has, the job's `lines` are unknown. */
bool resolve_wants_rebuild(const struct request *request, const struct resolution *resolved);
/* Runs that command, with its logs in the workspace, and finds the program again. */
bool resolve_rebuild(const struct request *request, const struct workspace *workspace, struct resolution *resolved,
                     struct error *err);
/* What the collection records of it, with the findings as they are now. */
struct run_context resolution_context(const struct request *request, const struct resolution *resolved);
void resolution_release(struct resolution *resolved);
