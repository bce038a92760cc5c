#include "format/numeral.h"

#include "base/text.h"
#include "format/encoding.h"
#include "format/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char digit_set[] = "0123456789";

/* The length of the thousands separator at `at`, or 0. */
static size_t separator_length(const char *at, char group_mark)
{
    if (*at == group_mark || *at == ' ' || *at == '\'')
        return 1;
    static const char *const wide[] = {"\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; i < ARRAY_SIZE(wide); i++)
        if (text_starts_with(at, wide[i]))
            return strlen(wide[i]);
    return 0;
}

static double read_as(const char *at, char decimal_mark, char group_mark)
{
    AUTO_STRBUF plain = {0};
    bool typeset_minus = text_starts_with(at, "\u2212");
    if (typeset_minus || *at == '-' || *at == '+') {
        strbuf_add_char(&plain, *at == '+' ? '+' : '-');
        at += typeset_minus ? 3 : 1;
    }
    size_t digits = strspn(at, digit_set);
    bool may_group = digits >= 1 && digits <= 3 && *at != '0';
    strbuf_add_bytes(&plain, at, digits);
    at += digits;
    for (size_t separator; may_group && (separator = separator_length(at, group_mark)); at += separator + 3) {
        if (strspn(at + separator, digit_set) != 3)
            return NAN;
        strbuf_add_bytes(&plain, at + separator, 3);
        if ((at[separator + 3] | 0x20) == 'e')
            return NAN;
    }
    if (*at == decimal_mark) {
        strbuf_add_char(&plain, '.');
        at++;
    }
    if (strchr(at, '.'))
        return NAN;
    strbuf_add(&plain, at);
    return number_parse(plain.data, plain.length);
}

struct numeral numeral_read(const char *text)
{
    AUTO_STRBUF narrow = {0};
    while (*text)
        strbuf_add_char(&narrow, encoding_next_narrow(&text));
    return (struct numeral){read_as(strbuf_text(&narrow), '.', ','), read_as(strbuf_text(&narrow), ',', '.')};
}

bool numeral_is_absent(const char *text)
{
    static const char *const marks[] = {"",       "NA",  "N/A",  "#N/A", "-",    "--",   "\u2013",
                                        "\u2014", "nan", "-nan", "inf",  "-inf", "null", "none"};
    for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return false;
}
