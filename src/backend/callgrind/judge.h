/* Whether a run of Valgrind can be trusted. */
#pragma once

#include "backend/backend.h"

void callgrind_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile);
