#include "backend/rocprofv3/read/perfetto_state.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { CLOCK_BOOT_TIME = 6, UNIT_BYTES = 3, PROCESS_LIMIT = 256, REORDER_LIMIT = 1024 };

struct trace_name *pftrace_name_of(struct trace_state *state, const void *bytes, size_t length)
{
    struct trace_name *name = trace_reader_name(state->reader, bytes, length);
    if (trace_reader_is_full(state->reader))
        state->excess = TRACE_NAME_LIMIT_WORDS;
    return name;
}

static size_t index_of(struct trace_state *state, struct number_index *index, uint64_t number)
{
    if (!index->known.keys.count || index->last != number) {
        index->last = number;
        index->last_index = intern_add(&index->known, &number, sizeof(number));
        if (index->last_index >= TRACE_TRACK_LIMIT)
            state->excess = "100,000 tracks or writers";
    }
    return index->last_index;
}

struct trace_sequence *pftrace_sequence(struct trace_state *state, uint64_t id)
{
    size_t index = index_of(state, &state->sequence_ids, id);
    return index < state->sequences.count ? &state->sequences.items[index] : VECTOR_PUSH(&state->sequences);
}

struct trace_track *pftrace_track(struct trace_state *state, uint64_t uuid)
{
    size_t index = index_of(state, &state->track_ids, uuid);
    if (index == state->tracks.count)
        *VECTOR_PUSH(&state->tracks) = (struct trace_track){.pid = -1, .tid = -1, .multiplier = 1};
    return &state->tracks.items[index];
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = ((const struct interned_name *)left)->id;
    uint64_t b = ((const struct interned_name *)right)->id;
    return (a > b) - (a < b);
}

struct trace_name *sequence_find_name(const struct trace_sequence *sequence, enum name_table table, uint64_t id)
{
    const struct interned_name *names = sequence->tables[table].items;
    size_t count = sequence->tables[table].count;
    /* Writers count from 1. */
    if (id - 1 < count && names[id - 1].id == id)
        return names[id - 1].name;
    const struct interned_name wanted = {id, NULL};
    const struct interned_name *found = count ? bsearch(&wanted, names, count, sizeof(*names), compare_ids) : NULL;
    return found ? found->name : NULL;
}

void sequence_clear(struct trace_state *state, struct trace_sequence *sequence)
{
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        state->interned_count -= sequence->tables[table].count;
        free(sequence->tables[table].items);
    }
    *sequence = (struct trace_sequence){0};
}

static void define_name(struct trace_state *state, struct trace_sequence *sequence, enum name_table table,
                        struct interned_name entry)
{
    __typeof__(sequence->tables[0]) *names = &sequence->tables[table];
    size_t place = names->count;
    while (place && names->items[place - 1].id > entry.id && names->count - place <= REORDER_LIMIT)
        place--;
    if (place && names->items[place - 1].id == entry.id) {
        names->items[place - 1] = entry;
    } else if (names->count - place > REORDER_LIMIT) {
        state->excess = "1,024 names defined out of order";
    } else if (++state->interned_count > 4UL * TRACE_NAME_LIMIT) {
        state->excess = "4,000,000 name definitions";
    } else {
        (void)VECTOR_PUSH(names);
        memmove(&names->items[place + 1], &names->items[place], (names->count - 1 - place) * sizeof(entry));
        names->items[place] = entry;
    }
}

void pftrace_read_interned_data(struct trace_state *state, struct trace_sequence *sequence,
                                const struct protobuf_field *data)
{
    static const uint32_t table_fields[TABLE_COUNT] = {1, 2, 3, 29};
    PROTOBUF_EACH (definition, data, &state->malformed) {
        enum name_table table = 0;
        while (table < TABLE_COUNT && table_fields[table] != definition.number)
            table++;
        if (table == TABLE_COUNT || state->excess)
            continue;
        struct interned_name entry = {0};
        PROTOBUF_EACH (field, &definition, &state->malformed) {
            if (field.number == 1)
                entry.id = field.value;
            else if (field.number == 2)
                entry.name = pftrace_name_of(state, field.bytes, field.length);
        }
        if (entry.name)
            define_name(state, sequence, table, entry);
    }
}

