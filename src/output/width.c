#include "output/width.h"

#include "base/text.h"

#include <string.h>

/* Combining marks, and the East Asian Wide and Fullwidth blocks. */
static const struct {
    uint32_t first;
    uint32_t last;
    size_t columns;
} ranges[] = {
    {0x0300, 0x036F, 0},   {0x1100, 0x115F, 2},   {0x1AB0, 0x1AFF, 0},   {0x1DC0, 0x1DFF, 0}, {0x200B, 0x200D, 0},
    {0x20D0, 0x20FF, 0},   {0x2E80, 0x303E, 2},   {0x3041, 0x3096, 2},   {0x3099, 0x309A, 0}, {0x309B, 0x4DBF, 2},
    {0x4E00, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2},   {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0}, {0xFE10, 0xFE19, 2},
    {0xFE20, 0xFE2F, 0},   {0xFE30, 0xFE6F, 2},   {0xFF01, 0xFF60, 2},   {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1F64F, 2},
    {0x1F680, 0x1F6FF, 2}, {0x1F900, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
};

/* Steps over one character. */
static size_t take_character(const char **text)
{
    uint32_t point = 0;
    size_t size = utf8_decode(*text, strnlen(*text, 4), &point);
    *text += size ? size : 1;
    for (size_t i = 0; size && i < ARRAY_SIZE(ranges) && point >= ranges[i].first; i++)
        if (point <= ranges[i].last)
            return ranges[i].columns;
    return 1;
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
