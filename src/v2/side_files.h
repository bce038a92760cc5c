/* The contract's files beside the manifest. All are derived from it, so they are written after its commit. */
#pragma once

#include "store/account.h"
#include "store/context.h"
#include "store/workspace.h"

/* Each name under _internal/logs, and the log in the journal that it stands for. */
struct v2_logs {
    struct strvec links;
    struct strvec sources;
};

void v2_list_logs(const struct account *account, const struct journal *journal, struct v2_logs *out);
void v2_logs_release(struct v2_logs *logs);
/* Gives the passes' logs their names under _internal/logs. Before the commit, pass `replace` false: a name that the
 * manifest in place may use is then left alone. */
bool v2_link_logs(const struct v2_logs *logs, const struct workspace *workspace, bool replace, struct error *err);
/* Writes those of workspace->manifest, and removes those of earlier runs. `records` gets all that are then there. */
bool v2_write_side_files(const struct run_context *context, const struct account *account, const struct v2_logs *logs,
                         const struct workspace *workspace, struct strvec *records, struct error *err);

enum run_state { RUN_RUNNING, RUN_COMPLETED, RUN_ABORTED };

/* `reason` goes with RUN_ABORTED. */
bool v2_write_run_state(const struct run_context *context, const struct account *account,
                        const struct workspace *workspace, enum run_state state, const char *reason, struct error *err);
