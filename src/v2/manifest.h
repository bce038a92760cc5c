/* The contract's part of the manifest, and the object that `collect` prints. */
#pragma once

#include "v2/account.h"

json_t *manifest_from_account(const struct account *account, const struct workspace *workspace);
/* _internal/timing_summary.json. */
json_t *manifest_timing(const struct account *account, const json_t *manifest);
json_t *manifest_report(const struct account *account, const struct workspace *workspace, const json_t *manifest);
