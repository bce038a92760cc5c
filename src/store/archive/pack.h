/* A collection as one reproducible archive. */
#pragma once

#include "base/error.h"

struct pack_filter {
    /* NULL to pack the file, or one word that says why it stays out. `relative` is its path in the collection. */
    const char *(*reason_to_omit)(const char *path, const char *relative, const void *context);
    const void *context;
};

struct pack_outcome {
    size_t packed_count;
    size_t left_out_count;
};

/* Hashes every file, packed or not, and refuses a damaged collection, leaving `archive_path` as it was. The archive has
 * one top folder, named after the case, which also holds SHA256SUMS and left_out.json. */
bool pack_collection(const char *root, const char *archive_path, const struct pack_filter *filter,
                     struct pack_outcome *outcome, struct error *err);
