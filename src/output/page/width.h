/* How many terminal columns UTF-8 text takes. The C library tells, under C.UTF-8 whatever the user's locale is; a
 * character that it does not know takes one. */
#pragma once

#include <stddef.h>

size_t width_of(const char *text);
/* The length in bytes of the longest start of `text` that fits. */
size_t width_prefix(const char *text, size_t columns);
/* The longest end of `text` that fits. */
const char *width_suffix(const char *text, size_t columns);
