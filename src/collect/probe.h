/* Asks the profiler what it offers, no more often than needed. */
#pragma once

#include "collect/toolset.h"
#include "store/workspace.h"

/* Fills toolset->offer: from earlier in this process, from what `probe_remember` left in the collection at
 * `output_root` (which may be NULL), or by running the profiler. */
bool probe_offer(const struct request *request, const char *output_root, struct toolset *toolset, struct error *err);
/* Only for a back end whose offer does not depend on the device. Failing to save is no error. */
void probe_remember(const struct request *request, const struct toolset *toolset, const struct workspace *workspace);
