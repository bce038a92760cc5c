#include "backend/rocprofv3/read/counters.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DISPATCH_LIMIT = 1000000, COUNTER_LIMIT = 256 };

static const struct {
    const char *counter;
    const char *metric;
    double scale;
} known_rows[] = {
    {"FETCH_SIZE", "dram_read_bytes", 1024},  {"WRITE_SIZE", "dram_write_bytes", 1024},
    {"FetchSize", "dram_read_bytes", 1024},   {"WriteSize", "dram_write_bytes", 1024},
    {"L2CacheHit", "l2_hit_pct", 1},          {"VALUBusy", "pipe_vector_pct", 1},
    {"SALUBusy", "pipe_scalar_pct", 1},       {"MemUnitBusy", "pipe_memory_pct", 1},
    {"MemUnitStalled", "wait_memory_pct", 1}, {"OccupancyPercent", "occupancy_pct", 1},
};

const char *counter_table_key_column(const struct rows *rows)
{
    return rows_find(rows, "Dispatch_Id") != ROWS_NO_COLUMN ? "Dispatch_Id" : "Correlation_Id";
}

static struct counter_value *find_value(const counter_list *counters, const char *name)
{
    VECTOR_EACH (counter, counters)
        if (text_equal(counter->name, name))
            return counter;
    return NULL;
}

static void add_row(struct counter_table *table, struct trace_reader *reader, int64_t key, const char *name,
                    double value)
{
    size_t index = intern_add(&table->keys, &key, sizeof(key));
    if (index == table->dispatches.count)
        VECTOR_PUSH(&table->dispatches);
    counter_list *values = &table->dispatches.items[index].values;
    if (!isnan(value) && !find_value(values, name) && values->count < COUNTER_LIMIT)
        *ARENA_PUSH(&reader->arena, values) =
            (struct counter_value){trace_reader_name(reader, name, strlen(name))->text, value};
}

bool counter_table_read(struct counter_table *table, struct trace_reader *reader, struct rows *rows,
                        const char *key_column, struct error *err)
{
    size_t key_at = 0;
    size_t name_at = 0;
    size_t value_at = 0;
    if (!rows_need(rows, key_column, &key_at, err) || !rows_need(rows, "Counter_Name", &name_at, err) ||
        !rows_need(rows, "Counter_Value|value", &value_at, err))
        return false;
    while (rows_next(rows)) {
        int64_t key = rows_count(rows, key_at);
        if (key < 0)
            rows_reject(rows, "a counter belongs to no launch; use the file as rocprofv3 wrote it");
        else if (table->dispatches.count == DISPATCH_LIMIT || trace_reader_is_full(reader))
            rows_reject(rows, "it has the counters of 1,000,000 launches, which is the limit; record a shorter run");
        else
            add_row(table, reader, key, rows_text(rows, name_at), rows_number(rows, value_at));
    }
    return rows_finish(rows, err);
}

struct dispatch_counters *counter_table_find(const struct counter_table *table, int64_t key)
{
    size_t index = intern_find(&table->keys, &key, sizeof(key));
    return index == INTERN_ABSENT ? NULL : &table->dispatches.items[index];
}

void counter_table_release(struct counter_table *table)
{
    intern_release(&table->keys);
    free(table->dispatches.items);
}

static const char *name_metric(struct arena *arena, const char *counter)
{
    AUTO_FREE char *name = xasprintf("counter_%.64s", counter);
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? (char)tolower((unsigned char)*letter) : '_';
    return arena_copy(arena, name);
}

void counter_list_record(struct profile *profile, const counter_list *counters, measure_list *into)
{
    const struct counter_value *hits = find_value(counters, "TCC_HIT_sum");
    const struct counter_value *misses = find_value(counters, "TCC_MISS_sum");
    if (hits && misses)
        measure_record(profile, into, "l2_hit_pct", 100 * hits->value / (hits->value + misses->value));
    VECTOR_EACH (counter, counters) {
        size_t row = 0;
        while (row < ARRAY_SIZE(known_rows) && !text_equal(known_rows[row].counter, counter->name))
            row++;
        if (row < ARRAY_SIZE(known_rows))
            measure_record(profile, into, known_rows[row].metric, counter->value * known_rows[row].scale);
        else if (*counter->name)
            measure_record(profile, into, name_metric(&profile->arena, counter->name), counter->value);
    }
}
