/* The small parts of the model as the page's documents. templates/report/model.d.ts gives their shapes.
 * A part that was cut carries the `total` that it was cut from. */
#pragma once

#include "output/html/blobs.h"
#include "profile/detail.h"

/* Stores, as members of `parts`, all of `detail` but its source, instructions and timelines. */
void parts_put(struct blob_store *blobs, json_t *parts, const struct detail *detail);

/* These three give NULL for an empty list. */
json_t *part_metrics(const metric_list *metrics);
json_t *part_measures(const measure_list *measures);
json_t *part_functions(const struct profile *profile, const struct kernel *kernel);

json_t *part_stalls(const stall_list *stalls);
json_t *part_texts(const text_list *texts, size_t limit);
