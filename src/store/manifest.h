/* Reads a manifest, ours or the reference collector's. collection.h lists the keys that ours adds. Every function
 * takes NULL as a manifest with nothing in it. */
#pragma once

#include "backend/job.h"
#include "store/journal.h"

/* Strings and findings are borrowed from the manifest. */
struct listed_pass {
    const char *id;
    char *location;   /* relative, as found: it may lead anywhere */
    block_set blocks; /* the usable ones that it serves */
    long repeat;
    bool gives_samples;
    bool rebuilt;      /* it ran the build with line tables */
    bool code_differs; /* that build's code is known not to be the shipped code */
    const json_t *findings;
};

typedef VECTOR(struct listed_pass) listed_pass_list;

#define AUTO_LISTED_PASSES AUTO(listed_passes_release) listed_pass_list

/* Appends the passes that make up the profile, in the order to merge them. */
void manifest_list_passes(const json_t *manifest, listed_pass_list *out);
void listed_passes_release(listed_pass_list *passes);

/* Strings are borrowed. */
struct manifest_facts {
    const char *backend;    /* NULL for the default */
    const char *content_id; /* NULL in the reference collector's */
    bool dry_run;
    bool imported;
    bool has_report;
    block_set listed;
};

/* The blocks that an earlier run found must not be merged, unless it had another profiler or chip. */
block_set manifest_kept_apart(const json_t *manifest, const struct offer *offer);
void manifest_put_kept_apart(json_t *manifest, block_set blocks, const struct offer *offer);
struct manifest_facts manifest_facts(const json_t *manifest);
void manifest_requested_features(const json_t *manifest, struct strvec *out);
void manifest_requested_by(const json_t *manifest, enum block block, struct strvec *out);
/* What describes the block's data: its entry, or the entry's `last_good` if it has none that is usable. Borrowed. */
json_t *manifest_data_entry(const json_t *manifest, enum block block);
/* The same as a later manifest's `last_good`, and the records that it rests on; NULL if one is gone or damaged. */
json_t *manifest_last_good(const json_t *manifest, enum block block, const struct journal *journal,
                           struct hash_cache *hashes, record_list *records);

/* Adds conditions, gaps, doubts and provenance to the profile that its passes gave, and makes source paths relative to
 * the project: those under the build folder start with PROFILE_BUILD_PREFIX. Call it once, after the last merge. */
void manifest_describe(const json_t *manifest, struct profile *profile);
