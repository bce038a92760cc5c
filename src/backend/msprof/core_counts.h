/* How many cores a chip has. The installed toolkit is the authority, so its counts are recorded with a capture. */
#pragma once

#include "backend/msprof/findings.h"
#include "profile/profile.h"

/* Notes in `findings` what the toolkit says of the profile's chip, if anything, and applies that. */
void core_counts_record(const struct strvec *environment, struct profile *profile, struct msprof_findings *findings);
/* Adds the recorded counts to the profile's conditions. */
void core_counts_apply(const struct msprof_findings *findings, struct profile *profile);
