/* Gives macros new values in a nested tree, with no configuration, so that only the sources that use them are compiled
 * again.
 *
 * If a header lies beside a nested tree, cmake/NestedTree.cmake has every source include it first. Its time never
 * changes, so the build tool ignores it, and the objects that it affects are removed instead. */
#pragma once

#include "cmake_tree/nested.h"
#include "cmake_tree/product.h"

/* Call it before the tree is configured. */
bool definitions_prepare(const struct nested_tree *nested, struct error *err);
/* `definitions` are MACRO or MACRO=VALUE. `stamp` must change with the sources and with the tree's variables. */
bool definitions_apply(const struct nested_tree *nested, const struct product *product,
                       const struct strvec *definitions, const char *stamp, struct error *err);
