#include "base/encoding.h"

#include "base/text.h"

#include <stdint.h>
#include <string.h>

enum { RAW_BYTE_BASE = 0xEF00 };

const struct encoding *encoding_of(const char *bytes, size_t length)
{
    static const struct encoding encodings[] = {
        {"\xFF\xFE\0\0", 4, 4, false}, {"\0\0\xFE\xFF", 4, 4, true},  {"\xFF\xFE", 2, 2, false},
        {"\xFE\xFF", 2, 2, true},      {"\xEF\xBB\xBF", 3, 0, false}, {"", 0, 0, false},
    };
    const struct encoding *encoding = encodings;
    while (length < encoding->mark_length || memcmp(bytes, encoding->mark, encoding->mark_length) != 0)
        encoding++;
    return encoding;
}

static uint32_t unit_at(const struct encoding *encoding, const char *bytes)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->unit_bytes; i++)
        unit = unit << 8 | (unsigned char)bytes[encoding->big_endian ? i : encoding->unit_bytes - 1 - i];
    return unit;
}

/* The length of the character at `bytes`, with its code point; 0 if it is cut or invalid. glibc's iconv has UTF-16 only
 * as a shared library, which a static program cannot count on. */
static size_t decode(const struct encoding *encoding, const char *bytes, size_t length, uint32_t *point)
{
    if (length < encoding->unit_bytes)
        return 0;
    *point = unit_at(encoding, bytes);
    if (*point < 0xD800 || *point > 0xDFFF)
        return *point <= 0x10FFFF ? encoding->unit_bytes : 0;
    *point = utf16_join(*point, encoding->unit_bytes == 2 && length >= 4 ? unit_at(encoding, bytes + 2) : 0);
    return *point ? 4 : 0;
}

const char *encoding_convert(const struct encoding *encoding, const char *bytes, size_t length, size_t *used,
                             struct strbuf *out)
{
    strbuf_reserve(out, length / encoding->unit_bytes);
    uint32_t point = 0;
    *used = 0;
    for (size_t size; (size = decode(encoding, bytes + *used, length - *used, &point)) != 0; *used += size)
        text_add_code_point(out, point);
    return *used < length ? "it is cut short, or not in the encoding that its byte-order mark names; save it as UTF-8"
                          : NULL;
}

void encoding_escape(struct strbuf *out, const char *bytes, size_t length)
{
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t point = 0;
        size_t size = (unsigned char)bytes[at] < 0x80 ? 1 : utf8_decode(bytes + at, length - at, &point);
        if (!size) {
            strbuf_add_bytes(out, bytes + start, at - start);
            text_add_code_point(out, RAW_BYTE_BASE + (unsigned char)bytes[at]);
            start = at + 1;
        }
        at += size ? size : 1;
    }
    strbuf_add_bytes(out, bytes + start, length - start);
}

char *encoding_unescape(const char *text)
{
    if (!strchr(text, 0xEE))
        return xstrdup(text);
    AUTO_STRBUF bytes = {0};
    for (size_t left = strlen(text); left;) {
        uint32_t point = 0;
        size_t size = utf8_decode(text, left, &point);
        size = size ? size : 1;
        if (point >= RAW_BYTE_BASE + 0x80 && point <= RAW_BYTE_BASE + 0xFF)
            strbuf_add_char(&bytes, (char)(point - RAW_BYTE_BASE));
        else
            strbuf_add_bytes(&bytes, text, size);
        text += size;
        left -= size;
    }
    return strbuf_detach(&bytes);
}
