#include "format/csv_rows.h"

#include "format/csv.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void csv_rows_start(struct csv_rows *rows, int descriptor, char delimiter)
{
    csv_rows_release(rows);
    *rows = (struct csv_rows){.decoder = {.descriptor = descriptor}, .delimiter = delimiter};
}

void csv_rows_release(struct csv_rows *rows)
{
    strbuf_release(&rows->input);
    strbuf_release(&rows->text);
    free(STEAL(&rows->cells.items));
}

static bool refill(struct csv_rows *rows)
{
    if (rows->problem)
        return false;
    rows->input_position = 0;
    rows->input_offset += rows->input.length;
    if (!decoder_read(&rows->decoder, &rows->input))
        rows->problem = strerror(errno);
    else if (rows->text.length > CSV_ROW_LIMIT_BYTES)
        rows->problem = "the row is longer than the limit of 64 MiB; look for a quote that is never closed";
    if (rows->problem)
        strbuf_truncate(&rows->input, 0);
    else if (rows->decoder.unit_bytes == 1)
        rows->input_offset = rows->decoder.offset - rows->input.length;
    return rows->input.length > 0;
}

static inline int peek(struct csv_rows *rows)
{
    if (rows->input_position == rows->input.length && !refill(rows))
        return EOF;
    return (unsigned char)rows->input.data[rows->input_position];
}

/* Copies text up to `stop`, a line break or the end, and returns which it met. */
static int copy_until(struct csv_rows *rows, char stop, unsigned *bits_seen)
{
    while (peek(rows) != EOF) {
        const char *start = rows->input.data + rows->input_position;
        const char *at = start;
        unsigned bits = 0;
        for (; *at != stop && *at != '\n' && *at != '\r' && *at; at++)
            bits |= (unsigned char)*at;
        *bits_seen |= bits;
        strbuf_add_bytes(&rows->text, start, (size_t)(at - start));
        rows->input_position += (size_t)(at - start);
        if (*at)
            return *at;
        if (rows->input_position < rows->input.length) {
            rows->problem = "it holds a NUL byte, so it is damaged or not text; save a workbook as CSV";
            break;
        }
    }
    return EOF;
}

static void pass_line_break(struct csv_rows *rows)
{
    bool carriage_return = rows->input.data[rows->input_position++] == '\r';
    if (carriage_return && peek(rows) == '\n')
        rows->input_position++;
    rows->line_breaks++;
}

static void copy_quoted(struct csv_rows *rows, unsigned *bits_seen)
{
    rows->input_position++;
    for (int met; (met = copy_until(rows, '"', bits_seen)) != EOF;) {
        if (met != '"') {
            pass_line_break(rows);
            strbuf_add_char(&rows->text, '\n');
            continue;
        }
        rows->input_position++;
        if (peek(rows) != '"')
            return;
        rows->input_position++;
        strbuf_add_char(&rows->text, '"');
    }
    if (!rows->problem)
        rows->problem = "a quote is never closed; the file is cut short or damaged";
}

/* The length of the blank at `at`: white space, a no-break or ideographic space, or a stray byte-order mark. */
static size_t blank_length(const char *at, size_t length)
{
    if (*at == ' ' || *at == '\t' || *at == '\n')
        return 1;
    if (!(*at & 0x80))
        return 0;
    if (length >= 2 && memcmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    return length >= 3 && (memcmp(at, "\xE3\x80\x80", 3) == 0 || memcmp(at, "\xEF\xBB\xBF", 3) == 0) ? 3 : 0;
}

static void trim(const char *text, struct csv_span *cell)
{
    for (size_t blank; cell->length && (blank = blank_length(text + cell->start, cell->length));) {
        cell->start += blank;
        cell->length -= blank;
    }
    for (size_t blank = 1; blank <= 3 && blank <= cell->length; blank++) {
        if (blank_length(text + cell->start + cell->length - blank, blank) == blank) {
            cell->length -= blank;
            blank = 0;
        }
    }
}

/* Returns what ended the cell, without passing it. */
static int read_cell(struct csv_rows *rows)
{
    int next = peek(rows);
    for (; (next == ' ' || next == '\t') && next != rows->delimiter; next = peek(rows))
        rows->input_position++;
    struct csv_span cell = {.start = rows->text.length, .quoted = next == '"'};
    unsigned bits_seen = 0;
    if (cell.quoted)
        copy_quoted(rows, &bits_seen);
    next = copy_until(rows, rows->delimiter, &bits_seen);
    if (bits_seen & 0x80) {
        size_t length = rows->text.length - cell.start;
        AUTO_FREE char *raw = xstrndup(rows->text.data + cell.start, length);
        strbuf_truncate(&rows->text, cell.start);
        encoding_add_as_utf8(&rows->text, raw, length);
    }
    cell.length = rows->text.length - cell.start;
    strbuf_add_char(&rows->text, '\0');
    trim(rows->text.data, &cell);
    rows->text.data[cell.start + cell.length] = '\0';
    *VECTOR_PUSH(&rows->cells) = cell;
    if (cell.length > 0)
        rows->filled_count = rows->cells.count;
    return next;
}

static void read_row(struct csv_rows *rows)
{
    rows->line = rows->line_breaks + 1;
    rows->offset = rows->input_offset + rows->input_position;
    int next = read_cell(rows);
    for (; next == rows->delimiter; next = read_cell(rows)) {
        if (rows->cells.count == CSV_COLUMN_LIMIT) {
            rows->problem = "the row has more cells than the limit of 65536";
            return;
        }
        rows->input_position++;
    }
    rows->unterminated = next == EOF;
    if (next != EOF)
        pass_line_break(rows);
}

bool csv_rows_next(struct csv_rows *rows)
{
    do {
        strbuf_truncate(&rows->text, 0);
        rows->cells.count = rows->filled_count = 0;
        if (rows->problem || peek(rows) == EOF)
            return false;
        read_row(rows);
    } while (rows->filled_count == 0);
    return !rows->problem;
}
