/* How far a kernel is from the limits of its chip. Private to this folder. */
#pragma once

#include "diagnosis/figures.h"

/* Sets `peaks` and `shortest_us`, as far as the chip is known. */
void peaks_add_measured(const struct kernel_figures *figures, struct diagnosis *out);
/* The same for the declared work of the whole profile, on the hardware that this kernel uses. */
void peaks_add_useful(const struct kernel_figures *figures, struct diagnosis *out);
