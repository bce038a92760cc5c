/* One pass: from its command to its record in the journal. */
#pragma once

#include "collect/session.h"

/* Runs and judges the pass, or in a dry run only describes it. A pass that fails is a record, not an error. *record is
 * borrowed from the account. `name` is for its logs. */
bool runner_run(struct session *session, const struct pass *pass, const char *name, long repeat, json_t **record,
                struct verdict *verdict, struct error *err);
/* The same for native output that already exists at `source`, which is copied. */
bool runner_import(struct session *session, const char *source, const struct pass *pass, long repeat, json_t **record,
                   struct error *err);
/* Those of `claimed` that such output can serve. None is an error. */
block_set runner_blocks_given_by(const struct request *request, const char *source, block_set claimed,
                                 struct error *err);
