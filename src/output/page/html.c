/* A page as HTML that needs no script. Its classes are those of templates/report. */
#include "output/page/page.h"

#include "base/figure.h"
#include "base/strvec.h"
#include "base/text.h"
#include "output/page/html_cell.h"
#include "output/page/markup.h"

enum { WARNING_LIMIT = 20, OPEN_WARNING_LIMIT = 2 };

static void begin(struct page *page, enum page_part part)
{
    if ((page->last == PART_ITEM) != (part == PART_ITEM))
        strbuf_add(&page->body, part == PART_ITEM ? "<ul>" : "</ul>\n");
    page->last = part;
}

static void end_section(struct page *page, bool keep_article)
{
    begin(page, PART_HEADING);
    strbuf_add(&page->body, page->in_card ? "</div>\n" : "");
    strbuf_add(&page->body, page->in_article && !keep_article ? "</div></article>\n" : "");
    page->in_card = false;
    page->in_article &= keep_article;
}

static void add_tags(struct strbuf *out, struct cells tags)
{
    VECTOR_EACH (tag, &tags)
        html_add(out, " <span class=\"tag%s\">%s</span>", html_tones[tag->style], tag->text);
}

static void add_section(struct page *page, const struct page_section *section)
{
    struct strbuf *out = &page->body;
    end_section(page, section->kind == SECTION_CARD);
    if (section->kind == SECTION_TITLE && !page->masthead.length) {
        strbuf_add(&page->masthead, "<header class=\"masthead\">");
        if (page->index_link)
            html_add_cell(&page->masthead, &(struct cell){"← All results", .path = page->index_link});
        html_add(&page->masthead, "<h1>%s</h1>", section->title);
        add_tags(&page->masthead, section->tags);
        strbuf_add(&page->masthead, "</header>\n");
    }
    if (section->kind == SECTION_TITLE || section->kind == SECTION_END)
        return;

    bool is_deck = section->kind == SECTION_DECK;
    bool is_named = is_deck || section->kind == SECTION_NAMED;
    html_add(out, is_deck ? "<article class=\"%s\"" : "<div class=\"card %s\"", section->classes);
    if (section->id)
        html_add(out, " id=\"%s\"", section->id);
    strbuf_add_char(out, '>');
    if (section->title) {
        html_add(out, is_named ? "<h2><span class=\"kernel-name\">%s</span>" : "<h3>%s", section->title);
        add_tags(out, section->tags);
        strbuf_add(out, is_named ? "</h2>\n" : "</h3>\n");
    }
    strbuf_add(out, is_deck ? "<div class=\"cards\">\n" : "");
    page->in_article |= is_deck;
    page->in_card = !is_deck;
}

static void add_item(struct strbuf *out, const struct page_line *line)
{
    bool is_tagged = line->label && line->style != STYLE_ACCENT;
    if (is_tagged)
        html_add(out, "<li class=\"tagged\"><span class=\"tag%s\">%s</span> <span>", html_tones[line->style],
                 line->label);
    else if (line->label)
        html_add(out, "<li><span title=\"%s\">", line->cells.items->text);
    else
        strbuf_add(out, "<li><span>");
    html_add_cells(out, line->cells, NULL);
    strbuf_add(out, "</span></li>\n");
}

static void add_answer(struct strbuf *out, struct cells cells)
{
    const struct cell *leader = cells.items;
    VECTOR_EACH (cell, &cells)
        leader = cell->leads ? cell : leader;
    html_add(out, "<p class=\"headline%s\">", leader->kind == CELL_WORDS ? " words" : "");
    html_add_cell(out, leader);
    strbuf_add(out, "</p><p class=\"note\">");
    html_add_cells(out, cells, leader);
    strbuf_add(out, "</p>\n");
}

static void add_legend(struct strbuf *out, struct cells cells)
{
    strbuf_add(out, "<p class=\"legend\">");
    VECTOR_EACH (cell, &cells)
        html_add(out, "<span><i class=\"%s\"></i>%s</span>", cell == cells.items ? "base" : "", cell->text);
    strbuf_add(out, "</p>\n");
}

static const char *paragraph_class(const struct page_line *line)
{
    if (line->role == LINE_HEADLINE)
        return "headline";
    if (line->role == LINE_GAP)
        return "gap";
    return line->style == STYLE_FAINT ? "note" : line->style == STYLE_PLAIN ? "" : "notice";
}

static void add_line(struct page *page, const struct page_line *line)
{
    struct strbuf *out = &page->body;
    if (line->role == LINE_FOOTER)
        end_section(page, false);
    begin(page, line->role == LINE_ITEM ? PART_ITEM : PART_SENTENCE);
    if (line->role == LINE_ITEM) {
        add_item(out, line);
    } else if (line->role == LINE_ANSWER) {
        add_answer(out, line->cells);
    } else if (line->role == LINE_LEGEND) {
        add_legend(out, line->cells);
    } else if (line->role == LINE_PARTS) {
        html_add_parts(out, line->cells);
    } else {
        html_add(out, "<p class=\"%s%s\">", paragraph_class(line), html_tones[line->style]);
        html_add_cells(out, line->cells, NULL);
        strbuf_add(out, "</p>\n");
    }
}

