/* Loads a launch's detail on demand. */
#pragma once

#include "backend/msprof/reading.h"

/* Offers those parts of the reading that are real data and belong to `blocks`. */
void loader_add_sources(struct profile *profile, struct launch *launch, const struct launch_reading *reading,
                        block_set blocks);
