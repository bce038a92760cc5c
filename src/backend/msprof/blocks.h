/* What one launch's parsed content proves about each block. */
#pragma once

#include "backend/msprof/reading.h"

struct assessment {
    enum block_status status; /* ok, partial, empty or unavailable */
    const char *reason;       /* unless ok */
    const char *damage;       /* NULL, or the cut or malformed file that the block depends on */
};

struct assessment block_assess(enum block block, const struct launch_reading *launch);
/* The v2 `coverage` object. With no launch, it has the base keys only. */
json_t *block_coverage(enum block block, const struct launch_reading *launch);
json_t *block_artifacts(enum block block, const struct launch_reading *launch);
