#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool text_equal(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_matches(const char *text, const char *glob)
{
    return fnmatch(glob, text, 0) == 0;
}

bool text_matches_any(const char *text, const char *const *globs)
{
    for (; globs && *globs; globs++)
        if (text_matches(text, *globs))
            return true;
    return false;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

char *text_fold_name(const char *text, char joiner)
{
    AUTO_FREE char *copy = xstrdup(text);
    char *name = xstrdup(text_trim(copy));
    for (char *at = name; *at; at++)
        *at = (char)(*at == '_' || *at == '-' ? joiner : tolower((unsigned char)*at));
    return name;
}

static bool only_space(const char *text)
{
    return !text[strspn(text, " \t\r\n")];
}

bool text_to_long(const char *text, long *out)
{
    char *end = NULL;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno || end == text || !only_space(end))
        return false;
    *out = value;
    return true;
}

bool text_to_double(const char *text, double *out)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || !only_space(end) || !isfinite(value))
        return false;
    *out = value;
    return true;
}

size_t utf8_decode(const char *bytes, size_t length, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (unsigned char)bytes[0];
    if (value < 0x80) {
        *code_point = value;
        return 1;
    }
    size_t size = value >= 0xF0 ? 4 : value >= 0xE0 ? 3 : 2;
    if (value < 0xC2 || value > 0xF4 || size > length)
        return 0;
    value &= 0x7FU >> size;
    for (size_t i = 1; i < size; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return size;
}

uint32_t utf16_join(uint32_t high, uint32_t low)
{
    bool is_pair = high >= 0xD800 && high < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF;
    return is_pair ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : 0;
}

void text_add_code_point(struct strbuf *out, uint32_t code_point)
{
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned trailing = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    strbuf_add_char(out, (char)(lead[trailing] | code_point >> (6 * trailing)));
    while (trailing--)
        strbuf_add_char(out, (char)(0x80 | ((code_point >> (6 * trailing)) & 0x3F)));
}

/* C1 controls start escape sequences too, and direction overrides reorder what follows them. */
static bool is_wide_control(uint32_t point)
{
    return (point >= 0x80 && point < 0xA0) || (point >= 0x202A && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

void text_add_printable(struct strbuf *out, const char *text, bool keep_newlines)
{
    for (size_t left = strlen(text); left;) {
        uint32_t point = 0;
        size_t size = utf8_decode(text, left, &point);
        if (size && point == '\t')
            strbuf_add_char(out, ' ');
        else if (!size || point == 0x7F || (point < 0x20 && !(keep_newlines && point == '\n')))
            strbuf_format(out, "\\x%02x", (unsigned char)*text);
        else if (is_wide_control(point))
            strbuf_format(out, "\\u%04x", point);
        else
            strbuf_add_bytes(out, text, size);
        size = size ? size : 1;
        text += size;
        left -= size;
    }
}
