/* The slices and counter points that a trace is streamed as. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/strvec.h"

enum slice_kind { SLICE_OTHER, SLICE_KERNEL, SLICE_COPY, SLICE_CALL, SLICE_MARKER };

/* The annotations that are read, whichever way the writer's generation spells them. */
enum slice_key {
    KEY_AGENT,
    KEY_QUEUE,
    KEY_STREAM,
    KEY_GRID_SIZE,
    KEY_WORKGROUP_SIZE,
    KEY_SCRATCH_BYTES,
    KEY_LDS_BYTES,
    KEY_VECTOR_REGISTERS,
    KEY_ACCUMULATOR_REGISTERS,
    KEY_SCALAR_REGISTERS,
    KEY_COPY_BYTES,
    KEY_SOURCE_AGENT,
    KEY_DESTINATION_AGENT,
    KEY_GRID_X, /* only tables have these six */
    KEY_GRID_Y,
    KEY_GRID_Z,
    KEY_WORKGROUP_X,
    KEY_WORKGROUP_Y,
    KEY_WORKGROUP_Z,
    KEY_COUNT
};

/* One distinct text of the traces. It lives as long as the reader. */
struct trace_name {
    const char *text;
    enum slice_kind kind;         /* what it means as a category */
    enum slice_key key;           /* and as an annotation; KEY_COUNT if nothing */
    void *rows[SLICE_MARKER + 1]; /* for the visitor, by the kind of slice */
};

struct counter_value {
    const char *name;
    double value;
};

typedef VECTOR(struct counter_value) counter_list;

struct slice {
    enum slice_kind kind;
    struct trace_name *name;
    const char *category;
    const char *track; /* its name; NULL if it has none */
    long pid;          /* -1 if the trace does not say; likewise `tid` and `values` */
    long tid;
    uint64_t start_ns;
    uint64_t duration_ns;
    int64_t values[KEY_COUNT];
    const counter_list *counters; /* of a launch, or NULL. The items live as long as the reader */
};

struct slice_timing {
    uint64_t count;
    double total_ns;
    double minimum_ns;
    double maximum_ns;
};

struct counter_point {
    const char *track;
    bool in_bytes;
    uint64_t time_ns;
    double value;
};

enum { TRACE_NAME_LIMIT = 1000000, TRACE_TRACK_LIMIT = 100000 };
#define TRACE_NAME_LIMIT_WORDS "1,000,000 distinct names or 256 MiB of them"

struct trace_reader {
    /* Slices come in file order, which is not time order. A visitor that fails ends the reading. */
    bool (*visit_slice)(const struct slice *slice, void *context, struct error *err);
    /* For a file that has only the sum of each kernel's launches. */
    bool (*visit_total)(struct trace_name *kernel, const struct slice_timing *timing, void *context, struct error *err);
    void (*visit_counter)(const struct counter_point *point, void *context); /* optional */
    void *context;

    struct strvec problems;  /* what was cut, lost or not understood, one sentence each */
    struct strvec processes; /* "name (pid 7)" */
    bool may_be_trimmed;     /* a kernel ends just where the next starts, as when their overlap was cut off */

    struct intern texts;
    VECTOR(struct trace_name *) names;
    size_t name_bytes;
    struct arena arena;
};

/* Finds or adds. */
struct trace_name *trace_reader_name(struct trace_reader *reader, const void *bytes, size_t length);
/* Whether it holds more than TRACE_NAME_LIMIT_WORDS. */
bool trace_reader_is_full(const struct trace_reader *reader);
void trace_reader_release(struct trace_reader *reader);
