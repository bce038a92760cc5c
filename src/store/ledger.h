/* What a collection says of its own files, gathered from its manifest, SHA256SUMS and list of files left out. */
#pragma once

#include "base/hash.h"
#include "base/intern.h"
#include "base/lock.h"
#include "base/strbuf.h"

#include <jansson.h>

/* In an archive: {schema, files: {relative path: {reason, size, sha256}}}. */
#define LEDGER_LEFT_OUT "left_out.json"
#define LEDGER_LEFT_OUT_SCHEMA "msopprof-left-out/v1"

struct ledger_entry {
    const char *path;          /* relative, as found: it may lead anywhere */
    struct digest by_manifest; /* "" where there is none */
    struct digest by_sums;
    json_t *left_out; /* its record, if `pack` left it out */
};

struct ledger {
    json_t *manifest;
    json_t *left_out;
    VECTOR(struct ledger_entry) entries; /* numbered as `paths` */
    struct intern paths;
    struct lock lock;
};

#define AUTO_LEDGER AUTO(ledger_release) struct ledger

/* Waits for a collector that is writing there, and keeps the next one out until the release. */
bool ledger_open(struct ledger *ledger, const char *root, struct error *err);
/* Finds or adds. Valid until the next call. */
struct ledger_entry *ledger_entry(struct ledger *ledger, const char *path);
/* NULL if the content is as recorded; else the record that it contradicts. */
const char *ledger_contradiction(const struct ledger_entry *entry, const struct digest *actual);
void ledger_release(struct ledger *ledger);
