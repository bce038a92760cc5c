#include "output/page/width.h"

#include "base/text.h"
#include "base/utf8_locale.h"

#include <string.h>
#include <wchar.h>

/* Steps over one character. The locale is loaded on first need, so plain ASCII never pays for it. */
static size_t take_character(const char **text)
{
    uint32_t point = 0;
    size_t size = utf8_decode(*text, strnlen(*text, 4), &point);
    *text += size ? size : 1;
    if (size <= 1)
        return 1;
    locale_t usual = uselocale(utf8_locale());
    int columns = wcwidth((wchar_t)point);
    uselocale(usual);
    return columns < 0 ? 1 : (size_t)columns;
}

size_t width_of(const char *text)
{
    size_t columns = 0;
    while (*text)
        columns += take_character(&text);
    return columns;
}

size_t width_prefix(const char *text, size_t columns)
{
    const char *end = text;
    size_t used = 0;
    for (const char *next = text; *next; end = next) {
        used += take_character(&next);
        if (used > columns)
            break;
    }
    return (size_t)(end - text);
}

const char *width_suffix(const char *text, size_t columns)
{
    for (size_t left = width_of(text); left > columns;)
        left -= take_character(&text);
    return text;
}
