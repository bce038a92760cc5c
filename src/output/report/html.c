#include "output/report/html.h"

#include "base/strvec.h"
#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { LABEL_LIMIT_BYTES = 2000 };

char *html_label(const char *text)
{
    AUTO_STRBUF label = {0};
    text_add_printable(&label, text, true);
    if (label.length > LABEL_LIMIT_BYTES) {
        size_t length = LABEL_LIMIT_BYTES;
        while ((label.data[length] & 0xC0) == 0x80)
            length--;
        strbuf_truncate(&label, length);
        strbuf_add(&label, "…");
    }
    return strbuf_detach(&label);
}

void html_text(struct strbuf *out, const char *text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    AUTO_FREE char *label = html_label(text ? text : "");
    for (const char *at = label; *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            strbuf_add(out, entities[found - special]);
        else
            strbuf_add_char(out, *at);
    }
}

void html_add(struct strbuf *out, const char *markup, ...)
{
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strchr(markup, '%')); markup = slot + 2) {
        assert(slot[1] == 's');
        strbuf_add_bytes(out, markup, (size_t)(slot - markup));
        html_text(out, va_arg(texts, const char *));
    }
    va_end(texts);
    strbuf_add(out, markup);
}

/* `formatNumber` in the script rounds alike. */
static int decimals_for(double size, const char *unit)
{
    if (size >= 1 && text_equal(unit, "%"))
        return 1;
    if (size >= 1)
        return size >= 100 ? 2 : 3;
    return size > 0 ? (int)fmin(2 - floor(log10(size)), 12) : 0;
}

static void add_number(struct strbuf *out, double value, const char *unit)
{
    AUTO_FREE char *digits = xasprintf("%.*f", decimals_for(fabs(value), unit), fabs(value));
    size_t whole_length = strcspn(digits, ".");
    size_t length = strlen(digits);
    while (length > whole_length && strchr("0.", digits[length - 1]))
        length--;
    if (value < 0)
        strbuf_add_char(out, '-');
    for (size_t i = 0; i < length; i++) {
        if (i && i < whole_length && (whole_length - i) % 3 == 0)
            strbuf_add_char(out, ',');
        strbuf_add_char(out, digits[i]);
    }
}

void html_quantity(struct strbuf *out, double value, const char *unit)
{
    if (!isfinite(value)) {
        strbuf_add(out, "<span class=\"absent\" title=\"not measured\">–</span>");
        return;
    }
    strbuf_format(out, "<data value=\"%.15g\" title=\"%.15g\">", value, value);
    add_number(out, value, unit);
    if (text_equal(unit, "%") || text_equal(unit, "×"))
        strbuf_add(out, unit);
    else if (unit && *unit)
        html_add(out, " <span class=\"unit\">%s</span>", text_equal(unit, "us") ? "µs" : unit);
    strbuf_add(out, "</data>");
}

void html_quantity_cell(struct strbuf *out, double value, const char *unit)
{
    strbuf_add(out, "<td class=\"number\">");
    html_quantity(out, value, unit);
    strbuf_add(out, "</td>");
}

void html_bar(struct strbuf *out, double share, const char *tone)
{
    strbuf_format(out, "<span class=\"bar %s\"><i style=\"width:%.1f%%\"></i></span>", tone ? tone : "",
                  share > 0 ? 100 * fmin(share, 1) : 0);
}

void html_open_table(struct strbuf *out, const char *headings)
{
    AUTO_STRVEC list = {0};
    strvec_split(&list, headings, "|");
    strbuf_add(out, "<div class=\"scroll\"><table><thead><tr>");
    VECTOR_EACH (heading, &list) {
        if (**heading == '>')
            html_add(out, "<th class=\"number\">%s</th>", *heading + 1);
        else
            html_add(out, "<th>%s</th>", *heading);
    }
    strbuf_add(out, "</tr></thead><tbody>\n");
}

void html_close_table(struct strbuf *out)
{
    strbuf_add(out, "</tbody></table></div>\n");
}

void html_cut_note(struct strbuf *out, size_t shown, size_t total, const char *noun)
{
    if (total <= shown)
        return;
    strbuf_format(out, "<p class=\"note\">Showing the first %zu of ", shown);
    add_number(out, (double)total, NULL);
    html_add(out, " %s.</p>\n", noun);
}

const char *html_unit_of(const char *metric_name, const char *unit)
{
    return unit && *unit && !text_equal(unit, "count") ? unit : metric_name;
}
