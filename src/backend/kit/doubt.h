/* What --allow-program-failure makes of a run, in the same words for every profiler. */
#pragma once

#include "backend/plan.h"

/* For a pass that has been judged as if its program had ended well: its blocks that are ok become partial, and unless
 * it gives only source lines, the profile is in doubt. `what` is the clause that says how the program ended. */
void doubt_program_failure(const struct pass *pass, const char *what, struct verdict *verdict, struct profile *profile);
