/* The fourth step: from the account to the collection on disk, and to its profile. */
#pragma once

#include "collect/draft.h"
#include "store/context.h"

/* Everything is borrowed. */
struct publication {
    const struct run_context *context;
    const struct account *account;
    const struct draft *draft;
    const char *case_name;      /* a case gets report.html; NULL on the command line */
    const record_list *holding; /* optional: passes that the next run could use, should this one have been aborted */
    const char *index_link;     /* from that report to the page that lists the case, or NULL */
};

/* Whether the collection on disk is complete and already says what this run would. */
bool publish_is_current(const struct publication *publication, const struct workspace *workspace);
/* The manifest that this run would commit. */
json_t *publish_manifest(const struct publication *publication, const struct workspace *workspace);
/* The profile of the passes that the workspace's manifest names; NULL on failure. */
struct profile *publish_merge(const struct publication *publication, const struct workspace *workspace,
                              struct error *err);
/* Commits it, then derives the other files and removes what it no longer names. If the summary or the report had to be
 * made anew, *profile gets the finished profile, unless that is empty. The caller owns it. */
bool publish(const struct publication *publication, json_t *manifest, struct workspace *workspace,
             struct profile **profile, struct error *err);
