/* Whether a rebuild with line tables gave the machine code that is shipped. */
#pragma once

#include "cmake_tree/product.h"

enum same_code { SAME_CODE_UNKNOWN, SAME_CODE_YES, SAME_CODE_NO };

/* Compares the device images in `device_sections` of the binaries or, if that is NULL, the objects' code. */
enum same_code same_code_check(const struct product *shipped, const struct product *rebuilt,
                               const char *const *device_sections);
