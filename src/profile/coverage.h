/* How much of a case's work was measured. */
#pragma once

#include "profile/profile.h"

/* Launches in one run of the program. */
struct coverage {
    long measured;
    long launched;             /* -1 when they were not counted */
    size_t unmeasured_kernels; /* launched, but never measured */
};

struct coverage profile_coverage(const struct profile *profile);
bool coverage_is_partial(struct coverage coverage);
/* How many launches of this row of the profile's census were measured. */
long profile_measured_launches(const struct profile *profile, const struct launched_kernel *launched);
