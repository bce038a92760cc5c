#include "format/csv.h"

#include "base/file.h"
#include "base/text.h"
#include "format/csv_rows.h"
#include "format/number.h"
#include "format/spreadsheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the numbers that can be read only one way say about the file. */
struct notation {
    bool surveyed;
    bool decimal_points;
    bool decimal_commas;
};

struct csv {
    char *path;
    int descriptor;
    uint64_t size_bytes;
    struct csv_rows rows;
    struct strbuf header; /* holds the names */
    VECTOR(const char *) columns;
    VECTOR(uint32_t) column_hashes; /* of what `names_match` compares */
    uint64_t header_line;
    struct notation notation;
    char *problem;
};

/* The next letter, digit or `%` in lower case, or 0 at the end. */
static inline int next_significant(const char **cursor)
{
    for (;;) {
        unsigned char byte = (unsigned char)spreadsheet_next_narrow(cursor);
        if (byte >= 'A' && byte <= 'Z')
            return byte - 'A' + 'a';
        if (!byte || (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '%' || byte & 0x80)
            return byte;
    }
}

static uint32_t hash_name(const char *name)
{
    uint32_t hash = 0;
    for (int next; (next = next_significant(&name));)
        hash = hash * 31 + (uint32_t)next;
    return hash;
}

static bool names_match(const char *left, const char *right)
{
    for (int next; (next = next_significant(&left)) == next_significant(&right);)
        if (!next)
            return true;
    return false;
}

static bool is_header(const struct csv_rows *rows, const char *const *known_columns)
{
    size_t filled = 0;
    for (size_t i = 0; i < rows->filled_count; i++) {
        filled += rows->cells.items[i].length > 0;
        for (const char *const *known = known_columns; known && *known; known++)
            if (names_match(csv_rows_cell(rows, i), *known))
                return true;
    }
    return !known_columns && filled > 1;
}

static bool seek_header(struct csv *csv, char delimiter, const char *const *known_columns)
{
    csv_rows_start(&csv->rows, csv->descriptor, csv->size_bytes, delimiter);
    for (size_t row = 0; row <= CSV_TITLE_ROW_LIMIT && csv_rows_next(&csv->rows); row++)
        if (is_header(&csv->rows, known_columns))
            return true;
    return false;
}

static bool holds_other_delimiters(const struct csv_rows *rows)
{
    return memchr(rows->text.data, ';', rows->text.length) || memchr(rows->text.data, '\t', rows->text.length);
}

/* Leaves the reader on the header. Of the delimiters that give one, the one that gives most columns wins. */
static bool find_header(struct csv *csv, const char *const *known_columns)
{
    char best = ',';
    size_t best_count = 0;
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        if (!seek_header(csv, *delimiter, known_columns))
            continue;
        if (*delimiter == ',' && known_columns && csv->rows.cells.count > 1 && !holds_other_delimiters(&csv->rows))
            return true;
        /* A lone column has no delimiter, so a comma in it belongs to the value. */
        if (csv->rows.cells.count > best_count || (best_count == 1 && *delimiter == '\t')) {
            best = *delimiter;
            best_count = csv->rows.cells.count;
        }
    }
    return seek_header(csv, best, known_columns);
}

static bool fail_without_header(const struct csv *csv, const char *const *known_columns, struct error *err)
{
    if (csv->rows.problem)
        return csv_finish(csv, err);
    if (csv->rows.line == 0)
        return fail(err, ERROR_INPUT, "%s is empty; expected a CSV header", csv->path);
    if (!known_columns || !known_columns[0])
        return fail(err, ERROR_INPUT, "%s has no header: expected column names apart by commas, semicolons or tabs",
                    csv->path);
    return fail(err, ERROR_INPUT, "%s has no header: expected a row with a column such as '%s' among its first %d",
                csv->path, known_columns[0], CSV_TITLE_ROW_LIMIT);
}

