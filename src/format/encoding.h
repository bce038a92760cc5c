/* Text files as Windows programs save them, read as UTF-8. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

#include <stdint.h>

enum { ENCODING_READ_BYTES = 64 << 10 };

/* Drops a byte-order mark, and converts UTF-16 and UTF-32. Other bytes pass unchanged. */
struct decoder {
    int descriptor; /* borrowed */
    uint64_t offset;
    unsigned unit_bytes; /* 1, 2 or 4; 0 before the first read */
    bool big_endian;
};

/* Replaces `out` with the next piece, which is empty at the end. False on a read error, with errno set. */
bool decoder_read(struct decoder *decoder, struct strbuf *out);

/* Appends `text`; if it is not UTF-8, converted from the Chinese or the Western code page, whichever it fits. */
void encoding_add_as_utf8(struct strbuf *out, const char *text, size_t length);

/* Takes the next byte of UTF-8 text. A full-width letter, digit or mark, as Chinese input methods type them, is taken
 * whole and given as ASCII. */
static inline char encoding_next_narrow(const char **cursor)
{
    const unsigned char *at = (const unsigned char *)*cursor;
    if (at[0] == 0xEF && ((at[1] == 0xBC && at[2] > 0x80) || (at[1] == 0xBD && at[2] >= 0x80 && at[2] <= 0x9E))) {
        *cursor += 3;
        return (char)((at[1] - 0xBC) * 0x40 + at[2] - 0x60);
    }
    return *(*cursor)++;
}
