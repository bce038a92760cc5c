/* From the account to the collection on disk. */
#pragma once

#include "collect/session.h"

/* The manifest that this run would publish. */
json_t *publish_manifest(struct session *session);
/* Whether the collection on disk is complete and already says what `manifest` does. */
bool publish_is_current(const struct session *session, const json_t *manifest);
/* Commits it, then derives the other files and removes what it no longer names. */
bool publish(struct session *session, json_t *manifest, struct error *err);
