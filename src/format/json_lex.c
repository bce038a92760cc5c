#include "format/json_lex.h"

#include <ctype.h>

static bool read_hex(const char *at, uint32_t *out)
{
    *out = 0;
    for (int i = 0; i < 4; i++) {
        unsigned char digit = (unsigned char)at[i];
        if (!isxdigit(digit))
            return false;
        *out = *out << 4 | (digit <= '9' ? digit - (unsigned)'0' : (digit | 0x20U) - 'a' + 10);
    }
    return true;
}

/* What a two-byte escape stands for, or 0. */
static char short_escape(char letter)
{
    static const char meanings[256] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    return meanings[(unsigned char)letter];
}

bool json_lex_string_rest(char **cursor, bool any_bytes, bool *escaped)
{
    for (char *at = *cursor;; at = json_lex_plain_run(at)) {
        uint32_t code_point;
        size_t length = 0;
        if (*at == '"') {
            *cursor = at + 1;
            return true;
        }
        if (*at == '\\') {
            *escaped = true;
            if (short_escape(at[1]))
                length = 2;
            else if (at[1] == 'u' && read_hex(at + 2, &code_point))
                length = 6;
        } else if (*at & 0x80) {
            length = any_bytes ? 1 : utf8_decode(at, 4, &code_point);
        }
        if (length == 0) {
            *cursor = at;
            return false;
        }
        at += length;
    }
}

static uint32_t take_code_point(const char **cursor, const char *end)
{
    uint32_t high;
    uint32_t low;
    read_hex(*cursor + 2, &high);
    const char *next = *cursor += 6;
    if (high < 0xD800 || high > 0xDFFF)
        return high;
    bool goes_on = end - next >= 6 && next[0] == '\\' && next[1] == 'u' && read_hex(next + 2, &low);
    uint32_t joined = goes_on ? utf16_join(high, low) : 0;
    *cursor += joined ? 6 : 0;
    return joined ? joined : 0xFFFD;
}

size_t json_lex_unescape(char *text, size_t length)
{
    AUTO_STRBUF encoded = {0};
    const char *end = text + length;
    char *out = text;
    for (const char *at = text; at < end;) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at[1] != 'u') {
            *out++ = short_escape(at[1]);
            at += 2;
        } else {
            strbuf_truncate(&encoded, 0);
            text_add_code_point(&encoded, take_code_point(&at, end));
            out = mempcpy(out, encoded.data, encoded.length);
        }
    }
    return (size_t)(out - text);
}
