#include "format/csv_rows.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void csv_rows_start(struct csv_rows *rows, int descriptor, uint64_t size_bytes, char delimiter)
{
    csv_rows_release(rows);
    *rows = (struct csv_rows){.descriptor = descriptor, .size_bytes = size_bytes, .delimiter = delimiter};
}

void csv_rows_release(struct csv_rows *rows)
{
    strbuf_release(&rows->input);
    strbuf_release(&rows->text);
    free(STEAL(&rows->cells.items));
}

/* Fills `input` with the next piece of the file as UTF-8; it is empty at the end. Returns a problem, or NULL. */
static const char *read_piece(struct csv_rows *rows)
{
    struct strbuf *input = &rows->input;
    size_t wanted = MIN(rows->size_bytes - rows->read_offset, CSV_READ_BYTES);
    strbuf_reserve(input, wanted);
    ssize_t count =
        wanted ? TEMP_FAILURE_RETRY(pread(rows->descriptor, input->data, wanted, (off_t)rows->read_offset)) : 0;
    if (count < 0)
        return strerror(errno);
    size_t used = input->length = (size_t)count;
    input->data[used] = '\0';
    if (!rows->encoding) {
        rows->encoding = encoding_of(input->data, input->length);
        rows->read_offset = rows->encoding->mark_length;
        if (rows->read_offset) {
            strbuf_truncate(input, 0);
            return read_piece(rows);
        }
    }
    const char *problem = NULL;
    if (rows->encoding->unit_bytes) {
        AUTO_FREE char *raw = strbuf_detach(input);
        problem = encoding_convert(rows->encoding, raw, (size_t)count, &used, input);
    }
    rows->read_offset += used;
    /* A character that the end of this piece cut is whole at the start of the next. */
    return used ? NULL : problem;
}

static bool refill(struct csv_rows *rows)
{
    if (rows->problem)
        return false;
    rows->input_position = 0;
    strbuf_truncate(&rows->input, 0);
    if (rows->text.length > CSV_ROW_LIMIT_BYTES)
        rows->problem = "the row is longer than the limit of 64 MiB; look for a quote that is never closed";
    else
        rows->problem = read_piece(rows);
    return rows->input.length > 0;
}

static inline int peek(struct csv_rows *rows)
{
    if (rows->input_position == rows->input.length && !refill(rows))
        return EOF;
    return (unsigned char)rows->input.data[rows->input_position];
}

