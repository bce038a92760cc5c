#include "backend/msprof_task/read/columns.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Microseconds since 1970 stay below this until 2255, and twice as many nanoseconds would overflow. */
static const int64_t LATEST_US = 9000000000000000;

static const char *const column_names[TASK_COLUMN_COUNT][2] = {
    [TASK_NAME] = {"Op Name", "Name"},
    [TASK_OPERATOR] = {"OP Type", "Type"},
    [TASK_CORE] = {"Task Type", "Accelerator Core"},
    [TASK_SHAPES] = {"Input Shapes"},
    [TASK_DATA_TYPES] = {"Input Data Types"},
    [TASK_BLOCKS] = {"Block Dim", "Block Num"},
    [TASK_START] = {"Task Start Time(us)", "Start Time(us)"},
    [TASK_DURATION] = {"Task Duration(us)", "Duration(us)"},
    [TASK_WAIT] = {"Task Wait Time(us)", "Wait Time(us)"},
    [TASK_DEVICE] = {"Device_id"},
    [TASK_STREAM] = {"Stream ID"},
};

bool task_table_open(const char *path, struct task_table *out, struct error *err)
{
    static const char *const known[] = {"Task Duration(us)", "Duration(us)", NULL};
    if (!csv_open(path, known, &out->csv, err))
        return false;
    for (size_t i = 0; i < TASK_COLUMN_COUNT; i++) {
        out->columns[i] = csv_find_column(out->csv, column_names[i][0]);
        if (out->columns[i] == CSV_NO_COLUMN && column_names[i][1])
            out->columns[i] = csv_find_column(out->csv, column_names[i][1]);
    }
    for (size_t i = 0; i < csv_column_count(out->csv); i++) {
        AUTO_FREE char *key = csv_column_key(out->csv, i);
        out->has_two_core_kinds |= text_starts_with(key, "aiv") || text_starts_with(key, "mixblock");
    }
    return out->columns[TASK_NAME] != CSV_NO_COLUMN ||
           fail(err, ERROR_INPUT, "%s has no column 'Op Name' or 'Name'; use the file as the profiler wrote it", path);
}

void task_table_close(struct task_table *table)
{
    csv_auto_close(&table->csv);
}

const char *task_table_text(const struct task_table *table, enum task_column column)
{
    const char *cell = csv_cell(table->csv, table->columns[column]);
    return *cell == 'N' && strcmp(cell, "N/A") == 0 ? "" : cell;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

int64_t time_parse_ns(const char *microseconds)
{
    const char *at = microseconds;
    int64_t whole = 0;
    for (; is_digit(*at) && whole < LATEST_US; at++)
        whole = whole * 10 + (*at - '0');
    if (at == microseconds || whole >= LATEST_US)
        return TIME_UNKNOWN;
    int64_t time_ns = whole * 1000;
    if (*at == '.')
        for (int64_t worth = 100; is_digit(*++at); worth /= 10)
            time_ns += worth * (*at - '0');
    return *at ? TIME_UNKNOWN : time_ns;
}

int64_t task_table_time_ns(struct csv *csv, size_t column)
{
    const char *cell = csv_cell(csv, column);
    int64_t time_ns = time_parse_ns(cell);
    if (time_ns != TIME_UNKNOWN || strpbrk(cell, "eE"))
        return time_ns;
    double time_us = csv_number(csv, column);
    return time_us >= 0 && time_us < (double)LATEST_US ? llround(time_us * 1e3) : TIME_UNKNOWN;
}

/* The OpBasicInfo.csv of `msprof op` has a name and a duration too, but neither of these. */
bool task_table_has_header(const char *path)
{
    AUTO_TASK_TABLE table = {0};
    struct error ignored;
    return task_table_open(path, &table, &ignored) &&
           (table.columns[TASK_CORE] != CSV_NO_COLUMN ||
            (table.columns[TASK_START] != CSV_NO_COLUMN && table.columns[TASK_WAIT] != CSV_NO_COLUMN));
}

char *task_table_fingerprint(const char *path)
{
    AUTO_TASK_TABLE table = {0};
    struct error ignored;
    if (!task_table_open(path, &table, &ignored) || !csv_next_row(table.csv))
        return NULL;
    int64_t start_ns = task_table_time_ns(table.csv, table.columns[TASK_START]);
    if (start_ns == TIME_UNKNOWN)
        return NULL;
    return xasprintf("%" PRId64 " %.3f %s", start_ns, csv_number(table.csv, table.columns[TASK_DURATION]),
                     task_table_text(&table, TASK_NAME));
}
