/* Which passes give the blocks that are wanted, in the fewest runs that leave the figures unchanged. */
#pragma once

#include "backend/backend.h"

extern const struct backend msprof_backend;

bool msprof_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
void msprof_settle(const struct job *job, struct pass *pass, struct plan *plan);
void msprof_follow_up(const struct job *job, const struct pass *pass, const struct verdict *verdict, struct plan *out);

/* Whether a comma-separated list holds the metric, in any case. */
bool metrics_hold(const char *metrics, const char *name);
