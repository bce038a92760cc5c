/* How many repeats a side a comparison with another commit takes. */
#pragma once

#include "compare/compare.h"

enum { REPEATS_FEWEST = 5, REPEATS_ADDED = 5, REPEATS_CAP = 25 };

/* How many are wanted, after `count` have given this comparison. It is `count` once the verdict stands. */
long repeats_wanted(const struct comparison *comparison, long count);
