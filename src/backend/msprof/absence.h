/* What the simulator, and each family of chips, cannot measure. */
#pragma once

#include "profile/profile.h"

const char *msprof_explain_absence(const struct profile *profile, const char *feature);
