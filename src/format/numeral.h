/* Numbers as a spreadsheet writes them in any country: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5, 1'234.5. */
#pragma once

#include <stdbool.h>

/* The two ways to read a cell; each is NAN if the text does not fit it. */
struct numeral {
    double with_point; /* the point is the decimal mark, and commas may group thousands */
    double with_comma; /* the other way round */
};

struct numeral numeral_read(const char *text);
/* Whether the text is empty or a mark for no value, such as NA or -. */
bool numeral_is_absent(const char *text);
