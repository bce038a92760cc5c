/* Asks the profiler what it offers, no more often than needed. */
#pragma once

#include "collect/toolkit/toolkit.h"
#include "store/workspace.h"

/* Fills toolkit->offer: from earlier in this process, from what `offer_cache_save` left in the collection at
 * `output_root` (which may be NULL), or by running the profiler. */
bool offer_cache_get(const struct request *request, const char *output_root, struct toolkit *toolkit,
                     struct error *err);
/* Only for a back end whose offer does not depend on the device. Failing to save is no error. */
void offer_cache_save(const struct request *request, const struct toolkit *toolkit, const struct workspace *workspace);
