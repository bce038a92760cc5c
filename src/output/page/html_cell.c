#include "output/page/html_cell.h"

#include "base/figure.h"
#include "base/text.h"
#include "output/page/markup.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *const html_tones[STYLE_ACCENT + 1] = {
    [STYLE_GOOD] = " good", [STYLE_BAD] = " bad", [STYLE_WARNING] = " warning"};

/* The <data> element holds the exact value. */
static void add_quantity(struct strbuf *out, double value, const char *unit, bool exact)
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
    struct figure plain = figure_plain(value);
    html_add(out, "<data value=\"%s\" title=\"%s\">%s", plain.text, plain.text, shown.text);
    if (text_equal(unit, "×"))
        strbuf_add(out, unit);
    else if (unit && *unit && !percent)
        html_add(out, " <span class=\"unit\">%s</span>", text_equal(unit, "us") ? "µs" : unit);
    strbuf_add(out, "</data>");
}

/* A sign and an arrow carry the direction, so colour is never needed to read it. */
static void add_change(struct strbuf *out, double change, const char *unit, enum metric_direction direction)
{
    if (change == 0) {
        strbuf_add(out, "<span class=\"change\">no change</span>");
        return;
    }
    bool is_better = (change > 0) == (direction == BETTER_HIGHER);
    const char *tone = direction == BETTER_NEITHER || isnan(change) ? "" : is_better ? " good" : " bad";
    html_add(out, "<span class=\"change%s\">%s", tone, change > 0 ? "▲ +" : change < 0 ? "▼ " : "");
    add_quantity(out, change, unit, false);
    strbuf_add(out, "</span>");
}

static void add_bar(struct strbuf *out, double share, const char *tone)
{
    strbuf_format(out, "<span class=\"bar%s\"><i style=\"width:%.1f%%\"></i></span>", tone,
                  share > 0 ? 100 * fmin(share, 1) : 0);
}

/* Every byte of a path that could start a scheme, a query or a fragment is encoded, so its link is always relative. */
static bool open_link(struct strbuf *out, const struct cell *cell)
{
    if (cell->file) {
        html_add(out, "<a href=\"#view=source\" data-file=\"%s\" data-line=\"%s\">", cell->file,
                 figure_plain((double)cell->line).text);
    } else if (cell->anchor) {
        html_add(out, "<a href=\"%s\">", cell->anchor);
    } else if (cell->path) {
        strbuf_add(out, "<a href=\"./");
        for (const char *at = cell->path; *at; at++)
            strbuf_format(out, isalnum((unsigned char)*at) || strchr("/._-", *at) ? "%c" : "%%%02X",
                          (unsigned char)*at);
        strbuf_add(out, "\">");
    }
    return cell->file || cell->anchor || cell->path;
}

void html_add_cell(struct strbuf *out, const struct cell *cell)
{
    bool linked = open_link(out, cell);
    switch (cell->kind) {
    case CELL_WORDS:
        html_add(out, cell->style == STYLE_STRONG ? "<b>%s</b>" : "%s", cell->label ? cell->label : cell->text);
        break;
    case CELL_CODE:
        html_add(out, "<code>%s</code>", cell->text);
        break;
    case CELL_TAG:
        html_add(out, "<span class=\"tag%s\">%s</span>", html_tones[cell->style], cell->text);
        break;
    case CELL_QUANTITY:
        strbuf_add(out, cell->estimated ? "~" : "");
        add_quantity(out, cell->value, cell->unit, cell->exact);
        break;
    case CELL_CHANGE:
        add_change(out, cell->value, cell->unit, cell->direction);
        break;
    case CELL_SHIFT:
        add_quantity(out, cell->base, cell->unit, cell->exact);
        strbuf_add(out, " → ");
        add_quantity(out, cell->value, cell->unit, cell->exact);
        strbuf_add(out, " ");
        add_change(out, cell->change_pct, "%", BETTER_LOWER);
        break;
    case CELL_BAR_PAIR:
        add_bar(out, cell->base, " base");
        add_bar(out, cell->value, "");
        break;
    case CELL_BAR_CUT:
        add_bar(out, 1 - cell->value, cell->estimated ? " cut unsure" : " cut");
        break;
    case CELL_BAR:
        if (!cell_is_empty(cell))
            add_bar(out, cell->value, cell->style == STYLE_WARNING ? " hot" : "");
        break;
    }
    strbuf_add(out, linked ? "</a>" : "");
    if (cell->second)
        html_add(out, "<span class=\"second\">%s</span>", cell->second);
}

void html_add_cells(struct strbuf *out, struct cells cells, const struct cell *left_out)
{
    bool first = true;
    VECTOR_EACH (cell, &cells) {
        if (cell == left_out)
            continue;
        if (!first)
            html_add(out, text_equal(cell->glue, "\n") ? "<br>%s" : "%s", cell->glue);
        html_add_cell(out, cell);
        first = false;
    }
}

void html_add_parts(struct strbuf *out, struct cells cells)
{
    strbuf_add(out, "<div class=\"parts\" aria-hidden=\"true\">");
    VECTOR_EACH (cell, &cells)
        strbuf_format(out, "<i style=\"flex-grow:%.1f\"></i>", 100 * cell->value);
    strbuf_add(out, "</div><p class=\"legend\">");
    VECTOR_EACH (cell, &cells) {
        html_add(out, "<span title=\"%s\"><i></i>", cell->text);
        add_quantity(out, 100 * cell->value, "%", false);
        html_add(out, " %s</span>", cell->text);
    }
    strbuf_add(out, "</p>\n");
}
