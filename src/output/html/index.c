#include "output/html/report.h"

#include "base/text.h"
#include "output/html/frame.h"
#include "output/html/html.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Every byte that could start a scheme, a query or a fragment is encoded, so the link is always a relative path. */
static void add_link(struct strbuf *out, const char *path)
{
    strbuf_add(out, "<a href=\"./");
    for (const char *at = path; *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("/._-", *at))
            strbuf_add_char(out, *at);
        else
            strbuf_format(out, "%%%02X", (unsigned char)*at);
    }
    strbuf_add(out, "\">");
}

/* Bars are to scale among the rows of one group that have the same metric. */
static double longest_like(const struct ranking_row *rows, size_t count, const struct ranking_row *row)
{
    double longest = 0;
    for (size_t i = 0; i < count; i++)
        if (text_equal(rows[i].metric, row->metric))
            longest = fmax(longest, rows[i].spread.median);
    return longest;
}

static void add_case_cell(struct strbuf *out, const struct ranking_row *row)
{
    strbuf_add(out, "<td class=\"case\">");
    if (row->about.link)
        add_link(out, row->about.link);
    html_add(out, "<b>%s</b>", row->about.name);
    if (row->about.link)
        strbuf_add(out, "</a>");
    if (row->kernel) {
        html_add(out, "<span class=\"second\" title=\"%s\">%s", row->kernel, row->kernel);
        if (row->kernel_count > 1)
            strbuf_format(out, " and %zu more", row->kernel_count - 1);
        strbuf_add(out, "</span>");
    }
    strbuf_add(out, "</td>");
}

static void add_limiter_cell(struct strbuf *out, const struct limiter *limiter)
{
    strbuf_add(out, "<td>");
    if (limiter->unit) {
        html_add(out, "%s ", limiter->unit);
        html_quantity(out, limiter->percent, "%");
    }
    if (limiter->verdict)
        html_add(out, "<span class=\"%s\">%s</span>", limiter->unit ? "second" : "", limiter->verdict);
    strbuf_add(out, "</td>");
}

static void add_row(struct strbuf *out, const struct ranking_row *row, double longest)
{
    bool measured = !isnan(row->spread.median);
    strbuf_add(out, "<tr>");
    html_quantity_cell(out, row->rank > 0 ? (double)row->rank : NAN, NULL);
    add_case_cell(out, row);
    html_quantity_cell(out, row->spread.median, html_unit_of(row->metric, row->unit));
    strbuf_add(out, "<td class=\"bar-cell\">");
    if (measured)
        html_bar(out, row->spread.median / longest, row->about.failed ? "hot" : NULL);
    strbuf_add(out, "</td>");
    html_quantity_cell(out, row->ratio, "×");
    html_quantity_cell(out, row->spread_pct, "%");
    add_limiter_cell(out, &row->limiter);
    html_add(out, "<td><span class=\"tag %s\">%s</span></td></tr>\n", row->about.failed ? "bad" : "good",
             row->about.status);
    if (row->about.reason && *row->about.reason)
        html_add(out, "<tr class=\"reason\"><td></td><td colspan=\"7\" class=\"prose\">%s</td></tr>\n",
                 row->about.reason);
}

static void add_group(struct strbuf *out, const struct ranking_row *rows, size_t count)
{
    strbuf_add(out, "<div class=\"card ranking\">");
    if (rows->about.group)
        html_add(out, "<h2>%s</h2>", rows->about.group);
    html_open_table(out, ">Rank|Case|>Median| |>To the best|>Spread|Limited by|Status");
    for (size_t i = 0; i < count; i++)
        add_row(out, &rows[i], longest_like(rows, count, &rows[i]));
    html_close_table(out);
    strbuf_add(out, "</div>\n");
}

bool report_write_index(const char *path, const struct ranking *ranking, struct error *err)
{
    const struct ranking_row *rows = ranking->rows.items;
    size_t count = ranking->rows.count;
    size_t failed_count = 0;
    VECTOR_EACH (row, &ranking->rows)
        failed_count += row->about.failed;

    AUTO_STRBUF body = {0};
    strbuf_format(&body, "<header class=\"masthead\"><h1>Profiles</h1><span class=\"tag\">%zu %s</span>", count,
                  count == 1 ? "case" : "cases");
    if (failed_count)
        strbuf_format(&body, "<span class=\"tag bad\">%zu failed</span>", failed_count);
    strbuf_add(&body, "</header>\n<main class=\"stack\">\n");
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && text_equal(rows[end].about.group, rows[start].about.group))
            end++;
        add_group(&body, rows + start, end - start);
    }
    strbuf_add(&body, "<p class=\"note\">Lower is better. Each case shows the kernel that costs it most. The spread is "
                      "the range of the repeats, as a share of the median.</p>\n</main>\n");
    return frame_write(path, "Profiles", body.data, false, err);
}
