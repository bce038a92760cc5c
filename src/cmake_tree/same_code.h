/* Whether a second build gave the machine code of the first. */
#pragma once

#include "cmake_tree/product.h"

enum same_code { SAME_CODE_UNKNOWN, SAME_CODE_YES, SAME_CODE_NO };

/* Compares the device images in `device_sections` of the binaries or, if that is NULL, the objects' code. */
enum same_code same_code_check(const struct product *shipped, const struct product *rebuilt,
                               const char *const *device_sections);
/* Whether the two have the same binaries, in both code and data. Debug information and library paths may differ. */
bool same_code_is_identical(const struct product *left, const struct product *right);
