/* Reads an SQLite file, which is never changed and gets no companion files. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct database_query;

#define AUTO_QUERY AUTO(database_query_close) struct database_query *
#define DATABASE_NO_COLUMN SIZE_MAX

/* By its first bytes. */
bool database_recognise(const char *path);
/* Opening a query loads SQLite too; this tells a missing library from a bad file. */
bool database_load(struct error *err);
/* Fails for a damaged file, and for a table or column that it lacks. */
bool database_query_open(const char *path, const char *sql, struct database_query **out, struct error *err);
void database_query_close(struct database_query **query);

/* In any letter case. DATABASE_NO_COLUMN if absent. */
size_t database_find_column(const struct database_query *query, const char *name);
/* False at the end or on an error: `database_finish` tells which. */
bool database_next_row(struct database_query *query);
/* "" for NULL, and for DATABASE_NO_COLUMN. Valid until the next row. */
const char *database_cell(const struct database_query *query, size_t column);
bool database_finish(const struct database_query *query, struct error *err);
