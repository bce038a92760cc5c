/* A packed manifest must say what the archive holds, not what the collection did. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Takes the files in `left_out`, a list as in left_out.json, out of each block's artifacts, and lowers the statuses of
 * the blocks that needed them. Returns whether anything changed. */
bool restate_manifest(json_t *manifest, const json_t *left_out);
