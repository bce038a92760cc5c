/* The processor's counters for one run, over all its threads and children. They need no perf program. */
#pragma once

#include "backend/perf/read/timings.h"

#include <sys/types.h>

struct counter_event {
    unsigned type; /* as in `struct perf_event_attr` */
    unsigned config;
};

/* In step with `counter_metrics`. */
extern const struct counter_event hardware_events[COUNTER_COUNT];

struct counters {
    int descriptors[COUNTER_COUNT]; /* -1 for one that the machine lacks */
};

/* They start at the process's next exec. False if there is none. */
bool counters_open(struct counters *counters, const struct counter_event events[COUNTER_COUNT], pid_t process);
/* Once the process has ended. A counter that did not count gives NAN. */
void counters_close(struct counters *counters, double values[COUNTER_COUNT]);
bool counters_exist(void);
