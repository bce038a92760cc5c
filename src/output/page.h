/* Headings, sentences and tables, written once for both a terminal and Markdown. Any bytes may be given as text.
 *
 * On a terminal, sentences wrap and tables shrink to its width (COLUMNS overrides it), and there is colour unless
 * NO_COLOR is set. In a file or a pipe, nothing is cut. */
#pragma once

#include "base/strbuf.h"

enum page_format { PAGE_TEXT, PAGE_MARKDOWN };
enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_BAD, STYLE_WARNING, STYLE_ACCENT };
enum page_part { PART_NONE, PART_HEADING, PART_SENTENCE, PART_ITEM, PART_TABLE };

struct page {
    FILE *stream;
    enum page_format format;
    size_t columns; /* SIZE_MAX: no limit */
    bool colour;
    bool unicode;
    size_t indent;
    enum page_part last;
};

struct page page_open(FILE *stream, enum page_format format);
/* `name` is a kernel's or a result's; `note` follows it, and may be NULL. Level 1 is the title. What follows a heading
 * of level 2 is indented. */
void page_heading(struct page *page, int level, const char *name, const char *note);
/* A heading in our own words. */
void page_section(struct page *page, const char *title);
void page_sentence(struct page *page, enum style style, const char *format, ...) PRINTF_LIKE(3);
/* A sentence apart from the section before it. */
void page_footer(struct page *page, enum style style, const char *format, ...) PRINTF_LIKE(3);
/* One of a list. `label` is ours and short; NULL gives a bullet. */
void page_item(struct page *page, enum style style, const char *label, const char *format, ...) PRINTF_LIKE(4);

/* For page_table.c. */
void page_begin(struct page *page, enum page_part part);
/* `text` must be printable already. */
void page_add_styled(const struct page *page, struct strbuf *line, enum style style, const char *text);
