#include "base/encoding.h"

#include "base/text.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

enum { RAW_BYTE_BASE = 0xEF00 };

const struct encoding *encoding_of(const char *bytes, size_t length)
{
    /* UCS-4 is UTF-32 under the name that glibc has built in. UTF-16 is a module: UCS-2 lacks its surrogate pairs. */
    static const struct encoding encodings[] = {
        {"\xFF\xFE\0\0", 4, "UCS-4LE"}, {"\0\0\xFE\xFF", 4, "UCS-4BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},    {"\xEF\xBB\xBF", 3, NULL},      {"", 0, NULL},
    };
    const struct encoding *encoding = encodings;
    while (length < encoding->mark_length || memcmp(bytes, encoding->mark, encoding->mark_length) != 0)
        encoding++;
    return encoding;
}

const char *encoding_convert(const struct encoding *encoding, const char *bytes, size_t length, size_t *used,
                             struct strbuf *out)
{
    *used = 0;
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    if ((intptr_t)converter == -1)
        return "this system has no converter for its encoding; save it as UTF-8";
    size_t room = 2 * length;
    strbuf_reserve(out, room);
    char *from = (char *)bytes;
    char *to = out->data + out->length;
    iconv(converter, &from, &length, &to, &room);
    iconv_close(converter);
    *to = '\0';
    out->length = (size_t)(to - out->data);
    *used = (size_t)(from - bytes);
    return length ? "it is cut short, or not in the encoding that its byte-order mark names; save it as UTF-8" : NULL;
}

void encoding_escape(struct strbuf *out, const char *bytes, size_t length)
{
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t point = 0;
        size_t size = (unsigned char)bytes[at] < 0x80 ? 1 : utf8_decode(bytes + at, length - at, &point);
        if (!size) {
            strbuf_add_bytes(out, bytes + start, at - start);
            utf8_encode(out, RAW_BYTE_BASE + (unsigned char)bytes[at]);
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
