/* What a product's kernel code means to the back ends, by their `build_rules`. */
#pragma once

#include "backend/backend.h"
#include "cmake_tree/product.h"

/* The back end for the product's kernels; the one for host code if it has no others. */
const struct backend *kernel_code_backend(const struct product *product, const struct strvec *settings);
/* Refuses code that the back end cannot measure as it is compiled, and appends a warning for code that would
 * mislead. */
bool kernel_code_check(const struct product *product, const struct backend *backend, struct strvec *warnings,
                       struct error *err);
/* Whether a rebuild would give it line tables that it lacks. */
bool kernel_code_lacks_lines(const struct product *product, const struct backend *backend);
/* Whether it is host code with line tables in a form that the profiler cannot read. */
bool kernel_code_has_unreadable_lines(const struct product *product, const struct backend *backend);
