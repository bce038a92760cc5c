/* What a nested tree's files depend on that its own build tool does not watch. */
#pragma once

#include "base/hash.h"
#include "cmake_tree/provenance.h"

/* Adds where the tree and its sources lie, and which tools it builds with. No file of a nested tree outlives a change
 * of these, in itself or in its parent. */
bool nested_stamps_add_tools(struct hasher *hasher, const struct build_tree *tree, struct provenance_memory *memory,
                             struct error *err);
/* Has the next configuration of the tree at `root` list what it reads. */
bool nested_stamps_ask_inputs(const char *root, struct error *err);
/* Changes when the parent is configured, or a file changes that the last configuration at `root` read. */
struct digest nested_stamps_of_inputs(const struct build_tree *parent, const char *source_root, const char *root);
