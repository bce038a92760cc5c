/* Says what limits each kernel of a whole profile, what to change, and what that could gain.
 *
 * It is a pure function of the profile and the platform. A rule is one row in rules.c, over the metrics of metric.h,
 * and applies wherever its metrics exist and the platform has words for it. */
#pragma once

#include "diagnosis/platform.h"
#include "profile/profile.h"

/* Replaces each `diagnosis`, `advice` and `limiter`, and the rates of the useful work. */
void diagnose_profile(struct profile *profile, const struct platform *platform);
/* NULL if no finding has this rule. */
const struct finding *diagnosis_find(const struct diagnosis *diagnosis, const char *rule);
/* Whether this kernel has the figures to show the finding of another, so that its absence means something. */
bool diagnosis_could_see(const struct kernel *kernel, const struct finding *finding);
