/* A whole program's counts may leave out its start-up, which grows with the environment. Older results and a user's own
 * files include it. */
#pragma once

#include "profile/profile.h"

/* Set when it is left out. The profile then has one kernel, whose metric STARTUP_PREFIX "NAME" is what NAME lacks. */
#define CONDITION_STARTUP "startup"
#define STARTUP_PREFIX "startup_"

/* The profile as it can be compared with `other`, which may be NULL: itself, or a copy in `arena` with the start-up
 * added back if `other` includes it. The copy borrows from the profile. It lacks lines, functions, and the metrics
 * whose start-up is not known. */
const struct profile *startup_match(const struct profile *profile, const struct profile *other, struct arena *arena);