/* Copies text up to `stop`, a line break or the end, and returns which it met. */
static int copy_until(struct csv_rows *rows, char stop)
{
    while (peek(rows) != EOF) {
        const char *start = rows->input.data + rows->input_position;
        const char *at = start;
        while (*at != stop && *at != '\n' && *at != '\r' && *at)
            at++;
        strbuf_add_bytes(&rows->text, start, (size_t)(at - start));
        rows->input_position += (size_t)(at - start);
        if (*at)
            return *at;
        if (rows->input_position < rows->input.length) {
            rows->problem = "it holds a NUL byte, so it is damaged or not text; save a workbook as CSV, in UTF-8";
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

static void copy_quoted(struct csv_rows *rows)
{
    rows->input_position++;
    for (int met; (met = copy_until(rows, '"')) != EOF;) {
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
static inline size_t blank_length(const char *at, size_t length)
{
    if (*at == ' ' || *at == '\t' || *at == '\n')
        return 1;
    if (!(*at & 0x80))
        return 0;
    if (length >= 2 && memcmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    return length >= 3 && (memcmp(at, "\xE3\x80\x80", 3) == 0 || memcmp(at, "\xEF\xBB\xBF", 3) == 0) ? 3 : 0;
}

static inline bool is_plain(char byte)
{
    return (signed char)byte > ' ';
}

static void trim(const char *text, struct csv_span *cell)
{
    for (size_t blank; cell->length && (blank = blank_length(text + cell->start, cell->length));) {
        cell->start += blank;
        cell->length -= blank;
    }
    for (size_t blank = 1; blank <= 3 && blank <= cell->length; blank++) {
        if (is_plain(text[cell->start + cell->length - 1]))
            return;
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
    if (cell.quoted)
        copy_quoted(rows);
    next = copy_until(rows, rows->delimiter);
    cell.length = rows->text.length - cell.start;
    strbuf_add_char(&rows->text, '\0');
    trim(rows->text.data, &cell);
    rows->text.data[cell.start + cell.length] = '\0';
    *VECTOR_PUSH(&rows->cells) = cell;
    if (cell.length > 0)
        rows->filled_count = rows->cells.count;
    return next;
}

enum { BLOCK_BYTES = 64 };

typedef signed char byte_vector __attribute__((vector_size(16)));

/* One bit for each byte, from its top bit. */
static inline uint64_t gather_bits(byte_vector bytes)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)bytes);
#else
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof(halves));
    uint64_t bits = 0;
    /* The product gathers the top bit of each byte in its own top byte. */
    for (unsigned half = 0; half < 2; half++)
        bits |= ((le64toh(halves[half]) & 0x8080808080808080U) * 0x0002040810204081U >> 56) << 8 * half;
    return bits;
#endif
}

/* One bit for each byte of a block. */
struct marks {
    uint64_t delimiters;
    uint64_t others; /* quotes, blanks, controls and whatever is not ASCII */
};

static inline struct marks find_marks(const char *block, char delimiter)
{
    struct marks marks = {0};
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_BYTES; i += sizeof(byte_vector)) {
        byte_vector bytes;
        memcpy(&bytes, block + i, sizeof(bytes));
        marks.delimiters |= gather_bits(bytes == (signed char)delimiter) << i;
        marks.others |= gather_bits(bytes <= '"') << i;
    }
    marks.others &= ~marks.delimiters;
    return marks;
}

/* Unquotes in place the cell that starts with a quote. Returns where its closing quote ends, or 0 if it has none. */
static size_t unquote(char *text, size_t length, struct csv_span *cell)
{
    size_t to = cell->start;
    for (size_t from = to + 1; from < length && text[from] && text[from] != '\r'; from++) {
        if (text[from] == '"' && text[++from] != '"') {
            *cell = (struct csv_span){cell->start, to - cell->start, true};
            return from;
        }
        text[to++] = text[from];
    }
    return 0;
}

/* For a cell with one of the other marks, the first of which is at `mark`. Returns where it ends, or 0. */
static size_t split_marked_cell(char *text, size_t length, char delimiter, size_t mark, struct csv_span *cell)
{
    size_t end = mark;
    if (text[cell->start] == '"') {
        end = unquote(text, length, cell);
    } else {
        while (text[end] != delimiter && text[end] != '"' && text[end] != '\r' && text[end])
            end++;
        cell->length = end - cell->start;
    }
    if (!end || text[end] != delimiter)
        return 0;
    trim(text, cell);
    text[cell->start + cell->length] = '\0';
    return end;
}

/* Splits a line that ends in a delimiter. Returns the number of cells, or 0 if it needs `read_cell`. */
static size_t split_line(char *text, size_t length, char delimiter, struct csv_span *cells)
{
    struct csv_span *next = cells;
    size_t start = 0;
    for (size_t block = 0; block < length;) {
        struct marks marks = find_marks(text + block, delimiter);
        uint64_t before_others = ~marks.others & (marks.others - 1);
        for (uint64_t ends = marks.delimiters & before_others; ends; ends &= ends - 1) {
            size_t end = block + (size_t)__builtin_ctzll(ends);
            text[end] = '\0';
            *next++ = (struct csv_span){start, end - start, false};
            start = end + 1;
        }
        if (!marks.others) {
            block += BLOCK_BYTES;
            continue;
        }
        *next = (struct csv_span){.start = start};
        size_t end = split_marked_cell(text, length, delimiter, block + (size_t)__builtin_ctzll(marks.others), next++);
        if (!end)
            return 0;
        block = start = end + 1;
    }
    return (size_t)(next - cells);
}

/* The usual row, which is one whole line of the piece in hand, is split several times as fast in one go. */
static bool read_plain_row(struct csv_rows *rows)
{
    const char *line = rows->input.data + rows->input_position;
    const char *end = memchr(line, '\n', rows->input.length - rows->input_position);
    size_t length = end ? (size_t)(end - line) - (end > line && end[-1] == '\r') : 0;
    if (!length || length >= CSV_COLUMN_LIMIT)
        return false;
    if (rows->cells.capacity <= length) {
        rows->cells.capacity = 2 * length;
        rows->cells.items = xrealloc(rows->cells.items, rows->cells.capacity * sizeof(*rows->cells.items));
    }
    strbuf_reserve(&rows->text, length + 1 + BLOCK_BYTES);
    char *text = memcpy(rows->text.data, line, length);
    text[length] = rows->delimiter;
    memset(text + length + 1, 'x', BLOCK_BYTES);
    rows->cells.count = split_line(text, length + 1, rows->delimiter, rows->cells.items);
    rows->text.length = rows->cells.count ? length + 1 : 0;
    text[rows->text.length] = '\0';
    if (!rows->cells.count)
        return false;
    rows->filled_count = rows->cells.count;
    while (rows->filled_count && !rows->cells.items[rows->filled_count - 1].length)
        rows->filled_count--;
    rows->unterminated = false;
    rows->input_position += (size_t)(end - line) + 1;
    rows->line_breaks++;
    return true;
}

static void read_row(struct csv_rows *rows)
{
    rows->line = rows->line_breaks + 1;
    rows->offset = rows->read_offset - rows->input.length + rows->input_position;
    if (read_plain_row(rows))
        return;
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
