/* One format of a page. Private to this folder. */
#pragma once

#include "output/page/page.h"

/* Each is given only what its format shows: no empty cell in a line, and no empty column. The cells of text and
 * Markdown tables are printable, with bars drawn as characters. Their lines and tags come as one cell. */
struct renderer {
    void (*section)(struct page *page, const struct page_section *section);
    void (*line)(struct page *page, const struct page_line *line);
    void (*table)(struct page *page, const struct page_table *table, size_t column_count);
    /* NULL for a topic with an item each. */
    void (*warnings)(struct page *page, const char *const *warnings, size_t count);
};

extern const struct renderer text_renderer;
extern const struct renderer markdown_renderer;
extern const struct renderer html_renderer;
