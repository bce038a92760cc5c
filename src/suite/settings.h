/* The MSOPPROF_* variables that steer a run with no reconfigure. An empty one counts as unset. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

struct suite_settings {
    bool fresh;
    struct strvec case_globs;
    struct strvec features;
    const char *preset;
    bool goes_on; /* see run_request. No variable sets this or the next */
    long repeat;  /* above 0, it replaces each case's own */
    struct strvec devices;
    long shard_number; /* from 1 */
    long shard_count;
    struct strvec launcher;
    long job_count; /* cases at a time */
};

/* Release *out even after a failure. */
bool suite_settings_read(struct suite_settings *out, struct error *err);
/* Appends those of `names` that MSOPPROF_CASES and MSOPPROF_SHARD choose, in their order. */
bool suite_settings_choose(const struct suite_settings *settings, const struct strvec *names, struct strvec *out,
                           struct error *err);
void suite_settings_release(struct suite_settings *settings);
