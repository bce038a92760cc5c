/* `doctor`'s lines for Ascend: toolkit, profiler, driver, chip, simulators, the toolkit's programs. */
#pragma once

#include "backend/backend.h"

void msprof_examine(const struct job *job, const char *requested, check_list *checks);
