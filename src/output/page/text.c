/* A page for a terminal, a file or a pipe. */
#include "output/page/page.h"

#include "base/text.h"
#include "output/page/width.h"

#include <string.h>

enum { LABEL_COLUMNS = 14, GAP_COLUMNS = 2, COMFORTABLE_COLUMNS = 24, SMALLEST_COLUMNS = 6 };

struct table_layout {
    const struct page *page;
    const struct page_column *columns;
    size_t count;
    size_t widths[PAGE_COLUMN_LIMIT]; /* 0 for a column that is left out */
};

static void begin(struct page *page, enum page_part part)
{
    bool joined = part != PART_HEADING && (page->last == PART_HEADING || part == PART_SENTENCE ||
                                           (part == PART_ITEM && page->last != PART_TABLE));
    if (page->last != PART_NONE && !joined)
        fputc('\n', page->stream);
    page->last = part;
}

/* `text` must be printable already. */
static void add_styled(const struct page *page, struct strbuf *line, enum style style, const char *text)
{
    static const char *const codes[] = {[STYLE_STRONG] = "1", [STYLE_FAINT] = "2",    [STYLE_GOOD] = "32",
                                        [STYLE_BAD] = "1;31", [STYLE_WARNING] = "33", [STYLE_ACCENT] = "36"};
    if (page->colour && style != STYLE_PLAIN && *text)
        strbuf_format(line, "\033[%sm%s\033[0m", codes[style], text);
    else
        strbuf_add(line, text);
}

/* `lead` starts the first line; the others are indented as far. */
static void print_wrapped(const struct page *page, const char *lead, enum style lead_style, enum style style,
                          const char *text)
{
    AUTO_STRBUF safe = {0};
    text_add_printable(&safe, text, false);
    size_t margin = page->indent + width_of(lead);
    size_t room = page->columns - margin;
    const char *rest = strbuf_text(&safe);
    for (bool first = true; first || *rest; first = false) {
        size_t length = width_prefix(rest, room);
        const char *space = rest[length] ? memrchr(rest, ' ', length + 1) : NULL;
        length = space && space > rest ? (size_t)(space - rest) : length;
        AUTO_FREE char *piece = xstrndup(rest, length);
        AUTO_STRBUF line = {0};
        add_styled(page, &line, lead_style, first ? lead : "");
        add_styled(page, &line, style, piece);
        fprintf(page->stream, "%*s%s\n", (int)(first ? page->indent : margin), "", strbuf_text(&line));
        rest += length + strspn(rest + length, " ");
    }
}

static void print_heading(const struct page *page, const char *name, const char *note)
{
    AUTO_STRBUF lead = {0};
    text_add_printable(&lead, name, false);
    strbuf_add(&lead, "  ");
    if (note && width_of(lead.data) + width_of(note) <= page->columns && width_of(lead.data) + 2 < page->columns) {
        print_wrapped(page, lead.data, STYLE_STRONG, STYLE_FAINT, note);
        return;
    }
    print_wrapped(page, "", STYLE_PLAIN, STYLE_STRONG, name);
    if (note)
        print_wrapped(page, "", STYLE_PLAIN, STYLE_FAINT, note);
}

static void print_section(struct page *page, const struct page_section *section)
{
    begin(page, PART_HEADING);
    page->indent = 0;
    print_heading(page, section->title, section->tags.count ? section->tags.items->text : NULL);
    page->indent = section->kind == SECTION_TITLE ? 0 : 2;
}

static void print_line(struct page *page, const struct page_line *line)
{
    const char *text = line->cells.items->text;
    bool is_item = line->role == LINE_ITEM || line->role == LINE_ANSWER;
    begin(page, is_item ? PART_ITEM : line->role == LINE_FOOTER ? PART_HEADING : PART_SENTENCE);
    if (line->role == LINE_FOOTER)
        page->indent = 0;
    if (is_item && line->label)
        print_wrapped(page, arena_format(&page->arena, "%-*.*s", LABEL_COLUMNS, LABEL_COLUMNS - 1, line->label),
                      line->style, STYLE_PLAIN, text);
    else
        print_wrapped(page, is_item ? "- " : "", STYLE_FAINT, line->style, text);
}

