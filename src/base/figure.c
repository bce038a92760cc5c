#include "base/figure.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static void add_grouped(struct strbuf *out, double value)
{
    char digits[32];
    int length = snprintf(digits, sizeof(digits), "%.0f", fabs(value));
    if (value < 0)
        strbuf_add_char(out, '-');
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            strbuf_add_char(out, ',');
        strbuf_add_char(out, digits[i]);
    }
}

const char *figure_unit(const char *unit, const char *counted)
{
    return unit && *unit && !text_equal(unit, "count") ? unit : counted;
}

static struct figure with_decimals(double value, int decimals, const char *unit)
{
    if (!isfinite(value))
        return (struct figure){"-"};
    AUTO_STRBUF number = {0};
    if (fabs(value) >= 1e18 || (value != 0 && fabs(value) < 1e-5)) {
        strbuf_format(&number, "%.4g", value);
    } else if (!decimals || value == floor(value)) {
        add_grouped(&number, value);
    } else {
        strbuf_format(&number, "%.*f", decimals, value);
        while (text_ends_with(number.data, "0"))
            strbuf_truncate(&number, number.length - 1);
        if (text_ends_with(number.data, "."))
            strbuf_truncate(&number, number.length - 1);
    }
    bool bare = !figure_unit(unit, NULL);
    struct figure figure;
    snprintf(figure.text, sizeof(figure.text), "%s%s%s", number.data, bare || text_equal(unit, "%") ? "" : " ",
             bare ? "" : unit);
    return figure;
}

struct figure figure_exact(double value, const char *unit)
{
    return with_decimals(value, 6, unit);
}

struct figure figure_rounded(double value, const char *unit)
{
    double size = fabs(value);
    if (text_equal(unit, "%"))
        return with_decimals(value, size > 0 && size < 0.1 ? -(int)floor(log10(size)) : 1, unit);
    return with_decimals(value, size > 0 && size < 1000 ? 3 - (int)floor(log10(size)) : 0, unit);
}

struct figure figure_change(double percent)
{
    struct figure figure = {"-"};
    if (percent == 0)
        return (struct figure){"0%"};
    if (fabs(percent) < 0.1 || (isfinite(percent) && fabs(percent) > 1e9))
        snprintf(figure.text, sizeof(figure.text), "%+.2g%%", percent);
    else if (isfinite(percent))
        snprintf(figure.text, sizeof(figure.text), "%+.1f%%", percent);
    return figure;
}

struct figure figure_plain(double value)
{
    struct figure figure = {""};
    if (isfinite(value))
        snprintf(figure.text, sizeof(figure.text), "%.15g", value);
    return figure;
}

struct figure figure_count(double count, const char *singular, const char *plural)
{
    return figure_exact(count, count == 1 ? singular : plural);
}
