/* Splits delimited text into rows of trimmed, unquoted UTF-8 cells. Private to the CSV reader. */
#pragma once

#include "format/encoding.h"

struct csv_span {
    size_t start;
    size_t length;
    bool quoted;
};

struct csv_rows {
    struct decoder decoder;
    struct strbuf input;
    size_t input_position;
    uint64_t input_offset;
    char delimiter;
    uint64_t line_breaks;

    /* The current row. */
    struct strbuf text;
    VECTOR(struct csv_span) cells;
    size_t filled_count; /* cells, less the empty ones at the end */
    uint64_t line;
    uint64_t offset; /* in the file only if the decoder's unit is a byte */
    bool unterminated;
    const char *problem; /* why the reading stopped early */
};

#define AUTO_CSV_ROWS AUTO(csv_rows_release) struct csv_rows

/* Starts at the top of a borrowed descriptor. `rows` is zeroed, or was started before. */
void csv_rows_start(struct csv_rows *rows, int descriptor, char delimiter);
/* Moves to the next row with a filled cell. False at the end or with a `problem`. */
bool csv_rows_next(struct csv_rows *rows);
void csv_rows_release(struct csv_rows *rows);

static inline const char *csv_rows_cell(const struct csv_rows *rows, size_t column)
{
    return column < rows->cells.count ? rows->text.data + rows->cells.items[column].start : "";
}
