/* Gives each winner a full profile, with its diagnosis and report, in the sweep's folder `best`. */
#pragma once

#include "sweep/leaders.h"
#include "sweep/result.h"

/* `result` has a shape for each contest. A profile that fails is a warning there. */
bool winners_profile(struct runner *runner, const contest_list *contests, struct sweep_result *result,
                     struct error *err);
