/* The source lines of samples. */
#pragma once

#include "backend/perf/read/script.h"
#include "backend/perf/read/tally.h"
#include "base/strvec.h"

/* Fills in the tally's lines, the costliest first, from the user's own programs and libraries; or says why not. Only an
 * interruption is an error. */
bool sample_lines_count(const struct script *script, const struct strvec *environment, struct sample_tally *out,
                        struct error *err);
