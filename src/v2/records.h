/* The contract's files beside the manifest. All are derived from it, so they are written after its commit. */
#pragma once

#include "v2/account.h"

/* Gives the passes' logs their names under _internal/logs. Before the commit, pass `replace` false: a name that the
 * manifest in place may use is then left alone. */
bool records_link_logs(const struct account *account, const struct workspace *workspace, bool replace,
                       struct error *err);
/* Writes the records for workspace->manifest, and removes those of earlier runs. */
bool records_write(const struct account *account, const struct workspace *workspace, struct error *err);
/* `status` is running, completed or aborted; `reason` goes with the last. */
bool records_write_run_state(const struct account *account, const struct workspace *workspace, const char *status,
                             const char *reason, struct error *err);
