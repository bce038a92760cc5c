/* Function names for a shipped program that is stripped, which a profiler of host code needs to find its kernels. */
#pragma once

#include "cmake_tree/product.h"

/* Fills `folder` as `struct job`'s `symbols_root` describes, with the binaries of `rebuilt` whose machine code is that
 * of a stripped one of `shipped`. The folder is absent if there are none. */
bool symbols_lend(const struct product *shipped, const struct product *rebuilt, const char *folder, struct error *err);
