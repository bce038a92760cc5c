#include "backend/ncu/read/units.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* A no-break space, a narrow one and an apostrophe also group digits. */
#define GROUPING "., '\xc2\xa0\xe2\x80\xaf"

static bool is_number(const char *cell)
{
    return *cell && !cell[strspn(cell, "-0123456789" GROUPING)];
}

char ncu_decimal_mark_of(const char *cell)
{
    const char *first = is_number(cell) ? strpbrk(cell, ".,") : NULL;
    if (!first)
        return 0;
    const char *last = first;
    for (const char *next = first; (next = strpbrk(next + 1, ".,"));)
        last = next;
    if (last != first && *last == *first)
        return *last == '.' ? ',' : '.';
    if (last == first && strlen(last + 1) == 3)
        return 0;
    return *last;
}

/* Of the unit before or after the slash. A time on its own counts in ns, and below a slash in seconds. */
static double size_of(const char *word, size_t length, bool is_divisor)
{
    static const struct {
        const char *names[3];
        double nanoseconds;
    } times[] = {{{"ns", "nsecond"}, 1}, {{"us", "usecond"}, 1e3}, {{"ms", "msecond"}, 1e6}, {{"s", "second"}, 1e9}};
    static const char prefixes[] = "KMGT";
    AUTO_FREE char *name = xstrndup(word, length);
    for (size_t i = 0; i < ARRAY_SIZE(times); i++)
        if (text_matches_any(name, times[i].names))
            return is_divisor ? times[i].nanoseconds / 1e9 : times[i].nanoseconds;
    const char *prefix = length ? strchr(prefixes, *name) : NULL;
    if (!prefix)
        return 1;
    return text_equal(name + 1, "byte") || text_equal(name + 1, "hz") ? pow(1000, (double)(prefix - prefixes + 1))
                                                                      : (double)NAN;
}

double ncu_base_value(const char *cell, const char *unit, char decimal_mark)
{
    size_t length = strcspn(unit, "/");
    double scale = size_of(unit, length, false);
    if (unit[length])
        scale /= size_of(unit + length + 1, strlen(unit + length + 1), true);
    double value = NAN;
    if (!is_number(cell))
        return text_to_double(cell, &value) ? value * scale : (double)NAN;
    /* ncu scales a unit until the number is below 1,000, so one in a larger unit has no groups. */
    const char *mark = strpbrk(cell, ".,");
    if (!decimal_mark && mark && scale != 1)
        decimal_mark = *mark;
    AUTO_STRBUF plain = {0};
    for (; *cell; cell++) {
        if (*cell == decimal_mark)
            strbuf_add_char(&plain, '.');
        else if (!strchr(GROUPING, *cell))
            strbuf_add_char(&plain, *cell);
    }
    return text_to_double(strbuf_text(&plain), &value) ? value * scale : (double)NAN;
}
