/* What a measurement depends on, as one digest, for a caller that keeps the figure and not the collection. */
#pragma once

#include "collect/dependencies.h"
#include "collect/plan.h"

/* Set `hashes`; the rest starts zeroed. It holds pointers into itself: do not copy it. */
struct identity {
    struct hash_cache *hashes;
    struct strvec step_words; /* for the request to borrow */
    struct strvec step_files;
    struct resolution resolved;
    struct plan whole;
    struct dependencies dependencies;
    struct named before; /* the run */
};

#define AUTO_IDENTITY AUTO(identity_release) struct identity

/* Runs no pass and writes nothing. A request that cannot work fails here. */
bool identity_find(struct identity *identity, const struct request *request, struct error *err);
/* Notes the named files as they are before a run. */
void identity_begin(struct identity *identity);
/* Lists them again after it. Appends the keys of those that it made from nothing, and of the others that
 * changed meanwhile. */
void identity_update(struct identity *identity, struct strvec *created, struct strvec *changed);
/* `is_output` says which of the named files do not count. */
struct digest identity_digest(const struct identity *identity,
                              bool (*is_output)(const struct named_file *file, void *context), void *context);
void identity_release(struct identity *identity);
