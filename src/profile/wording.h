/* Phrases that several outputs share. */
#pragma once

#include "profile/coverage.h"

/* "Duration" for duration_us. */
const char *wording_metric_title(struct arena *arena, const char *metric_name);
/* "mte2 87%", else the verdict, else NULL. */
const char *wording_limiter_short(struct arena *arena, const struct limiter *limiter);
/* A condition's value as text; NULL for an absent one. */
const char *wording_condition(struct arena *arena, const json_t *value);
/* Its doubts, marked as such, and then its other warnings. */
text_list wording_cautions(struct arena *arena, const struct profile *profile);
/* "1 of 6 launches measured", or "6 launches measured" when they were not counted. */
const char *wording_coverage(struct arena *arena, struct coverage coverage);
