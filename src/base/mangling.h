/* C++ symbols, as far as their names. */
#pragma once

#include <stdbool.h>

#define MANGLING_ANONYMOUS "(anonymous namespace)"

/* The qualified name in an Itanium symbol, as far as its first template arguments; NULL if it is not one. The caller
 * frees it. */
char *mangling_decode(const char *symbol, bool *is_template);
