/* Bytes to text: a byte-order mark names the encoding, and otherwise it is UTF-8. Nothing is guessed, so a byte of a
 * legacy code page stays as it is, and is escaped wherever it is written out. */
#pragma once

#include "base/strbuf.h"

#include <stdbool.h>

struct encoding {
    const char *mark;
    size_t mark_length;
    size_t unit_bytes; /* 2 for UTF-16, 4 for UTF-32, and 0 for UTF-8, which needs no converting */
    bool big_endian;
};

/* Of a file that starts with these bytes. */
NEVER_NULL const struct encoding *encoding_of(const char *bytes, size_t length);
/* For an encoding other than UTF-8. Appends the bytes as UTF-8, up to a character that is cut or invalid, and sets
 * `*used` to how many those were. Returns NULL if they were all, else the problem in words. */
const char *encoding_convert(const struct encoding *encoding, const char *bytes, size_t length, size_t *used,
                             struct strbuf *out);

/* Appends the bytes as valid UTF-8, for where nothing else may stand: one that is not becomes the private-use character
 * U+EF00 + byte. */
void encoding_escape(struct strbuf *out, const char *bytes, size_t length);
/* The bytes again. The caller frees them. */
char *encoding_unescape(const char *text);
