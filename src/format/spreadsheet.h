/* Cells as a spreadsheet writes them in any country: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5, 1'234.5. */
#pragma once

#include <stdbool.h>

/* The two ways to read a cell; each is NAN if the text does not fit it. */
struct spreadsheet_number {
    double with_point; /* the point is the decimal mark, and commas may group thousands */
    double with_comma; /* the other way round */
};

struct spreadsheet_number spreadsheet_read_number(const char *text);
/* Whether the text is empty or a mark for no value, such as NA or -. */
bool spreadsheet_is_absent(const char *text);

/* Takes the next byte of UTF-8 text. A full-width letter, digit or mark, as Chinese input methods type them, is taken
 * whole and given as ASCII. */
static inline char spreadsheet_next_narrow(const char **cursor)
{
    const unsigned char *at = (const unsigned char *)*cursor;
    if (at[0] == 0xEF && ((at[1] == 0xBC && at[2] > 0x80) || (at[1] == 0xBD && at[2] >= 0x80 && at[2] <= 0x9E))) {
        *cursor += 3;
        return (char)((at[1] - 0xBC) * 0x40 + at[2] - 0x60);
    }
    return *(*cursor)++;
}
