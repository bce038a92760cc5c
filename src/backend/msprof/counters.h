/* The board's CSV files, and dump/op_basic_info.txt. */
#pragma once

#include "backend/msprof/content.h"
#include "format/csv.h"

void counters_read(struct content *content, const struct files *files);

/* `csv_next_row`, which also stops, with an error, at a row that the end of the file has cut. */
bool counters_next_row(struct csv *csv);
/* If tables are wanted, adds the current row to the table of this title, after `core` unless that is NULL. */
void counters_keep_row(struct content *content, const char *title, const char *core, const struct csv *csv);
