/* The length of the union of any number of intervals that come in any order, in bounded memory. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

enum { BUSY_INTERVAL_LIMIT = 1 << 16 };

struct busy_interval {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t busy_ns; /* less than its length once neighbours have been folded into it */
};

/* A zeroed one is empty. */
struct busy_intervals {
    VECTOR(struct busy_interval) intervals;
    bool is_unordered;
    bool is_upper_bound;
};

struct busy_total {
    uint64_t busy_ns;
    uint64_t span_ns; /* from the first start to the last end */
    uint64_t start_ns;
    bool is_upper_bound; /* an interval fell among folded ones, and may have overlapped them */
};

void busy_add(struct busy_intervals *time, uint64_t start_ns, uint64_t end_ns);
struct busy_total busy_sum(struct busy_intervals *time);
void busy_release(struct busy_intervals *time);
