#include "format/encoding.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

/* Returns the length of the byte-order mark. */
static size_t detect(struct decoder *decoder, const char *bytes, size_t length)
{
    static const struct {
        const char *mark;
        size_t length;
        unsigned unit_bytes;
        bool big_endian;
    } marks[] = {
        {"\xEF\xBB\xBF", 3, 1, false}, {"\xFF\xFE\0\0", 4, 4, false}, {"\0\0\xFE\xFF", 4, 4, true},
        {"\xFF\xFE", 2, 2, false},     {"\xFE\xFF", 2, 2, true},
    };
    for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
        if (length >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0) {
            decoder->unit_bytes = marks[i].unit_bytes;
            decoder->big_endian = marks[i].big_endian;
            return marks[i].length;
        }
    }
    bool little = length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3];
    decoder->big_endian = length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3];
    decoder->unit_bytes = little || decoder->big_endian ? 2 : 1;
    return 0;
}

static uint32_t unit_at(const struct decoder *decoder, const char *bytes)
{
    uint32_t unit = 0;
    for (unsigned i = 0; i < decoder->unit_bytes; i++)
        unit = unit << 8 | (unsigned char)bytes[decoder->big_endian ? i : decoder->unit_bytes - 1 - i];
    return unit;
}

/* Returns how many bytes it used: half a pair at the end waits for the next read, unless there is nothing else. */
static size_t convert_units(const struct decoder *decoder, const char *bytes, size_t length, struct strbuf *out)
{
    size_t step = decoder->unit_bytes;
    size_t used = 0;
    for (; used + step <= length; used += step) {
        uint32_t code_point = unit_at(decoder, bytes + used);
        if (step == 2 && (code_point & 0xFC00) == 0xD800) {
            if (used + 4 > length)
                break;
            uint32_t low = unit_at(decoder, bytes + used + 2);
            if ((low & 0xFC00) == 0xDC00) {
                code_point = 0x10000 + ((code_point - 0xD800) << 10) + (low - 0xDC00);
                used += 2;
            }
        }
        bool valid = code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
        utf8_encode(out, valid ? code_point : 0xFFFD);
    }
    if (used > 0 || length == 0)
        return used;
    utf8_encode(out, 0xFFFD);
    return length;
}

bool decoder_read(struct decoder *decoder, struct strbuf *out)
{
    strbuf_truncate(out, 0);
    strbuf_reserve(out, ENCODING_READ_BYTES);
    ssize_t count =
        TEMP_FAILURE_RETRY(pread(decoder->descriptor, out->data, ENCODING_READ_BYTES, (off_t)decoder->offset));
    if (count < 0)
        return false;
    size_t mark = decoder->unit_bytes ? 0 : detect(decoder, out->data, (size_t)count);
    out->length = (size_t)count - mark;
    if (mark)
        memmove(out->data, out->data + mark, out->length);
    out->data[out->length] = '\0';
    decoder->offset += mark;
    if (decoder->unit_bytes == 1) {
        decoder->offset += out->length;
        return true;
    }
    AUTO_STRBUF units = *out;
    *out = (struct strbuf){0};
    strbuf_add(out, "");
    decoder->offset += convert_units(decoder, units.data, units.length, out);
    return true;
}

static bool is_utf8(const char *text, size_t length)
{
    uint32_t code_point;
    for (size_t i = 0, step = 0; i < length; i += step) {
        step = utf8_decode(text + i, length - i, &code_point);
        if (step == 0)
            return false;
    }
    return true;
}

/* Common Chinese characters are pairs of bytes from 0xA1 up. Accented letters stand alone or inside a Latin word. */
static bool looks_chinese(const unsigned char *text, size_t length)
{
    for (size_t i = 0; i + 1 < length; i++) {
        if (text[i] < 0xA1 || text[i + 1] < 0xA1)
            continue;
        if (i == 0 || i + 2 == length || !islower(text[i - 1]) || !islower(text[i + 2]))
            return true;
        i++;
    }
    return false;
}

static bool convert(const char *code_page, const char *text, size_t length, struct strbuf *out)
{
    iconv_t converter = iconv_open("UTF-8", code_page);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = length * 3;
    strbuf_reserve(out, room);
    char *from = (char *)text;
    char *to = out->data + out->length;
    bool converted = iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (converted)
        out->length = (size_t)(to - out->data);
    out->data[out->length] = '\0';
    return converted;
}

void encoding_add_as_utf8(struct strbuf *out, const char *text, size_t length)
{
    if (is_utf8(text, length)) {
        strbuf_add_bytes(out, text, length);
        return;
    }
    if (looks_chinese((const unsigned char *)text, length) && convert("GB18030", text, length, out))
        return;
    if (convert("CP1252", text, length, out))
        return;
    for (size_t i = 0; i < length; i++)
        utf8_encode(out, (unsigned char)text[i]);
}
