/* What a manifest says beyond the contract (see store/collection.h), worked out from the account. It is cheap, and
 * enough to tell whether the collection on disk is up to date. */
#pragma once

#include "collect/request.h"
#include "store/account.h"
#include "store/workspace.h"

/* A zeroed one is empty. */
struct draft {
    record_list merged; /* the passes that make up the profile, in the order to merge them */
    record_list named;  /* all whose files the manifest lists */
    json_t *passes;
    json_t *about;      /* the manifest's `case` */
    json_t *provenance; /* what the build said of itself, now or for the passes that were reused */
    json_t *trust;      /* the manifest's `census`, `no_census` and `doubts` */
    json_t *gaps;
    json_t *conditions;
    struct digest content_id;
    bool has_report;
};

#define AUTO_DRAFT AUTO(draft_release) struct draft

/* Also gives the account's blocks their `last_good`. `operator_root` is NULL for imported output, and `inputs` is the
 * digest of the declared inputs, or "". */
void draft_make(const struct request *request, const char *operator_root, const char *inputs,
                struct workspace *workspace, struct account *account, struct draft *out);
void draft_add_to_manifest(const struct draft *draft, json_t *manifest);
void draft_release(struct draft *draft);
