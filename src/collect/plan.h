/* The second step: decides for each block whether it is reused, unavailable or left to a pass. It touches no file and
 * runs nothing. */
#pragma once

#include "collect/schedule.h"

/* Replaces *whole by the passes for the entire request, as if nothing could be reused. It finds every conflict of
 * options, so it comes before anything is written. */
bool plan_whole(const struct request *request, const struct job *job, struct plan *whole, struct error *err);
/* Takes what can be reused of `whole` into the account, and plans the rest. `remaining` has no pass if nothing is left
 * to do. */
bool plan_remaining(struct schedule *schedule, const struct plan *whole, struct error *err);
