/* Section 1: a whole source file, which the board repeats for every line that it maps. */
#pragma once

#include "backend/msprof/content.h"

/* A zeroed one is empty. */
struct snapshots {
    struct intern paths;
    struct intern versions;
    VECTOR(size_t) version_counts; /* by path */
};

#define AUTO_SNAPSHOTS AUTO(snapshots_release) struct snapshots

/* Counts the `length` bytes at `offset`, and keeps the first text of each path if source is wanted. */
void snapshots_add(struct snapshots *snapshots, struct content *content, const char *path, int descriptor,
                   uint64_t offset, uint64_t length);
void snapshots_release(struct snapshots *snapshots);
