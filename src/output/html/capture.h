/* Loads the detail of one launch, or of the whole program, into a page's blobs. */
#pragma once

#include "output/html/blobs.h"
#include "profile/detail.h"

/* Returns {parts: each part's blob number, notes}. What is not streamed is left in `detail`, which must be zeroed and
 * which the caller releases. */
json_t *capture_detail(const struct profile *profile, const detail_source_list *sources, struct blob_store *blobs,
                       struct detail *detail);
