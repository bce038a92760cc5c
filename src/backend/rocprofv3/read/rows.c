#include "backend/rocprofv3/read/rows.h"

#include "base/strvec.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

bool rows_open_csv(struct rows *rows, const char *path, const char *known_column, struct error *err)
{
    rows->path = path;
    return csv_open(path, (const char *const[]){known_column, NULL}, &rows->csv, err);
}

bool rows_open_view(struct rows *rows, const char *path, const char *sql, struct error *err)
{
    rows->path = path;
    return database_query_open(path, sql, &rows->query, err);
}

void rows_release(struct rows *rows)
{
    csv_auto_close(&rows->csv);
    database_query_close(&rows->query);
}

size_t rows_find(const struct rows *rows, const char *names)
{
    AUTO_STRVEC spellings = {0};
    strvec_split(&spellings, names, "|");
    VECTOR_EACH (name, &spellings) {
        size_t column = rows->csv     ? csv_find_column(rows->csv, *name)
                        : rows->query ? database_find_column(rows->query, *name)
                                      : ROWS_NO_COLUMN;
        if (column != ROWS_NO_COLUMN)
            return column;
    }
    return ROWS_NO_COLUMN;
}

bool rows_need(const struct rows *rows, const char *names, size_t *column, struct error *err)
{
    *column = rows_find(rows, names);
    return *column != ROWS_NO_COLUMN ||
           fail(err, ERROR_INPUT, "%s has no column %.*s; use the file as rocprofv3 wrote it, with --kernel-trace on",
                rows->path, (int)strcspn(names, "|"), names);
}

bool rows_next(struct rows *rows)
{
    if (rows->query)
        return !rows->rejection.kind && database_next_row(rows->query);
    if (!rows->csv || !csv_next_row(rows->csv))
        return false;
    if (!csv_row_is_unterminated(rows->csv) || csv_cell_count(rows->csv) >= csv_column_count(rows->csv))
        return true;
    rows_reject(rows, "the file is cut short; copy or record it again");
    return false;
}

const char *rows_text(const struct rows *rows, size_t column)
{
    return rows->csv ? csv_cell(rows->csv, column) : database_cell(rows->query, column);
}

double rows_number(struct rows *rows, size_t column)
{
    double value = NAN;
    if (rows->csv)
        return csv_number(rows->csv, column);
    return text_to_double(database_cell(rows->query, column), &value) ? value : (double)NAN;
}

int64_t rows_count(struct rows *rows, size_t column)
{
    static const char agent[] = "Agent ";
    const char *cell = rows_text(rows, column);
    long whole = 0;
    if (text_to_long(text_starts_with(cell, agent) ? cell + strlen(agent) : cell, &whole))
        return whole < 0 ? -1 : whole;
    double value = rows_number(rows, column);
    /* A count has no fraction, so the point of 1.032 groups its digits. */
    if (value < 1000 && text_matches(cell, "[1-9]*.[0-9][0-9][0-9]"))
        value = round(1000 * value);
    return value >= 0 && value < 0x1p63 && value == floor(value) ? (int64_t)value : -1;
}

void rows_reject(struct rows *rows, const char *reason)
{
    if (rows->csv)
        csv_reject_row(rows->csv, "%s", reason);
    else
        error_set(&rows->rejection, ERROR_INPUT, "%s: %s", rows->path, reason);
}

bool rows_finish(const struct rows *rows, struct error *err)
{
    if (rows->rejection.kind)
        *err = rows->rejection;
    return !rows->rejection.kind &&
           (rows->csv ? csv_finish(rows->csv, err) : !rows->query || database_finish(rows->query, err));
}
