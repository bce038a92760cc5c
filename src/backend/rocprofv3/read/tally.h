/* The accelerator summary. Its memory grows with the number of distinct names, never with the length of the run. */
#pragma once

#include "backend/kit/launch_filter.h"
#include "backend/rocprofv3/read/busy.h"
#include "backend/rocprofv3/read/slice.h"

enum {
    TALLY_KERNEL_LIMIT = 50000,
    TALLY_DEVICE_LIMIT = 64,
    TALLY_LISTED_PER_KERNEL = 1000, /* launches that are listed one by one */
    TALLY_LISTED_IN_ALL = 10000,
};

struct listed_launch {
    uint64_t start_ns;
    uint64_t duration_ns;
    long device;
    int64_t threads; /* these two are -1 if the trace does not say */
    int64_t threads_per_block;
    counter_list counters;
};

struct tallied_kernel {
    const char *name;
    bool is_chosen;
    long launched_count; /* whether or not they count */
    long seen_count;     /* warm-up included */
    struct slice_timing timing;
    int64_t values[KEY_COUNT]; /* of the first launch that counts */
    bool grid_varies;
    VECTOR(double) durations_ns; /* all of them, or a uniform sample of a very long run's */
    VECTOR(struct listed_launch) launches;
};

/* A direction of copying, a function of an API, or a marked range. */
struct tallied_activity {
    enum slice_kind kind;
    const char *category;
    const char *name;
    struct slice_timing timing;
    double bytes; /* NAN unless it is a copy and the trace says */
};

struct tallied_device {
    long agent;
    struct busy_intervals busy;
};

struct trace_tally {
    const struct launch_filter *filter;
    void (*observe_slice)(const struct slice *slice, const char *name, void *context); /* optional; sees every slice */
    void *context;

    struct trace_reader reader;
    VECTOR(struct tallied_kernel *) kernels; /* chosen or not */
    VECTOR(struct tallied_activity *) activities;
    VECTOR(struct tallied_device) devices;
    struct slice_timing all_kernels;
    uint64_t chosen_count;
    uint64_t slice_count;
    struct strvec cautions;
    bool has_only_totals; /* of some kernels, whose one duration is then their mean */

    struct intern kernel_names;
    size_t listed_count;
    size_t sample_count;
    uint64_t random;
    struct arena arena;
};

#define AUTO_TALLY AUTO(tally_release) struct trace_tally

/* `location` is a file, or a folder with those of each process. `reader.visit_counter` may be set before; it is given
 * the tally as its context. One unreadable trace among readable ones is a problem, not an error. */
bool tally_read(struct trace_tally *tally, const char *location, struct error *err);
void tally_release(struct trace_tally *tally);

/* "host_to_device" for the name of a copy; "other" for an unknown one. */
const char *copy_direction(const char *name);
/* The GPU that a kernel or copy occupied; -1 if unknown. */
long slice_device(const struct slice *slice);
