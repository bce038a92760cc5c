/* The census of a profile, as a pass's record and a manifest keep it: [{name, symbol, count}]. */
#pragma once

#include "profile/profile.h"

enum { CENSUS_TIMEOUT_SECONDS = 1200 };
#define CENSUS_CONDITION "it is dropped if an earlier pass captures every launch"

/* NULL while it is unknown. */
json_t *census_save(const struct profile *profile);
/* Anything but an array leaves it unknown. */
void census_load(struct profile *profile, const json_t *saved);
/* For a pass that is known to have captured every launch. */
void census_count_captured(struct profile *profile);
