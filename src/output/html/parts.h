/* The model as the documents that the page's script reads. templates/report/model.d.ts gives their shapes.
 * A part that was cut carries the `total` that it was cut from. */
#pragma once

#include "output/html/blobs.h"
#include "output/html/selection.h"
#include "profile/detail.h"

/* The document from which the script starts: the kernels, their launches, and which blob holds what. It loads detail
 * while there is room, the most wanted first, and fills in the texts of the selection's hot lines. */
json_t *catalog_make(const struct result *result, struct selection *selection, struct blob_store *blobs);
/* Loads the detail of one launch, or of the whole program, into the blobs.
 * Returns {parts: each part's blob number, notes}. What is not streamed is left in `detail`, which must be zeroed and
 * which the caller releases. */
json_t *capture_detail(const struct profile *profile, const detail_source_list *sources, struct blob_store *blobs,
                       struct detail *detail);

/* The most costly lines of `detail`, by file. Each file's text becomes a blob: whole if it is small, else the
 * stretches around those lines. NULL if there are no lines. */
json_t *source_document(const struct profile *profile, const struct detail *detail, struct blob_store *blobs);
/* The same for a kernel that has line costs but no detail. */
json_t *source_document_of_kernel(const struct profile *profile, const struct kernel *kernel, struct blob_store *blobs);

/* Stores, as members of `parts`, all of `detail` but its source, instructions and timelines. */
void parts_put(struct blob_store *blobs, json_t *parts, const struct detail *detail);

/* These three give NULL for an empty list. */
json_t *part_metrics(const metric_list *metrics);
json_t *part_measures(const measure_list *measures);
json_t *part_functions(const struct profile *profile, const struct kernel *kernel);

json_t *part_stalls(const stall_list *stalls);
json_t *part_texts(const text_list *texts, size_t limit);
