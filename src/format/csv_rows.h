/* Splits delimited text into rows of trimmed, unquoted cells. Private to the CSV reader. */
#pragma once

#include "base/encoding.h"

#include <stdint.h>

enum { CSV_READ_BYTES = 64 << 10, CSV_ROW_LIMIT_BYTES = 64 << 20, CSV_COLUMN_LIMIT = 65536 };

struct csv_span {
    size_t start;
    size_t length;
    bool quoted;
};

struct csv_rows {
    int descriptor;
    uint64_t size_bytes;
    const struct encoding *encoding; /* NULL before the first read */
    uint64_t read_offset;
    struct strbuf input;
    size_t input_position;
    char delimiter;
    uint64_t line_breaks;

    /* The current row. */
    struct strbuf text;
    VECTOR(struct csv_span) cells;
    size_t filled_count; /* cells, less the empty ones at the end */
    uint64_t line;
    uint64_t offset; /* in the file, unless its text is converted */
    bool unterminated;
    const char *problem; /* why the reading stopped early */
};

#define AUTO_CSV_ROWS AUTO(csv_rows_release) struct csv_rows

/* Starts at the top of a borrowed descriptor. `rows` is zeroed, or was started before. */
void csv_rows_start(struct csv_rows *rows, int descriptor, uint64_t size_bytes, char delimiter);
/* Moves to the next row with a filled cell. False at the end or with a `problem`. */
bool csv_rows_next(struct csv_rows *rows);
void csv_rows_release(struct csv_rows *rows);

static inline const char *csv_rows_cell(const struct csv_rows *rows, size_t column)
{
    return column < rows->cells.count ? rows->text.data + rows->cells.items[column].start : "";
}
