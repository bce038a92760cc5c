/* From a pass's files to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/perf/read/tally.h"
#include "backend/perf/read/timings.h"

/* An object: "program" and "kernel_name" as they were asked for, the machine's "conditions", and "unsampled", which
 * says why there are no samples although some were wanted. */
#define SUBJECT_FILE "subject.json"

#define TIMED_BLOCKS (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))
#define SAMPLED_BLOCKS (BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_SOURCE))

/* Why a feature is missing. */
#define GAP_NO_DEVICE "the perf back end times and samples a host program, and measures no device"
#define GAP_NO_LINES "the code that ran has no line tables; build it with -g"
#define GAP_NO_COUNTERS                                                                                                \
    "this machine offers no hardware counters, as in most virtual machines; the callgrind back end simulates caches"

extern const char *const perf_absent_features[];

/* A pass's files. */
struct timed_pass {
    struct arena arena;
    const char *program;
    const char *kernel_name; /* NULL if none was named */
    const char *unsampled;
    json_t *conditions;
    struct timings timed;
    bool has_samples;
    struct timings sampled;
    struct sample_tally tally;
};

#define AUTO_TIMED_PASS AUTO(timed_pass_release) struct timed_pass

/* files.c */
bool timed_pass_read(const char *folder, struct timed_pass *out, struct error *err);
/* False for a pass that gives only lines: its one plain run serves only to choose the period of sampling. */
bool timed_pass_has_time(const struct timed_pass *pass);
/* What one sample stands for in the CPU time of a run that is not sampled. */
double timed_pass_sample_us(const struct timed_pass *pass);
/* How the first run that failed ended, or NULL. The caller frees it. */
char *timed_pass_describe_failure(const struct timed_pass *pass);
void timed_pass_release(struct timed_pass *pass);
void perf_recognise(const char *path, struct strvec *results);

/* profile.c. `pass` holds the files at `native->path`. */
bool perf_read_pass(const struct timed_pass *pass, const struct native *native, struct profile *profile,
                    struct error *err);
bool perf_read(const struct native *native, struct profile *profile, struct error *err);

/* detail.c. `path` is the pass's folder, and `number` whether its lines are to be read. */
bool perf_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
