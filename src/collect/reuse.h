/* What a measurement depends on, and which journalled passes still hold. */
#pragma once

#include "collect/collector.h"

/* Fills collector->identity. The workspace must be open, for its hash cache. */
bool reuse_identify(struct collector *collector, struct error *err);
/* Takes it again, of the files as the setup has left them. */
bool reuse_take_fingerprint(struct collector *collector, struct error *err);
/* Adds to a finished pass's record what it measured. */
bool reuse_stamp(struct collector *collector, const struct pass *pass, json_t *record, struct error *err);
/* Whether the record measured what this collector would, and its files are whole. */
bool reuse_holds(struct collector *collector, json_t *record);
/* The newest such record that gave `block`, with one for each further repeat, as an array; else NULL. A
 * block that was not asked for may be partial, or lack repeats. */
json_t *reuse_find_block(struct collector *collector, enum block block);
/* The newest such record that is this very pass and repeat, and gave all its blocks; else NULL. Borrowed. */
json_t *reuse_find_pass(struct collector *collector, const struct pass *pass, long repeat);
/* Whether the record is a copy of this pass's file. */
bool reuse_is_copy_of(const json_t *record, const struct pass *pass);
