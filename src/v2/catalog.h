/* The contract's descriptions of features and blocks. */
#pragma once

#include "backend/backend.h"

/* feature_catalog.json. */
json_t *catalog_document(const struct backend *backend);
/* What --explain prints. */
json_t *catalog_explain(const struct backend *backend, const struct feature_row *feature);
/* What --list-features prints. */
void catalog_print(FILE *stream, const struct backend *backend);
/* Adds block_directories, feature_to_block and visualization_contract. */
void catalog_add_to_manifest(json_t *manifest);
json_t *catalog_description(enum block block, const char *metric);
json_t *catalog_visual_features(enum block block);
/* The block's distinct candidates that the profiler lists, best first, in its spelling. */
void catalog_usable_metrics(const struct backend *backend, const struct offer *offer, enum block block,
                            struct strvec *out);
/* Lower case, letters and digits only. The caller frees it. */
char *catalog_normalise_metric(const char *metric);
