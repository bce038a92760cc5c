/* Callgrind's events, and the metrics made of them. */
#pragma once

#include "profile/profile.h"

enum event {
    EVENT_INSTRUCTIONS,
    EVENT_READS,
    EVENT_WRITES,
    EVENT_L1_FETCH_MISSES,
    EVENT_L1_READ_MISSES,
    EVENT_L1_WRITE_MISSES,
    EVENT_LL_FETCH_MISSES,
    EVENT_LL_READ_MISSES,
    EVENT_LL_WRITE_MISSES,
    EVENT_BRANCHES,
    EVENT_BRANCH_MISSES,
    EVENT_INDIRECT_BRANCHES,
    EVENT_INDIRECT_MISSES,
    EVENT_COUNT
};

#define EVENT_BIT(event) (1U << (event))

/* Sets of events. */
enum {
    EVENTS_ACCESSES = EVENT_BIT(EVENT_READS) | EVENT_BIT(EVENT_WRITES),
    EVENTS_L1_DATA_MISSES = EVENT_BIT(EVENT_L1_READ_MISSES) | EVENT_BIT(EVENT_L1_WRITE_MISSES),
    EVENTS_LL_DATA_MISSES = EVENT_BIT(EVENT_LL_READ_MISSES) | EVENT_BIT(EVENT_LL_WRITE_MISSES),
    EVENTS_L1_MISSES = EVENTS_L1_DATA_MISSES | EVENT_BIT(EVENT_L1_FETCH_MISSES),
    EVENTS_LL_MISSES = EVENTS_LL_DATA_MISSES | EVENT_BIT(EVENT_LL_FETCH_MISSES),
    EVENTS_BRANCHES = EVENT_BIT(EVENT_BRANCHES) | EVENT_BIT(EVENT_INDIRECT_BRANCHES),
    EVENTS_MISPREDICTIONS = EVENT_BIT(EVENT_BRANCH_MISSES) | EVENT_BIT(EVENT_INDIRECT_MISSES),
    EVENTS_ALL = EVENT_BIT(EVENT_COUNT) - 1,
};

/* The customary rough model: what each event adds to the one cycle of an instruction. */
enum { L1_MISS_CYCLES = 10, LL_MISS_CYCLES = 100, MISPREDICTION_CYCLES = 10 };

struct counts {
    uint64_t of[EVENT_COUNT];
};

/* By its name in a file's `events:` line. EVENT_COUNT if it is none of ours. */
enum event event_find(const char *name);
const char *event_metric(enum event event);

static inline void counts_add(struct counts *restrict counts, const struct counts *restrict more)
{
#pragma GCC unroll 16
    for (int event = 0; event < EVENT_COUNT; event++)
        counts->of[event] += more->of[event];
}

double counts_sum(const struct counts *counts, unsigned events);
double counts_estimate_cycles(const struct counts *counts);
/* Appends a measure for each of `events`, divided by `launches`. */
void counts_to_measures(const struct counts *counts, unsigned events, double launches, struct arena *arena,
                        measure_list *out);
/* Adds the hit rates and the cycle estimate, as far as `events` allows. */
void counts_to_rates(const struct counts *counts, unsigned events, double launches, struct profile *profile,
                     measure_list *out);
/* Globs of the metrics that depend on addresses, and so on the folder that a program was built in. */
json_t *events_inexact_metrics(void);
