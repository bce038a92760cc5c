/* One table of rocprofv3's, from a CSV file or from a view of its database. The two hold the same facts under other
 * names, so a column is asked for by all its names: "Start_Timestamp|start". */
#pragma once

#include "format/csv.h"
#include "format/database.h"

#define ROWS_NO_COLUMN SIZE_MAX

/* A zeroed one has no row. */
struct rows {
    struct csv *csv;
    struct database_query *query;
    struct error rejection; /* of a database's row */
    const char *path;       /* borrowed */
};

#define AUTO_ROWS AUTO(rows_release) struct rows

/* The header is the first row with `known_column`. */
bool rows_open_csv(struct rows *rows, const char *path, const char *known_column, struct error *err);
bool rows_open_view(struct rows *rows, const char *path, const char *sql, struct error *err);
void rows_release(struct rows *rows);

size_t rows_find(const struct rows *rows, const char *names);
/* The same, with an error if there is none. */
bool rows_need(const struct rows *rows, const char *names, size_t *column, struct error *err);
bool rows_next(struct rows *rows);
const char *rows_text(const struct rows *rows, size_t column);
/* NAN if absent. */
double rows_number(struct rows *rows, size_t column);
/* A whole number from 0 up, also from "Agent 4" and "1.032"; else -1. */
int64_t rows_count(struct rows *rows, size_t column);
/* Ends the reading with an error at this row. */
void rows_reject(struct rows *rows, const char *reason);
bool rows_finish(const struct rows *rows, struct error *err);
