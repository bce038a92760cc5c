/* The results of one commit that one run adds to a history. */
#pragma once

#include "history/git.h"
#include "history/store.h"

/* Set the first four, which are borrowed; the rest starts zeroed. */
struct batch {
    const char *folder;
    const struct repository *repository;
    const char *commit;
    bool uncommitted;
    json_t *points;
};

#define AUTO_BATCH AUTO(batch_release) struct batch

/* Whether it may enter a history: it is sound, and has a total. */
bool batch_takes(const struct profile *profile);
/* `summary` is the text of its baseline. */
bool batch_add(struct batch *batch, const char *name, const char *conditions, const struct profile *profile,
               const char *summary, struct error *err);
/* Writes its file, unless it is empty or the history has just these results. *is_new is set if it did. */
bool batch_commit(struct batch *batch, bool *is_new, struct error *err);
void batch_release(struct batch *batch);
