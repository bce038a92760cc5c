/* Decides each block: reused, unavailable, or measured by a pass, a retry or a follow-up. The result is the account. */
#pragma once

#include "collect/collector.h"

/* Takes what can be reused of `whole`, the plan for the entire request, and plans the rest into `remaining`, which has
 * no pass if nothing is left to do. */
bool schedule_reuse(struct collector *collector, const struct plan *whole, struct plan *remaining, struct error *err);
/* Runs them. An abort is not an error: it is in the account. */
bool schedule_run(struct collector *collector, struct plan *remaining, struct error *err);
/* Once the account has an abort reason: explains the blocks that were not reached, and keeps the earlier collection's
 * listed, so that their data stays as `last_good`. */
void schedule_close_aborted(struct collector *collector);
/* Takes the device and lets the build system prepare the case, once, when the first profiler is about to run. */
bool schedule_start_profiling(struct collector *collector, struct error *err);