bool csv_open(const char *path, const char *const *known_columns, struct csv **out, struct error *err)
{
    uint64_t size_bytes = 0;
    int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return false;
    AUTO_CSV csv = xcalloc(1, sizeof(*csv));
    csv->path = xstrdup(path);
    csv->descriptor = descriptor;
    csv->size_bytes = size_bytes;
    if (!find_header(csv, known_columns))
        return fail_without_header(csv, known_columns, err);
    csv->header_line = csv->rows.line;
    strbuf_add_bytes(&csv->header, csv->rows.text.data, csv->rows.text.length);
    for (size_t i = 0; i < csv->rows.filled_count; i++) {
        *VECTOR_PUSH(&csv->columns) = csv->header.data + csv->rows.cells.items[i].start;
        *VECTOR_PUSH(&csv->column_hashes) = hash_name(csv->columns.items[i]);
    }
    *out = STEAL(&csv);
    return true;
}

void csv_auto_close(struct csv **csv)
{
    if (!*csv)
        return;
    close((*csv)->descriptor);
    csv_rows_release(&(*csv)->rows);
    strbuf_release(&(*csv)->header);
    free((*csv)->columns.items);
    free((*csv)->column_hashes.items);
    free((*csv)->path);
    free((*csv)->problem);
    free(STEAL(csv));
}

size_t csv_column_count(const struct csv *csv)
{
    return csv->columns.count;
}

const char *csv_column_name(const struct csv *csv, size_t column)
{
    return column < csv->columns.count ? csv->columns.items[column] : "";
}

size_t csv_find_column(const struct csv *csv, const char *name)
{
    uint32_t hash = hash_name(name);
    for (size_t i = 0; i < csv->columns.count; i++)
        if (csv->column_hashes.items[i] == hash &&
            (text_equal(csv->columns.items[i], name) || names_match(csv->columns.items[i], name)))
            return i;
    return CSV_NO_COLUMN;
}

char *csv_column_key(const struct csv *csv, size_t column)
{
    struct strbuf key = {0};
    const char *name = csv_column_name(csv, column);
    for (int next; (next = next_significant(&name));)
        strbuf_add_char(&key, (char)next);
    return strbuf_detach(&key);
}

static bool repeats_header(const struct csv *csv)
{
    for (size_t i = 0; i < csv->columns.count; i++)
        if (*csv_cell(csv, i) != *csv->columns.items[i] || strcmp(csv_cell(csv, i), csv->columns.items[i]) != 0)
            return false;
    return true;
}

static bool is_code_fence(const struct csv *csv)
{
    return csv->rows.filled_count == 1 && text_equal(csv_cell(csv, 0), "```");
}

bool csv_next_row(struct csv *csv)
{
    while (!csv->problem && csv_rows_next(&csv->rows))
        if (!repeats_header(csv) && !is_code_fence(csv))
            return true;
    return false;
}

size_t csv_cell_count(const struct csv *csv)
{
    return csv->rows.cells.count;
}

const char *csv_cell(const struct csv *csv, size_t column)
{
    return csv_rows_cell(&csv->rows, column);
}

size_t csv_cell_length(const struct csv *csv, size_t column)
{
    return column < csv->rows.cells.count ? csv->rows.cells.items[column].length : 0;
}

static void note_notation(struct notation *notation, const char *cell)
{
    struct spreadsheet_number number = spreadsheet_read_number(cell);
    if (isnan(number.with_comma) && !isnan(number.with_point))
        notation->decimal_points = true;
    /* 1,65E+09 may be a spreadsheet's spelling of a number that it misread. */
    if (isnan(number.with_point) && !isnan(number.with_comma) && strchr(cell, ',') && !strpbrk(cell, "eE"))
        notation->decimal_commas = true;
}

/* Reads the whole file once more, so that a cell means the same wherever the telling one stands. */
static const struct notation *survey_notation(struct csv *csv)
{
    if (csv->notation.surveyed)
        return &csv->notation;
    csv->notation.surveyed = true;
    AUTO_CSV_ROWS rows = {0};
    csv_rows_start(&rows, csv->descriptor, csv->size_bytes, csv->rows.delimiter);
    while (csv_rows_next(&rows))
        for (size_t i = 0; rows.line > csv->header_line && i < rows.filled_count; i++)
            if (strpbrk(csv_rows_cell(&rows, i), ".,"))
                note_notation(&csv->notation, csv_rows_cell(&rows, i));
    return &csv->notation;
}

