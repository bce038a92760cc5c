/* The work that the user declared, set against the time of all the measured launches. */
#pragma once

#include "profile/profile.h"

/* Gives the profile `gflop_per_s` and `gb_per_s`, and its kernel too if it has only one. */
void useful_work_add_rates(struct profile *profile);
