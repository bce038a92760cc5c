/* What a run that a signal stopped has left. */
#pragma once

#include "backend/backend.h"
#include "store/account.h"
#include "store/journal.h"

/* Adds to the error's message the blocks that are kept, and the files of the pass that was cut short. */
void interruption_describe(const struct backend *backend, const struct account *account, const struct journal *journal,
                           struct error *err);
