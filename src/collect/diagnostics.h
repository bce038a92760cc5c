/* What to look at when a profiler hangs or its canary fails. */
#pragma once

#include "store/account.h"
#include "store/context.h"
#include "store/workspace.h"

/* Writes _internal/diagnostics/STAGE for the pass that aborted the run, and notes it in the account. */
bool diagnostics_collect(const struct run_context *context, const struct job *job, const struct pass_record *failed,
                         const struct workspace *workspace, struct account *account, struct error *err);
