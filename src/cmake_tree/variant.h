/* Whether a case's VARIANT did anything. */
#pragma once

#include "cmake_tree/nested.h"
#include "cmake_tree/product.h"

/* Appends a warning for each of the tree's variables that the project never reads or, if it reads all, one if `variant`
 * is the same program as `own` although a value differs from the cache's. */
void variant_check(const struct nested_tree *nested, const struct product *own, const struct product *variant,
                   struct strvec *warnings);
