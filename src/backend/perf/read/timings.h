/* The stopwatch's record of a program's runs, its file, and how well it pins a median down. */
#pragma once

#include "base/error.h"

#define TIMES_FILE "times.json"
#define SAMPLED_TIMES_FILE "sampled_times.json"

enum { COUNTER_COUNT = 5 };
extern const char *const counter_metrics[COUNTER_COUNT];

/* A median is steady once its error is no more than this. */
#define STEADY_ERROR_PCT 1.0

struct timing {
    double wall_us;
    double cpu_us;    /* of the process and the children that it waited for, in user code and in the system */
    double queued_us; /* its first thread was ready, but no processor was free; NAN if unknown */
    double peak_bytes;
    double asleep_us; /* the rest of the wall time; 0 where queueing could explain it, and NAN if that is unknown */
};

enum timing_field { TIMING_WALL, TIMING_CPU, TIMING_QUEUED, TIMING_PEAK, TIMING_ASLEEP, TIMING_FIELD_COUNT };

struct timings {
    VECTOR(struct timing) runs; /* without the warm-up */
    double first_wall_us;       /* of the very first run */
    double period_us;           /* between samples; NAN for runs that were not sampled */
    int return_code;            /* of the first run that failed, as in `struct process_result`; else 0 */
    bool failed_later;          /* that was not the very first run */
    double counts[COUNTER_COUNT];
};

#define AUTO_TIMINGS AUTO(timings_release) struct timings

struct estimate {
    double value;
    double error_pct; /* the farther end of its 95% confidence interval; NAN for a single run */
};

/* No runs, and NAN for what is not known. */
struct timings timings_empty(void);
/* All NAN if a run lacks the field, or there is none. It assumes no distribution. */
struct estimate timings_median(const struct timings *timings, enum timing_field field);
double timings_sum(const struct timings *timings, enum timing_field field);
/* NAN if no run has the field. */
double timings_least(const struct timings *timings, enum timing_field field);
/* The stopping rule. `elapsed_seconds` have gone into the runs so far. */
bool timings_need_more(const struct timings *timings, double elapsed_seconds, double budget_seconds);

bool timings_write(const struct timings *timings, const char *path, struct error *err);
bool timings_read(const char *path, struct timings *out, struct error *err);
void timings_release(struct timings *timings);