/* A long list is folded, so that it does not push the answers off the first screen. */
static void add_warnings(struct page *page, const char *const *warnings, size_t count)
{
    struct strbuf *out = &page->body;
    bool folded = count > OPEN_WARNING_LIMIT;
    end_section(page, false);
    if (folded)
        strbuf_format(out, "<details class=\"notice warning\"><summary>%zu warnings about these figures</summary>",
                      count);
    for (size_t i = 0; i < count && i < WARNING_LIMIT; i++)
        html_add(out, "<p class=\"%s\">%s</p>\n", folded ? "" : "notice warning", warnings[i]);
    page_cut_note(page, WARNING_LIMIT, count, "warnings");
    strbuf_add(out, folded ? "</details>\n" : "");
}

static void add_figures(struct strbuf *out, const struct page_table *table)
{
    strbuf_add(out, "<dl class=\"figures\">");
    VECTOR_EACH (row, &table->rows) {
        html_add(out, "<div><dt title=\"%s\">", row->cells[0].text);
        html_add_cell(out, &row->cells[0]);
        strbuf_add(out, "</dt><dd>");
        html_add_cell(out, &row->cells[1]);
        strbuf_add(out, "</dd></div>\n");
    }
    strbuf_add(out, "</dl>\n");
}

static const char *const column_classes[] = {[COLUMN_WORDS] = "",
                                             [COLUMN_NUMBER] = "number",
                                             [COLUMN_NAME] = "name",
                                             [COLUMN_PATH] = "name",
                                             [COLUMN_BAR] = "bar-cell"};

static void open_cell(struct strbuf *out, const char *tag, const struct page_column *column)
{
    html_add(out, "<%s class=\"%s%s%s\">", tag, column_classes[column->kind], column->classes ? " " : "",
             column->classes);
}

static void add_note(struct strbuf *out, size_t column_count, const struct page_row *row)
{
    html_add(out, "<tr class=\"reason\"><td colspan=\"%s\" class=\"prose\">%s", figure_plain((double)column_count).text,
             row->note);
    if (row->log_path) {
        strbuf_add(out, " · ");
        html_add_cell(out, &(struct cell){"Log", .path = row->log_path});
    }
    /* Line by line, since each text is cut at a label's length. */
    if (row->log) {
        AUTO_STRVEC lines = {0};
        strvec_split(&lines, row->log, "\n");
        strbuf_add(out, "<pre>");
        VECTOR_EACH (line, &lines)
            html_add(out, "%s\n", *line);
        strbuf_add(out, "</pre>");
    }
    strbuf_add(out, "</td></tr>\n");
}

static void add_name_cell(struct strbuf *out, const struct page_table *table, size_t column_count,
                          const struct cell *cells, const struct cell *name)
{
    html_add(out, "<span title=\"%s\">", name->text);
    html_add_cell(out, name);
    strbuf_add(out, "</span>");
    for (size_t i = 0; i < column_count; i++)
        if (table->columns[i].under_name && !cell_is_empty(&cells[i]))
            html_add(out,
                     cells[i].kind == CELL_CODE ? "<code title=\"%s\">%s</code>"
                                                : "<span class=\"second\" title=\"%s\">%s</span>",
                     cells[i].text, cells[i].text);
}

static void add_row(struct strbuf *out, const struct page_table *table, size_t column_count, const struct page_row *row)
{
    bool named = false;
    strbuf_add(out, "<tr>");
    for (size_t i = 0; i < column_count; i++) {
        const struct page_column *column = &table->columns[i];
        if (column->under_name)
            continue;
        open_cell(out, "td", column);
        if (!named && (column->kind == COLUMN_NAME || column->kind == COLUMN_PATH)) {
            add_name_cell(out, table, column_count, row->cells, &row->cells[i]);
            named = true;
        } else {
            html_add_cell(out, &row->cells[i]);
        }
        strbuf_add(out, "</td>");
    }
    strbuf_add(out, "</tr>\n");
    if (row->note && *row->note)
        add_note(out, column_count, row);
}

static void add_table(struct page *page, const struct page_table *table, size_t column_count)
{
    struct strbuf *out = &page->body;
    begin(page, PART_TABLE);
    if (table->as_figures) {
        add_figures(out, table);
        return;
    }
    html_add(out, "<div class=\"scroll %s\"><table><thead><tr>", table->classes);
    for (const struct page_column *column = table->columns; column < table->columns + column_count; column++) {
        if (column->under_name)
            continue;
        open_cell(out, "th", column);
        html_add(out, "%s", column->heading);
        if (column->unit)
            html_add(out, " (%s)", column->unit);
        strbuf_add(out, "</th>");
    }
    strbuf_add(out, "</tr></thead><tbody>\n");
    VECTOR_EACH (row, &table->rows)
        add_row(out, table, column_count, row);
    strbuf_add(out, "</tbody></table></div>\n");
}

const struct renderer html_renderer = {add_section, add_line, add_table, add_warnings};
