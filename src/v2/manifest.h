/* The contract's part of the manifest, and the object that `collect` prints. */
#pragma once

#include "store/account.h"
#include "store/context.h"
#include "store/journal.h"

/* The keys of `provenance` go under build_provenance. */
json_t *v2_manifest(const struct run_context *context, const struct account *account, const struct journal *journal,
                    json_t *provenance);
/* _internal/timing_summary.json. */
json_t *v2_timing(const struct run_context *context, const struct account *account, const json_t *manifest);
json_t *v2_report(const struct run_context *context, const struct account *account, const char *root,
                  const json_t *manifest);
