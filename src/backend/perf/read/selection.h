/* Which samples belong to the named kernel, and what they add up to. */
#pragma once

#include "backend/perf/read/script.h"
#include "backend/perf/read/tally.h"

/* Removes the samples outside `kernel_name`, which may be NULL, and fills in all of `out` but its lines. If none is
 * left, the error lists the functions that could be named. */
bool selection_apply(struct script *script, const char *kernel_name, double period_us, struct sample_tally *out,
                     struct error *err);
