#include "output/html/html.h"

#include "base/strvec.h"
#include "base/text.h"
#include "output/escape.h"
#include "output/figure.h"
#include "output/wording.h"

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
    AUTO_FREE char *label = html_label(text ? text : "");
    escape_xml(out, label);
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

static void add_data(struct strbuf *out, double value, const char *unit, bool exact)
{
    if (!isfinite(value)) {
        strbuf_add(out, "<span class=\"absent\" title=\"not measured\">–</span>");
        return;
    }
    const char *percent = text_equal(unit, "%") ? unit : NULL;
    struct figure shown = (exact ? figure_exact : figure_rounded)(value, percent);
    if (text_equal(unit, "×") || (percent && fabs(value) >= 0.01 && fabs(value) < 1))
        shown = figure_exact(round(100 * value) / 100, percent);
    else if (percent && value > 0 && value < 0.01)
        shown = (struct figure){"<0.01%"};
    html_add(out, "<data value=\"%s\" title=\"%s\">%s", figure_plain(value).text, figure_plain(value).text, shown.text);
    if (text_equal(unit, "×"))
        strbuf_add(out, unit);
    else if (unit && *unit && !percent)
        html_add(out, " <span class=\"unit\">%s</span>", text_equal(unit, "us") ? "µs" : unit);
    strbuf_add(out, "</data>");
}

void html_quantity(struct strbuf *out, double value, const char *unit)
{
    add_data(out, value, unit, false);
}

void html_exact_quantity(struct strbuf *out, double value, const char *unit)
{
    add_data(out, value, unit, true);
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
            html_add(out, "<th class=\"%s\">%s</th>", **heading == ' ' ? "bar-cell" : "", *heading);
    }
    strbuf_add(out, "</tr></thead><tbody>\n");
}

void html_close_table(struct strbuf *out)
{
    strbuf_add(out, "</tbody></table></div>\n");
}

void html_cut_note(struct strbuf *out, size_t shown, size_t total, const char *noun)
{
    if (total > shown)
        html_add(out, "<p class=\"note\">Showing the first %s of %s %s.</p>\n", figure_exact((double)shown, NULL).text,
                 figure_exact((double)total, NULL).text, noun);
}

const char *html_unit_of(const char *metric_name, const char *unit)
{
    return unit && *unit && !text_equal(unit, "count") ? unit : metric_name;
}

char *html_metric_title(const char *metric_name)
{
    char *title = wording_metric_title(metric_name);
    if (text_ends_with(title, " pct") || text_ends_with(title, " bytes"))
        *strrchr(title, ' ') = '\0';
    return title;
}
