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
    KEY_COUNT
};

/* One distinct text of the traces. It lives as long as the reader. */
struct trace_name {
    const char *text;
    enum slice_kind kind;         /* what it means as a category */
    enum slice_key key;           /* and as an annotation; KEY_COUNT if nothing */
    void *rows[SLICE_MARKER + 1]; /* for the visitor, by the kind of slice */
};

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
};

struct counter_point {
    const char *track;
    bool in_bytes;
    uint64_t time_ns;
    double value;
};

enum { TRACE_NAME_LIMIT = 1000000, TRACE_NAME_LIMIT_BYTES = 256 << 20, TRACE_TRACK_LIMIT = 100000 };

struct trace_reader {
    /* Slices come in file order, which is not time order. A visitor that fails ends the reading. */
    bool (*visit_slice)(const struct slice *slice, void *context, struct error *err);
    void (*visit_counter)(const struct counter_point *point, void *context); /* optional */
    void *context;

    struct strvec problems;  /* what was cut, lost or not understood, one sentence each */
    struct strvec processes; /* "name (pid 7)" */

    struct intern texts;
    VECTOR(struct trace_name *) names;
    size_t name_bytes;
    struct arena arena;
};
