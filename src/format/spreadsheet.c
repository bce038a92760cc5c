#include "format/spreadsheet.h"

#include "base/text.h"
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
    /* The last two are the no-break space and the apostrophe in Windows' code pages. */
    static const char *const marks[] = {"\u00A0", "\u202F", "\u2009", "\u2019", "\xA0", "\x92"};
    for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
        if (text_starts_with(at, marks[i]))
            return strlen(marks[i]);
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

struct spreadsheet_number spreadsheet_read_number(const char *text)
{
    AUTO_STRBUF narrow = {0};
    while (*text)
        strbuf_add_char(&narrow, spreadsheet_next_narrow(&text));
    return (struct spreadsheet_number){read_as(strbuf_text(&narrow), '.', ','),
                                       read_as(strbuf_text(&narrow), ',', '.')};
}

bool spreadsheet_is_absent(const char *text)
{
    static const char *const marks[] = {"",       "NA",  "N/A",  "#N/A", "-",    "--",   "\u2013",
                                        "\u2014", "nan", "-nan", "inf",  "-inf", "null", "none"};
    for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return false;
}
