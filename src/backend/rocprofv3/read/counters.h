/* Hardware counters: a row for each launch and counter, and the metrics that they give. */
#pragma once

#include "backend/rocprofv3/read/rows.h"
#include "backend/rocprofv3/read/slice.h"
#include "profile/profile.h"

struct dispatch_counters {
    counter_list values; /* in the reader's arena */
    bool is_used;        /* for the caller */
};

/* A zeroed one is empty. */
struct counter_table {
    struct intern keys;
    VECTOR(struct dispatch_counters) dispatches;
};

#define AUTO_COUNTER_TABLE AUTO(counter_table_release) struct counter_table

/* The column that tells a launch from the others in this table. */
const char *counter_table_key_column(const struct rows *rows);
bool counter_table_read(struct counter_table *table, struct trace_reader *reader, struct rows *rows,
                        const char *key_column, struct error *err);
/* NULL for a launch with none. */
struct dispatch_counters *counter_table_find(const struct counter_table *table, int64_t key);
void counter_table_release(struct counter_table *table);

/* Under the name that other back ends use for the same thing, or else as counter_<name>. */
void counter_list_record(struct profile *profile, const counter_list *counters, measure_list *into);
