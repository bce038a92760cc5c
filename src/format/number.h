/* Decimal text to double, correctly rounded, and several times faster than strtod on what profilers write. */
#pragma once

#include <stddef.h>

/* All `length` bytes must be one number: a sign, digits with at most one point, an exponent. Else, or on overflow, NAN.
 */
double number_parse(const char *text, size_t length);
