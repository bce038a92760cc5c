/* What the counts suggest. */
#pragma once

#include "backend/callgrind/costs.h"

/* Sets the kernel's verdict and advice from the costs of its launches. */
void advice_add(struct profile *profile, struct kernel *kernel, const struct costs *costs);
