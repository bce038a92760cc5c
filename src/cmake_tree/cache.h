/* CMakeCache.txt. */
#pragma once

#include "base/strbuf.h"
#include "cmake_tree/build_tree.h"

/* Appends NAME=VALUE for each entry that a user can set. */
bool cache_read(const struct build_tree *tree, struct strvec *out, struct error *err);
/* Appends the names of those that were given with -D and no type, and that the project does not declare. */
bool cache_list_undeclared(const struct build_tree *tree, struct strvec *out, struct error *err);
/* Appends the settable entries as the first cache of a tree at `nested_root`, so that it builds the same code and
 * writes nothing into `parent`. */
bool cache_copy(const struct build_tree *parent, const char *nested_root, struct strbuf *out, struct error *err);
