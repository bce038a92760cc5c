/* A page for a comment on a pull request, or a job's summary. */
#include "output/page/page.h"

#include "output/escape.h"

#include <string.h>

static void begin(struct page *page, enum page_part part)
{
    if (page->last != PART_NONE && !(page->last == PART_ITEM && part == PART_ITEM))
        fputc('\n', page->stream);
    page->last = part;
}

static void print_section(struct page *page, const struct page_section *section)
{
    AUTO_STRBUF line = {0};
    (section->kind == SECTION_TOPIC ? escape_markdown : escape_markdown_code)(&line, section->title);
    VECTOR_EACH (tag, &section->tags) {
        strbuf_add_char(&line, ' ');
        escape_markdown(&line, tag->text);
    }
    begin(page, PART_HEADING);
    fprintf(page->stream, "%s %s\n", section->kind == SECTION_TITLE ? "###" : "####", strbuf_text(&line));
}

static void print_line(struct page *page, const struct page_line *line)
{
    AUTO_STRBUF text = {0};
    escape_markdown(&text, line->cells.items->text);
    bool is_item = line->role == LINE_ITEM || line->role == LINE_ANSWER;
    const char *emphasis = line->style == STYLE_PLAIN || line->style == STYLE_FAINT ? "" : "**";
    begin(page, is_item ? PART_ITEM : PART_SENTENCE);
    if (is_item && line->label)
        fprintf(page->stream, "- **%s:** %s\n", line->label, strbuf_text(&text));
    else if (is_item)
        fprintf(page->stream, "- %s\n", strbuf_text(&text));
    else
        fprintf(page->stream, "%s%s%s\n", emphasis, strbuf_text(&text), emphasis);
}

static void print_cell(const struct page *page, const char *text, enum style style, enum column_kind kind)
{
    AUTO_STRBUF safe = {0};
    if (kind == COLUMN_NAME || kind == COLUMN_PATH) {
        escape_markdown_code(&safe, text);
    } else {
        /* A sign at the start of a cell is no list marker. */
        size_t sign = strspn(text, "+-");
        strbuf_add_bytes(&safe, text, sign);
        escape_markdown(&safe, text + sign);
    }
    const char *emphasis = style == STYLE_BAD && kind != COLUMN_BAR && *text ? "**" : "";
    fprintf(page->stream, "| %s%s%s ", emphasis, strbuf_text(&safe), emphasis);
}

static void print_table(struct page *page, const struct page_table *table, size_t column_count)
{
    begin(page, PART_TABLE);
    for (size_t i = 0; i < column_count; i++)
        print_cell(page, table->columns[i].heading, STYLE_PLAIN, COLUMN_WORDS);
    fputs("|\n", page->stream);
    for (size_t i = 0; i < column_count; i++)
        fputs(table->columns[i].kind == COLUMN_NUMBER ? "|--:" : "|---", page->stream);
    fputs("|\n", page->stream);
    VECTOR_EACH (row, &table->rows) {
        for (size_t i = 0; i < column_count; i++)
            print_cell(page, row->cells[i].text, row->cells[i].style, table->columns[i].kind);
        fputs("|\n", page->stream);
    }
}

const struct renderer markdown_renderer = {print_section, print_line, print_table, NULL};
