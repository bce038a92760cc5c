#include "backend/ncu/read/page.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SEPARATOR[] = "\",\"";

bool ncu_page_open(struct ncu_page *page, const char *path, struct error *err)
{
    int descriptor = file_open(path, err);
    if (descriptor < 0)
        return false;
    page->path = xstrdup(path);
    page->file = fdopen(descriptor, "r");
    if (!page->file)
        close(descriptor);
    return page->file || fail_errno(err, "cannot read %s", path);
}

/* Appends it without its line break. */
static bool add_line(struct ncu_page *page)
{
    char chunk[4096];
    size_t length = 0;
    int character = getc_unlocked(page->file);
    bool has_line = character != EOF;
    for (; character != EOF && character != '\n' && !page->failed; character = getc_unlocked(page->file)) {
        chunk[length++] = (char)(character ? character : ' ');
        if (length == sizeof(chunk)) {
            strbuf_add_bytes(&page->row, chunk, length);
            length = 0;
            page->failed = page->row.length > PAGE_ROW_LIMIT_BYTES;
        }
    }
    strbuf_add_bytes(&page->row, chunk, length);
    if (page->row.length && page->row.data[page->row.length - 1] == '\r')
        strbuf_truncate(&page->row, page->row.length - 1);
    page->failed |= ferror(page->file) || page->row.length > PAGE_ROW_LIMIT_BYTES;
    return has_line && !page->failed;
}

/* The length of the closing quote, with the comma that some rows end in; 0 while the last cell is still open. */
static size_t closing_length(const struct strbuf *row)
{
    if (row->length > 2 && memcmp(row->data + row->length - 2, "\",", 2) == 0)
        return 2;
    return row->length > 1 && row->data[row->length - 1] == '"';
}

bool ncu_page_next_row(struct ncu_page *page)
{
    page->cells.count = 0;
    do {
        strbuf_truncate(&page->row, 0);
        if (!add_line(page))
            return false;
    } while (strbuf_text(&page->row)[0] != '"');
    while (!closing_length(&page->row)) {
        strbuf_add_char(&page->row, '\n');
        if (!add_line(page)) {
            page->failed = true;
            return false;
        }
    }
    strbuf_truncate(&page->row, page->row.length - closing_length(&page->row));
    for (char *cell = page->row.data + 1; cell && !page->failed;) {
        *VECTOR_PUSH(&page->cells) = cell;
        page->failed = page->cells.count > PAGE_CELL_LIMIT;
        char *end = memmem(cell, (size_t)(page->row.data + page->row.length - cell), SEPARATOR, strlen(SEPARATOR));
        if (end)
            *end = '\0';
        cell = end ? end + strlen(SEPARATOR) : NULL;
    }
    return !page->failed;
}

const char *ncu_page_cell(const struct ncu_page *page, size_t column)
{
    return column < page->cells.count ? page->cells.items[column] : "";
}

size_t ncu_page_find(const struct ncu_page *page, const char *text)
{
    for (size_t column = 0; column < page->cells.count; column++)
        if (text_equal(page->cells.items[column], text))
            return column;
    return PAGE_NO_COLUMN;
}

char *ncu_page_join(const struct ncu_page *page, size_t first, size_t last)
{
    AUTO_STRBUF text = {0};
    for (size_t column = first; column <= last && column < page->cells.count; column++) {
        strbuf_add(&text, column > first ? SEPARATOR : "");
        strbuf_add(&text, page->cells.items[column]);
    }
    return strbuf_detach(&text);
}

bool ncu_page_finish(const struct ncu_page *page, struct error *err)
{
    return !page->failed ||
           fail(err, ERROR_INPUT, "%s is cut short, cannot be read, or has a row above 64 MiB or 100,000 cells",
                page->path);
}

void ncu_page_release(struct ncu_page *page)
{
    if (page->file)
        fclose(page->file);
    free(page->path);
    free(page->cells.items);
    strbuf_release(&page->row);
    *page = (struct ncu_page){0};
}

double ncu_cell_number(const char *cell)
{
    char *end = NULL;
    double value = strtod(cell, &end);
    return end > cell && isfinite(value) && (!*end || text_starts_with(end, " (")) ? value : (double)NAN;
}
