/* The one-sided Mann-Whitney test. */
#pragma once

#include <stddef.h>

struct sample {
    const double *values;
    size_t count; /* above 0 */
};

/* With more values than this in all, the normal approximation takes over from exact counting. */
enum { MANN_WHITNEY_EXACT_LIMIT = 100 };

/* The chance that `high` ranks as far above `low` as it does, or further, if both come from one distribution. Tied
 * values share their ranks. */
double mann_whitney_p(struct sample low, struct sample high);
/* About how many values a side would give p <= 0.05 four times in five, if the shift and the noise are as they seem.
 * It is more than the smaller side has now. */
long mann_whitney_size_needed(struct sample low, struct sample high);