/* For 1,234 and 1.234, which fit both notations, and 16.500.000, which is also what a spreadsheet that expects decimal
 * commas makes of 16.500000. NAN if the file does not settle it. */
static double settle(struct csv *csv, const char *cell, struct spreadsheet_number number)
{
    const struct notation *seen = survey_notation(csv);
    if (strchr(cell, ',')) {
        if (seen->decimal_points)
            return seen->decimal_commas ? NAN : number.with_point;
        /* Spreadsheets turn to semicolons because the comma is taken. */
        return seen->decimal_commas || csv->rows.delimiter == ';' ? number.with_comma : NAN;
    }
    if (!seen->decimal_commas)
        return number.with_point;
    return seen->decimal_points ? NAN : number.with_comma;
}

static double read_unusual_number(struct csv *csv, size_t column)
{
    const char *cell = csv_cell(csv, column);
    if (spreadsheet_is_absent(cell))
        return NAN;
    struct spreadsheet_number number = spreadsheet_read_number(cell);
    if (isnan(number.with_point) && isnan(number.with_comma)) {
        csv_reject_row(csv, "column '%.80s': expected a number, found '%.80s'; use the file as the profiler wrote it",
                       csv_column_name(csv, column), cell);
        return NAN;
    }
    if (isnan(number.with_comma) || number.with_point == number.with_comma)
        return number.with_point;
    if (isnan(number.with_point) && strchr(cell, ','))
        return number.with_comma;
    double value = settle(csv, cell, number);
    if (isnan(value))
        csv_reject_row(
            csv,
            "column '%.80s': '%.80s' is ambiguous: the file does not show whether its mark is a decimal mark "
            "or a thousands separator; save it with decimal points and no thousands separators",
            csv_column_name(csv, column), cell);
    return value;
}

double csv_number(struct csv *csv, size_t column)
{
    if (column >= csv->rows.cells.count)
        return NAN;
    if (csv->rows.filled_count > csv->columns.count) {
        csv_reject_row(csv,
                       "the row has %zu cells and the header %zu, so its columns are shifted; quote any name or number "
                       "with the separator in it, such as a decimal comma",
                       csv->rows.filled_count, csv->columns.count);
        return NAN;
    }
    const struct csv_span *span = &csv->rows.cells.items[column];
    const char *cell = csv_cell(csv, column);
    bool as_written = csv->rows.delimiter == ',' && !span->quoted;
    bool may_group = !as_written && span->length > 4 && cell[span->length - 4] == '.';
    double value = may_group ? NAN : number_parse(cell, span->length);
    return isnan(value) ? read_unusual_number(csv, column) : value;
}

bool csv_row_is_unterminated(const struct csv *csv)
{
    return csv->rows.unterminated;
}

static char *describe_place(const struct csv *csv)
{
    if (!csv->rows.encoding || csv->rows.encoding->unit_bytes)
        return xasprintf("%s:%" PRIu64, csv->path, csv->rows.line);
    return xasprintf("%s:%" PRIu64 ": byte %" PRIu64, csv->path, csv->rows.line, csv->rows.offset);
}

void csv_reject_row(struct csv *csv, const char *format, ...)
{
    if (csv->problem || csv->rows.problem)
        return;
    AUTO_FREE char *place = describe_place(csv);
    struct strbuf message = {0};
    strbuf_format(&message, "%s: ", place);
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&message, format, arguments);
    va_end(arguments);
    csv->problem = strbuf_detach(&message);
}

bool csv_finish(const struct csv *csv, struct error *err)
{
    if (csv->problem)
        return fail(err, ERROR_INPUT, "%s", csv->problem);
    if (!csv->rows.problem)
        return true;
    AUTO_FREE char *place = describe_place(csv);
    return fail(err, ERROR_INPUT, "%s: %s", place, csv->rows.problem);
}
