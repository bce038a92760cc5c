/* Collects one case: request, plan, passes, published collection. */
#pragma once

#include "collect/request.h"

struct collect_outcome {
    json_t *report;      /* what `collect` prints as JSON; NULL if the request was refused, and with `up_to_date` */
    unsigned pass_count; /* profiler runs made, the canary included */
    bool up_to_date;     /* `leave_unchanged` or `check_only` found nothing to do */
    bool published;      /* a new manifest is in place */
};

/* Fails with ERROR_INPUT for a request that cannot work, leaving the output untouched; with ERROR_ABORTED, or
 * ERROR_USAGE under --strict, it has usually published. Release the outcome either way. Profilers are probed once per
 * process. */
bool collect_run(const struct request *request, struct collect_outcome *outcome, struct error *err);
void collect_outcome_release(struct collect_outcome *outcome);

/* Appends the program and the shared libraries that it would load in this environment. */
bool collect_list_binaries(const char *program, const struct strvec *environment, const char *working_folder,
                           struct strvec *out, struct error *err);
/* Whether the kernel code in these binaries has line tables. */
enum line_tables collect_find_lines(const struct backend *backend, const struct strvec *binaries);
/* The blocks that the request asks for. */
bool collect_requested_blocks(const struct request *request, block_set *out, struct error *err);
