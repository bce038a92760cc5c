/* The scalars of JSON, recognised in memory. Private to json_scan.c.
 *
 * The bytes must be followed by JSON_LEX_PADDING zeros, so that no loop tests for their end. Each recogniser moves
 * `*cursor` past the token and returns true, or leaves it near the offending byte. */
#pragma once

#include "base/text.h"

#include <endian.h>
#include <string.h>

enum {
    JSON_LEX_PADDING = 16,
    JSON_LEX_LOOKAHEAD = 6, /* a failure this near the end may only mean that the token goes on */
};

/* The rest of a string, from its first escape or byte outside printable ASCII. Sets `*escaped` if it has escapes. */
bool json_lex_string_rest(char **cursor, bool any_bytes, bool *escaped);
/* Rewrites a valid string in place, and returns its new length. Half a surrogate pair becomes U+FFFD. */
size_t json_lex_unescape(char *text, size_t length);

/* The first quote, backslash, control character or byte above 127. */
static inline char *json_lex_plain_run(char *at)
{
    const uint64_t ones = 0x0101010101010101U;
    for (;; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof(word));
        word = le64toh(word);
        /* Flipping bit 1 turns the quote into 0x20, so that one subtraction finds it and the controls. A borrow can
         * only mark bytes after a true find. */
        uint64_t found = (((word ^ ones * 2) - ones * 0x21) | ((word ^ ones * '\\') - ones) | word) & ones * 0x80;
        if (found)
            return at + ((unsigned)__builtin_ctzll(found) >> 3);
    }
}

static inline bool json_lex_digits(char **cursor)
{
    char *start = *cursor;
    char *at = start;
    while ((unsigned)(*at - '0') < 10)
        at++;
    *cursor = at;
    return at != start;
}

static inline bool json_lex_number(char **cursor)
{
    *cursor += **cursor == '-';
    if (**cursor == '0')
        ++*cursor;
    else if (!json_lex_digits(cursor))
        return false;
    if (**cursor == '.') {
        ++*cursor;
        if (!json_lex_digits(cursor))
            return false;
    }
    if ((**cursor | 0x20) != 'e')
        return true;
    ++*cursor;
    *cursor += **cursor == '+' || **cursor == '-';
    return json_lex_digits(cursor);
}
