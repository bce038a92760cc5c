/* How many terminal columns UTF-8 text takes. It does not depend on the locales that are installed. */
#pragma once

#include <stddef.h>

size_t width_of(const char *text);
/* The length in bytes of the longest start of `text` that fits. */
size_t width_prefix(const char *text, size_t columns);
/* The longest end of `text` that fits. */
const char *width_suffix(const char *text, size_t columns);
