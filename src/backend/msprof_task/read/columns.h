/* The table of launches, which is op_summary or kernel_details: the same columns under two sets of names. */
#pragma once

#include "format/csv.h"

enum task_column {
    TASK_NAME,
    TASK_OPERATOR,
    TASK_CORE,
    TASK_SHAPES,
    TASK_DATA_TYPES,
    TASK_BLOCKS,
    TASK_START,
    TASK_DURATION,
    TASK_WAIT,
    TASK_DEVICE,
    TASK_STREAM,
    TASK_COLUMN_COUNT
};

/* A zeroed one may be closed. */
struct task_table {
    struct csv *csv;
    size_t columns[TASK_COLUMN_COUNT];
    bool has_two_core_kinds; /* AI_CORE then means the cube cores */
};

#define AUTO_TASK_TABLE AUTO(task_table_close) struct task_table
#define TIME_UNKNOWN INT64_MIN

bool task_table_open(const char *path, struct task_table *out, struct error *err);
void task_table_close(struct task_table *table);
/* "" when the column is absent or says N/A. */
const char *task_table_text(const struct task_table *table, enum task_column column);
/* Nanoseconds from the microseconds in a cell. TIME_UNKNOWN if it is absent, or was rounded by a spreadsheet. */
int64_t task_table_time_ns(struct csv *csv, size_t column);
/* The same for plain digits with at most one point, which are too many for a double. */
int64_t time_parse_ns(const char *microseconds);

bool task_table_has_header(const char *path);
/* A text that two tables share only if they start with the same launch; NULL if that is unknown. The caller frees it.
 */
char *task_table_fingerprint(const char *path);
