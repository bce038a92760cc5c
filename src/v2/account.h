/* What one run did, in the driver's own terms. This layer turns it into the keys and files of the v2 contract. */
#pragma once

#include "backend/findings.h"
#include "base/strvec.h"
#include "profile/feature.h"
#include "store/workspace.h"

/* Per block, the metrics that could serve it; see struct backend. */
typedef const char *const *const *metric_candidates;

struct block_account {
    json_t *requested_by; /* an array of features; NULL keeps the block out of the manifest */
    json_t *attempts;     /* the journal records that tried for it, oldest first */
    json_t *samples;      /* the records that speak for it, one per repeat */
    char *unavailable;    /* why no pass does */
    char *shortfall;      /* why it has fewer samples than were asked for */
    bool reused;
    json_t *last_good;
};

struct preflight_account {
    json_t *record;
    bool reused;
    const char *skipped; /* why there is no record */
    long cache_seconds;
    struct file_stamp program;
};

/* Borrowed. */
struct request_account {
    const char *backend;
    metric_candidates candidates;
    const char *preset;
    bool by_feature;
    const struct strvec *features;
    const char *kernel_name;
    const char *operator_root;
    bool dry_run;
    bool reuse_requested;
    const struct strvec *supported_metrics;
    const struct strvec *supported_options;
    const char *help_text;
};

/* The documents of context.h, and their like. Owned; any may be NULL. */
struct context_account {
    json_t *environment;
    json_t *executable;
    json_t *provenance;
    json_t *debug_symbols;
    json_t *debug_rebuild;
    json_t *profiler_options;
    json_t *findings;
};

struct timing_account {
    double started_seconds;
    double started_epoch_seconds;
    double environment_seconds;
    double executable_seconds;
    long timeout_seconds[BLOCK_COUNT];
};

struct account {
    struct request_account request;
    struct context_account context;
    struct findings findings;
    struct preflight_account preflight;
    struct block_account blocks[BLOCK_COUNT];
    struct timing_account timing;
    json_t *new_records; /* the passes of this run, in order; in a dry run, those it would make */
    const char *no_reuse_reason;
    char *abort_reason;
    char *diagnostics; /* relative path of device_diagnostics.json */
};

void account_init(struct account *account);
void account_release(struct account *account);
/* The record that speaks for the block, or NULL. */
json_t *account_record(const struct account *account, enum block block);
enum block_status account_status(const struct account *account, enum block block);
/* NULL when there is nothing to explain. */
const char *account_reason(const struct account *account, enum block block);
/* The blocks that the manifest lists. */
block_set account_listed(const struct account *account);
bool account_preflight_failed(const struct account *account);
