/* What one run made of each block, and from which passes. The plan starts it, the passes complete it, and the manifest
 * is written from it. A zeroed one is empty; the records belong to the journal. */
#pragma once

#include "store/record.h"

struct block_account {
    struct strvec requested_by; /* features */
    record_list attempts;       /* the passes that tried for it, oldest first */
    record_list samples;        /* those that speak for it, one per repeat */
    char *unavailable;          /* why no pass does */
    char *shortfall;            /* why it has fewer samples than were asked for */
    bool reused;
    long timeout_seconds;
    json_t *last_good; /* for a block with no usable data: the earlier manifest's entry for what it had; else NULL */
};

struct preflight_account {
    struct pass_record *record;
    bool reused;
    const char *skipped; /* why there is no record */
    bool is_derived; /* the back end has one, so without a record a measuring pass stands in: see account_stand_in */
    struct pass_record
        *failed_stand_in; /* a first pass that failed as the preflight would have, which was then spared */
};

struct account {
    block_set listed; /* the blocks of the manifest */
    struct block_account blocks[BLOCK_COUNT];
    struct preflight_account preflight;
    struct pass_record *census; /* the PASS_CENSUS, whatever came of it; or NULL */
    char *no_census;            /* why none could be planned */
    record_list new_records;    /* the passes of this run, in order; in a dry run, those it would make */
    unsigned run_count;         /* of the profiler */
    json_t *provenance;         /* what the build said of itself before the first pass, or NULL */
    block_set split;            /* the blocks of merged passes that failed in this run, and were tried apart */
    block_set kept_apart;       /* those that later runs must not merge */
    const char *no_reuse_reason;
    char *abort_reason;
    char *diagnostics; /* the relative path of device_diagnostics.json, or NULL */
};

#define AUTO_ACCOUNT AUTO(account_release) struct account

void account_release(struct account *account);
/* The record that speaks for the block, or NULL. */
struct pass_record *account_record(const struct account *account, enum block block);
/* Appends the block's samples, then its other attempts. */
void account_list_records(const struct account *account, enum block block, record_list *out);
enum block_status account_status(const struct account *account, enum block block);
/* NULL when there is nothing to explain. */
const char *account_reason(const struct account *account, enum block block);
/* The pass with samples that saw every launch, else the PASS_CENSUS, else NULL. */
struct pass_record *account_census(const struct account *account);
/* The measuring pass from which a missing preflight and discovery are derived, or NULL. */
struct pass_record *account_stand_in(const struct account *account);
bool account_preflight_failed(const struct account *account);
