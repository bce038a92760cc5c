/* A streaming CSV reader that also takes files as spreadsheets and Windows leave them: any encoding that
 * a byte-order mark names, CRLF or CR, semicolons or tabs, decimal commas, quotes, padding, empty rows, title rows. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { CSV_TITLE_ROW_LIMIT = 100 };

#define CSV_GLOB "*.[cC][sS][vV]"

struct csv;

#define AUTO_CSV AUTO(csv_auto_close) struct csv *
#define CSV_NO_COLUMN SIZE_MAX

/* The header is the first row with one of `known_columns`, a list ending with NULL; with no list, the first row of
 * several cells. Empty cells at the header's end are not columns. */
bool csv_open(const char *path, const char *const *known_columns, struct csv **out, struct error *err);
void csv_auto_close(struct csv **csv);

size_t csv_column_count(const struct csv *csv);
const char *csv_column_name(const struct csv *csv, size_t column);
/* Compares letters, digits and `%` only, in any case. CSV_NO_COLUMN if absent. */
size_t csv_find_column(const struct csv *csv, const char *name);
/* Those parts of its name, in lower case, for matching by pattern. The caller frees it. */
char *csv_column_key(const struct csv *csv, size_t column);

/* Moves to the next row that is neither empty nor the header again. False at the end or on an error: `csv_finish` tells
 * which. */
bool csv_next_row(struct csv *csv);
/* How many cells the row has, empty ones at its end included. */
size_t csv_cell_count(const struct csv *csv);
/* Trimmed and unquoted; "" for a cell the row lacks, or CSV_NO_COLUMN. Valid until the next row. */
const char *csv_cell(const struct csv *csv, size_t column);
size_t csv_cell_length(const struct csv *csv, size_t column);
/* NAN for an empty cell or a mark for no value (NA, N/A, -). Anything else that is not clearly one number is NAN too,
 * and an error for `csv_finish`; so is any cell of a row that is wider than the header. */
double csv_number(struct csv *csv, size_t column);
/* Whether the row ended at the end of the file with no line break: with too few cells, the sign of a cut file. */
bool csv_row_is_unterminated(const struct csv *csv);
/* Records an error at the current row, and ends the reading. */
void csv_reject_row(struct csv *csv, const char *format, ...) PRINTF_LIKE(2);
/* Fails with the first error, naming the file, line and byte offset. */
bool csv_finish(const struct csv *csv, struct error *err);
