/* Packs a collection, asking its back end what each file holds. */
#pragma once

#include "store/archive/pack.h"

/* A zeroed one is the default: source text in, raw dumps and device binaries out. */
struct pack_options {
    bool with_dumps;
    bool without_source;
};

/* The suffix of `archive_path` chooses the format. See `pack_collection`. */
bool result_pack(const char *root, const char *archive_path, const struct pack_options *options,
                 struct pack_outcome *outcome, struct error *err);
