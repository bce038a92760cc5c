/* What earlier packets of a trace have defined: names, tracks and clocks. Private to the trace reader. */
#pragma once

#include "backend/rocprofv3/read/slice.h"
#include "format/protobuf.h"

enum name_table { TABLE_CATEGORIES, TABLE_EVENTS, TABLE_ANNOTATIONS, TABLE_STRINGS, TABLE_COUNT };

struct interned_name {
    uint64_t id;
    struct trace_name *name;
};

/* One writer's packets. */
struct trace_sequence {
    VECTOR(struct interned_name) tables[TABLE_COUNT]; /* by rising id */
    uint64_t default_clock;
    uint64_t default_track;
    uint64_t delta_clock; /* the clock that counts in deltas; 0 if none was declared */
    uint64_t delta_unit_ns;
    uint64_t delta_now_ns;
};

struct trace_track {
    const char *name;
    long pid;
    long tid;
    bool in_bytes;
    double multiplier;
    VECTOR(struct slice) open;
};

/* Numbers that are looked up many times in a row. */
struct number_index {
    struct intern known;
    uint64_t last;
    size_t last_index;
};

struct trace_state {
    struct trace_reader *reader;
    bool malformed;
    const char *excess; /* what there is too much of; NULL while all is within the limits */
    long pid;           /* of the process described last */
    size_t interned_count;
    struct number_index sequence_ids;
    struct number_index track_ids;
    VECTOR(struct trace_sequence) sequences;
    VECTOR(struct trace_track) tracks;
};

/* These two find or add. The pointer is valid until the next call. */
struct trace_sequence *pftrace_sequence(struct trace_state *state, uint64_t id);
struct trace_track *pftrace_track(struct trace_state *state, uint64_t uuid);
struct trace_name *pftrace_name_of(struct trace_state *state, const void *bytes, size_t length);
/* NULL if it was never defined. */
struct trace_name *sequence_find_name(const struct trace_sequence *sequence, enum name_table table, uint64_t id);
void sequence_clear(struct trace_state *state, struct trace_sequence *sequence);

/* Each takes the packet's field of that name. */
void pftrace_read_interned_data(struct trace_state *state, struct trace_sequence *sequence,
                                const struct protobuf_field *data);
void pftrace_read_defaults(struct trace_state *state, struct trace_sequence *sequence,
                           const struct protobuf_field *defaults);
void pftrace_read_clock_snapshot(struct trace_state *state, struct trace_sequence *sequence,
                                 const struct protobuf_field *snapshot);
void pftrace_read_track_descriptor(struct trace_state *state, const struct protobuf_field *descriptor);

void pftrace_state_release(struct trace_state *state);
