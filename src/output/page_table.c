#include "output/page_table.h"

#include "base/text.h"
#include "output/escape.h"
#include "output/width.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { COLUMN_LIMIT = 12, GAP_COLUMNS = 2, BAR_COLUMNS = 12, COMFORTABLE_COLUMNS = 24, SMALLEST_COLUMNS = 6 };

struct layout {
    size_t count;
    size_t widths[COLUMN_LIMIT]; /* 0 for a column that is left out */
};

void page_table_add(struct page_table *table, enum style style, const char *text)
{
    AUTO_STRBUF safe = {0};
    text_add_printable(&safe, text ? text : "", false);
    struct cell cell = {arena_copy(&table->arena, strbuf_text(&safe)), style};
    *ARENA_PUSH(&table->arena, &table->cells) = cell;
}

void page_table_add_place(struct page_table *table, const char *file, long line)
{
    page_table_add(table, STYLE_PLAIN, line > 0 ? arena_format(&table->arena, "%s:%ld", file, line) : file);
}

void page_table_add_bar(struct page_table *table, enum style style, double fraction)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long length = fraction > 0 ? lround(fmax(1, fmin(fraction, 1) * BAR_COLUMNS * 8)) : 0;
    AUTO_STRBUF bar = {0};
    for (long i = 0; i < (table->page->unicode ? length : length + 4) / 8; i++)
        strbuf_add(&bar, table->page->unicode ? "█" : "#");
    strbuf_add(&bar, table->page->unicode ? eighths[length % 8] : "");
    page_table_add(table, style, bar.data);
}

static struct layout measure(const struct page_table *table)
{
    struct layout layout = {.count = 1};
    while (table->columns[layout.count].heading)
        layout.count++;
    assert(layout.count <= COLUMN_LIMIT && table->cells.count % layout.count == 0);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % layout.count;
        size_t width = width_of(table->cells.items[i].text);
        layout.widths[column] = width > layout.widths[column] ? width : layout.widths[column];
    }
    return layout;
}

static bool can_cut(const struct column *column)
{
    return column->kind != COLUMN_NUMBER && column->kind != COLUMN_BAR;
}

/* How wide the table is with each column that can be cut at most `cap` wide. */
static size_t total_width(const struct page_table *table, const struct layout *layout, size_t cap)
{
    size_t total = table->page->indent;
    for (size_t i = 0; i < layout->count; i++)
        if (layout->widths[i])
            total += GAP_COLUMNS + (can_cut(&table->columns[i]) && layout->widths[i] > cap ? cap : layout->widths[i]);
    return total - GAP_COLUMNS;
}

static bool drop_spare_column(const struct page_table *table, struct layout *layout)
{
    size_t chosen = 0;
    int highest = 0;
    for (size_t i = 0; i < layout->count; i++)
        if (layout->widths[i] && table->columns[i].spare > highest) {
            highest = table->columns[i].spare;
            chosen = i;
        }
    if (highest)
        layout->widths[chosen] = 0;
    return highest > 0;
}

static void fit(const struct page_table *table, struct layout *layout)
{
    size_t room = table->page->columns;
    if (total_width(table, layout, SIZE_MAX) <= room)
        return;
    while (total_width(table, layout, COMFORTABLE_COLUMNS) > room && drop_spare_column(table, layout))
        continue;
    size_t cap = room;
    while (cap > SMALLEST_COLUMNS && total_width(table, layout, cap) > room)
        cap--;
    for (size_t i = 0; i < layout->count; i++)
        if (can_cut(&table->columns[i]) && layout->widths[i] > cap)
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

static void print_text_row(const struct page_table *table, const struct layout *layout, const struct cell *cells)
{
    AUTO_STRBUF line = {0};
    size_t pending = table->page->indent;
    for (size_t i = 0; i < layout->count; i++) {
        if (!layout->widths[i])
            continue;
        AUTO_FREE char *text = cut(table->page, cells[i].text, layout->widths[i], table->columns[i].kind);
        size_t padding = layout->widths[i] - width_of(text);
        size_t before = table->columns[i].kind == COLUMN_NUMBER ? padding : 0;
        pending += before;
        if (*text) {
            strbuf_format(&line, "%*s", (int)pending, "");
            page_add_styled(table->page, &line, cells[i].style, text);
            pending = 0;
        }
        pending += padding - before + GAP_COLUMNS;
    }
    fprintf(table->page->stream, "%s\n", strbuf_text(&line));
}

static void print_markdown_row(const struct page_table *table, const struct layout *layout, const struct cell *cells,
                               bool is_heading)
{
    AUTO_STRBUF line = {0};
    for (size_t i = 0; i < layout->count; i++) {
        enum column_kind kind = table->columns[i].kind;
        if (!layout->widths[i])
            continue;
        const char *emphasis = cells[i].style == STYLE_BAD && kind != COLUMN_BAR && *cells[i].text ? "**" : "";
        /* A sign at the start of a cell is no list marker. */
        size_t sign = strspn(cells[i].text, "+-");
        strbuf_format(&line, "| %s", emphasis);
        if (!is_heading && (kind == COLUMN_NAME || kind == COLUMN_PATH)) {
            escape_markdown_code(&line, cells[i].text);
        } else {
            strbuf_add_bytes(&line, cells[i].text, sign);
            escape_markdown(&line, cells[i].text + sign);
        }
        strbuf_format(&line, "%s ", emphasis);
    }
    fprintf(table->page->stream, "%s|\n", strbuf_text(&line));
}

static void print_markdown(const struct page_table *table, const struct layout *layout, const struct cell *headings)
{
    print_markdown_row(table, layout, headings, true);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->widths[i])
            fputs(table->columns[i].kind == COLUMN_NUMBER ? "|--:" : "|---", table->page->stream);
    fputs("|\n", table->page->stream);
    for (size_t i = 0; i < table->cells.count; i += layout->count)
        print_markdown_row(table, layout, &table->cells.items[i], false);
}

void page_table_print(const struct page_table *table)
{
    if (!table->cells.count)
        return;
    struct layout layout = measure(table);
    struct arena names = {0};
    struct cell headings[COLUMN_LIMIT] = {0};
    for (size_t i = 0; i < layout.count; i++) {
        AUTO_STRBUF safe = {0};
        text_add_printable(&safe, table->columns[i].heading, false);
        headings[i] = (struct cell){arena_copy(&names, strbuf_text(&safe)), STYLE_FAINT};
        if (layout.widths[i] && width_of(headings[i].text) > layout.widths[i])
            layout.widths[i] = width_of(headings[i].text);
    }
    page_begin(table->page, PART_TABLE);
    if (table->page->format == PAGE_MARKDOWN) {
        print_markdown(table, &layout, headings);
    } else {
        fit(table, &layout);
        print_text_row(table, &layout, headings);
        for (size_t i = 0; i < table->cells.count; i += layout.count)
            print_text_row(table, &layout, &table->cells.items[i]);
    }
    arena_release(&names);
}

void page_table_release(struct page_table *table)
{
    arena_release(&table->arena);
}
