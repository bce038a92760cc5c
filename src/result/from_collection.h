/* A collection as a profile: the passes that its manifest names, merged. */
#pragma once

#include "store/record.h"

/* The finished profile, or NULL. `name` is for messages. *summary_only says on entry that a current summary.json will
 * do, and on return that there is no detail. */
struct profile *from_collection_read(const char *root, const char *name, const char *profiler, bool *summary_only,
                                     struct error *err);

struct collection_passes {
    const char *root;
    const json_t *manifest;
    const char *profiler;      /* see struct native */
    const record_list *judged; /* optional: passes whose profiles are at hand. They are taken, and not read again */
};

/* The profile, before `manifest_describe`; NULL on failure. A pass that cannot be read is only a warning in it, and
 * the first such reason goes to `unread`, which must be zeroed. */
struct profile *from_collection_merge(const struct collection_passes *from, struct error *unread, struct error *err);
/* Fails, with the likeliest cause, if there is nothing in it to show. */
bool from_collection_has_data(const struct profile *profile, const char *name, struct error *err);
