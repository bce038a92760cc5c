/* What the functions that ran say about a program. `among` may be NULL, or marks the functions to look at. */
#pragma once

#include "backend/callgrind/read/costs.h"

bool habit_reads_clock(const struct costs *costs);
bool habit_forks(const struct costs *costs, const bool *among);
/* By a fork or in any other way. */
bool habit_starts_processes(const struct costs *costs, const bool *among);
/* The doubt, if a benchmark library chooses the number of iterations by the clock; else NULL. `command` may be NULL. */
const char *habit_calibration_doubt(const struct costs *costs, const char *command);
