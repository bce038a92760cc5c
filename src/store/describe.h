/* What a collection's manifest adds to the profile that its passes gave. */
#pragma once

#include "profile/feature.h"
#include "profile/profile.h"

/* Adds conditions, gaps and provenance, and makes source paths relative to the project: those under the build folder
 * start with PROFILE_BUILD_PREFIX. Call it once, after the last merge. */
void collection_describe(const json_t *manifest, struct profile *profile);
/* The usable blocks of one of the manifest's `passes`. */
block_set collection_pass_blocks(const json_t *pass);
