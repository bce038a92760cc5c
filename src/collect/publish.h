/* From the account to the collection on disk. */
#pragma once

#include "collect/collector.h"

/* The manifest that this run would publish. */
json_t *publish_manifest(struct collector *collector);
/* Whether the collection on disk is complete and already says what `manifest` does. */
bool publish_is_current(const struct collector *collector, const json_t *manifest);
/* Commits it, then derives the other files and removes what it no longer names. */
bool publish(struct collector *collector, json_t *manifest, struct error *err);
