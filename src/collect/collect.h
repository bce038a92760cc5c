/* Collects one case in four steps: resolve, plan, execute, publish. */
#pragma once

#include "collect/identity.h"

struct collect_outcome {
    json_t *report;          /* what `collect` prints as JSON; NULL if the request was refused, and with `up_to_date` */
    struct profile *profile; /* finished, with its detail; NULL if it is empty, or has not changed */
    bool up_to_date;         /* of a named case: no pass was needed and nothing was written */
    bool published;          /* a new manifest is in place */
};

#define AUTO_COLLECT_OUTCOME AUTO(collect_outcome_release) struct collect_outcome

/* Fails with ERROR_INPUT for a request that cannot work, leaving the output untouched; with ERROR_ABORTED, or
 * ERROR_USAGE under --strict, it has usually published. Release the outcome either way. Profilers are probed once per
 * process. */
bool collect_run(const struct request *request, struct collect_outcome *outcome, struct error *err);
/* Stops after the plan, to tell whether `collect_run` would find the case up to date. It takes no lock, runs no pass,
 * and writes only the hash cache. */
bool collect_check(const struct request *request, bool *up_to_date, struct error *err);
/* Fails if the profiler or its driver is missing. It needs no program, so it can come before a build. */
bool collect_check_machine(const struct request *request, struct error *err);
/* Runs the passes of a request whose identity has been found, and publishes nothing. Its output folder is scratch: all
 * that it holds is removed first. The profile may be empty. */
bool collect_figures(struct identity *identity, struct profile **out, struct error *err);
void collect_outcome_release(struct collect_outcome *outcome);