static bool can_cut(const struct page_column *column)
{
    return column->kind != COLUMN_NUMBER && column->kind != COLUMN_BAR;
}

/* How wide the table is with each column that can be cut at most `cap` wide. */
static size_t total_width(const struct table_layout *layout, size_t cap)
{
    size_t total = layout->page->indent;
    for (size_t i = 0; i < layout->count; i++)
        if (layout->widths[i])
            total += GAP_COLUMNS + (can_cut(&layout->columns[i]) && layout->widths[i] > cap ? cap : layout->widths[i]);
    return total - GAP_COLUMNS;
}

static bool drop_spare_column(struct table_layout *layout)
{
    size_t chosen = 0;
    int highest = 0;
    for (size_t i = 0; i < layout->count; i++)
        if (layout->widths[i] && layout->columns[i].spare > highest) {
            highest = layout->columns[i].spare;
            chosen = i;
        }
    if (highest)
        layout->widths[chosen] = 0;
    return highest > 0;
}

static void fit(struct table_layout *layout)
{
    size_t room = layout->page->columns;
    if (total_width(layout, SIZE_MAX) <= room)
        return;
    while (total_width(layout, COMFORTABLE_COLUMNS) > room && drop_spare_column(layout))
        continue;
    size_t cap = room;
    while (cap > SMALLEST_COLUMNS && total_width(layout, cap) > room)
        cap--;
    for (size_t i = 0; i < layout->count; i++)
        if (can_cut(&layout->columns[i]) && layout->widths[i] > cap)
            layout->widths[i] = cap;
}

static char *cut(const struct page *page, const char *text, size_t width, enum column_kind kind)
{
    if (width_of(text) <= width)
        return xstrdup(text);
    const char *mark = page->unicode ? "…" : "...";
    size_t room = width - width_of(mark);
    if (kind == COLUMN_PATH)
        return xasprintf("%s%s", mark, width_suffix(text, room));
    return xasprintf("%.*s%s", (int)width_prefix(text, room), text, mark);
}

static void print_row(const struct table_layout *layout, const struct cell *cells)
{
    AUTO_STRBUF line = {0};
    size_t pending = layout->page->indent;
    for (size_t i = 0; i < layout->count; i++) {
        if (!layout->widths[i])
            continue;
        AUTO_FREE char *text = cut(layout->page, cells[i].text, layout->widths[i], layout->columns[i].kind);
        size_t padding = layout->widths[i] - width_of(text);
        size_t before = layout->columns[i].kind == COLUMN_NUMBER ? padding : 0;
        pending += before;
        if (*text) {
            strbuf_format(&line, "%*s", (int)pending, "");
            add_styled(layout->page, &line, cells[i].style, text);
            pending = 0;
        }
        pending += padding - before + GAP_COLUMNS;
    }
    fprintf(layout->page->stream, "%s\n", strbuf_text(&line));
}

static void print_table(struct page *page, const struct page_table *table, size_t column_count)
{
    struct table_layout layout = {page, table->columns, column_count, {0}};
    struct cell headings[PAGE_COLUMN_LIMIT] = {0};
    for (size_t i = 0; i < column_count; i++) {
        headings[i] = (struct cell){table->columns[i].heading, .style = STYLE_FAINT};
        layout.widths[i] = width_of(headings[i].text);
        VECTOR_EACH (row, &table->rows) {
            size_t width = width_of(row->cells[i].text);
            layout.widths[i] = width > layout.widths[i] ? width : layout.widths[i];
        }
    }
    begin(page, PART_TABLE);
    fit(&layout);
    print_row(&layout, headings);
    VECTOR_EACH (row, &table->rows)
        print_row(&layout, row->cells);
}

const struct renderer text_renderer = {print_section, print_line, print_table, NULL};
