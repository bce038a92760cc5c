/* Source files and the cost of their lines, as the page holds them. */
#pragma once

#include "output/html/blobs.h"
#include "profile/detail.h"

/* The most costly lines of `detail`, by file. Each file's text becomes a blob: whole if it is small, else the
 * stretches around those lines. NULL if there are no lines. */
json_t *source_document(const struct profile *profile, const struct detail *detail, struct blob_store *blobs);
/* The same for a kernel that has line costs but no detail. */
json_t *source_document_of_kernel(const struct profile *profile, const struct kernel *kernel, struct blob_store *blobs);