void pftrace_read_defaults(struct trace_state *state, struct trace_sequence *sequence,
                           const struct protobuf_field *defaults)
{
    PROTOBUF_EACH (field, defaults, &state->malformed) {
        if (field.number == 58)
            sequence->default_clock = field.value;
        if (field.number != 11)
            continue;
        PROTOBUF_EACH (event_default, &field, &state->malformed)
            if (event_default.number == 11)
                sequence->default_track = event_default.value;
    }
}

void pftrace_read_clock_snapshot(struct trace_state *state, struct trace_sequence *sequence,
                                 const struct protobuf_field *snapshot)
{
    enum { ID = 1, TIME, IS_INCREMENTAL, UNIT_NS, FIELD_END };
    uint64_t boot_time_ns = 0;
    bool declares_deltas = false;
    PROTOBUF_EACH (clock, snapshot, &state->malformed) {
        if (clock.number != 1)
            continue;
        uint64_t values[FIELD_END] = {[UNIT_NS] = 1};
        PROTOBUF_EACH (field, &clock, &state->malformed)
            if (field.number < FIELD_END)
                values[field.number] = field.value;
        if (values[ID] == CLOCK_BOOT_TIME)
            boot_time_ns = values[TIME];
        if (values[IS_INCREMENTAL]) {
            declares_deltas = true;
            sequence->delta_clock = values[ID];
            sequence->delta_unit_ns = values[UNIT_NS];
            sequence->delta_now_ns = values[TIME] * values[UNIT_NS];
        }
    }
    if (declares_deltas && boot_time_ns)
        sequence->delta_now_ns = boot_time_ns;
}

static void read_process(struct trace_state *state, struct trace_track *track, const struct protobuf_field *process)
{
    const char *name = NULL;
    PROTOBUF_EACH (field, process, &state->malformed) {
        if (field.number == 1)
            state->pid = track->pid = (long)(field.value & INT32_MAX);
        else if (field.number == 6)
            name = pftrace_name_of(state, field.bytes, field.length)->text;
    }
    if (name && state->reader->processes.count < PROCESS_LIMIT) {
        AUTO_FREE char *identity = xasprintf("%.200s (pid %ld)", name, track->pid);
        strvec_push_unique(&state->reader->processes, identity);
    }
}

static void read_thread(struct trace_state *state, struct trace_track *track, const struct protobuf_field *thread)
{
    PROTOBUF_EACH (field, thread, &state->malformed) {
        if (field.number == 1)
            track->pid = (long)(field.value & INT32_MAX);
        else if (field.number == 2)
            track->tid = (long)(field.value & INT32_MAX);
    }
}

static void read_counter(struct trace_state *state, struct trace_track *track, const struct protobuf_field *counter)
{
    PROTOBUF_EACH (field, counter, &state->malformed) {
        if (field.number == 3)
            track->in_bytes = field.value == UNIT_BYTES;
        else if (field.number == 4 && field.value)
            track->multiplier = (double)field.value;
    }
}

/* A repeated descriptor may lack the details of the first, so it only adds. */
void pftrace_read_track_descriptor(struct trace_state *state, const struct protobuf_field *descriptor)
{
    uint64_t uuid = 0;
    PROTOBUF_EACH (field, descriptor, &state->malformed)
        if (field.number == 1)
            uuid = field.value;
    struct trace_track *track = pftrace_track(state, uuid);
    PROTOBUF_EACH (field, descriptor, &state->malformed) {
        if (field.number == 2 || field.number == 10)
            track->name = pftrace_name_of(state, field.bytes, field.length)->text;
        else if (field.number == 3)
            read_process(state, track, &field);
        else if (field.number == 4)
            read_thread(state, track, &field);
        else if (field.number == 8)
            read_counter(state, track, &field);
    }
}

void pftrace_state_release(struct trace_state *state)
{
    VECTOR_EACH (sequence, &state->sequences)
        sequence_clear(state, sequence);
    VECTOR_EACH (track, &state->tracks)
        free(track->open.items);
    free(state->sequences.items);
    free(state->tracks.items);
    intern_release(&state->sequence_ids.known);
    intern_release(&state->track_ids.known);
}
