/* A collection on disk: its names, its manifest and its list of files.
 *
 * Beside the v2 keys, a manifest of ours holds:
 *   backend      the back end's name; absent in the reference collector's manifests, which mean the default one
 *   passes       [{id, location, blocks (usable ones), metric, repeat, gives_samples, findings, command,
 *                  elapsed_seconds}], the passes that make up the profile, in the order to merge them. Those
 *                that ran the build with line tables have `rebuilt` and `code_matches` too
 *   files        {relative path: {size, sha256}} for every native file, `last_good` ones too
 *   census       [{name, symbol, count}], every launch that the filter selects; or null, and `no_census` may say why
 *   doubts       why the figures may be wrong, as the passes were judged
 *   report       true if report.html is ours
 *   content_id   changes exactly when the profile does
 *   conditions, gaps, case {name, group, source_root, build_root, warnings}: see profile.h */
#pragma once

#include "base/error.h"
#include "base/strvec.h"
#include "store/file_table.h"
#include "store/hash_cache.h"

#include <jansson.h>

#define COLLECTION_SCHEMA "msopprof-collection/v2"
#define COLLECTION_MANIFEST "collection_manifest.json"
#define COLLECTION_SUMMARY "summary.json"
#define COLLECTION_SUMS "SHA256SUMS"
#define COLLECTION_REPORT "report.html"
#define COLLECTION_CATALOG "feature_catalog.json"
#define COLLECTION_INTERNAL "_internal"
#define COLLECTION_LOCK COLLECTION_INTERNAL "/lock"
#define COLLECTION_HASH_CACHE COLLECTION_INTERNAL "/hash_cache"
#define COLLECTION_RUN_STATE COLLECTION_INTERNAL "/run_state.json"
#define COLLECTION_PREFLIGHT COLLECTION_INTERNAL "/preflight_output"
#define COLLECTION_JOURNAL COLLECTION_INTERNAL "/passes"

/* Whether SHA256SUMS lists this record or log. A huge log would take longer to hash than it took to write, and no
 * result is read from it; an archive's own list has it all the same. */
bool collection_sums_cover(const char *path);

bool collection_exists(const char *root);
/* Checks the schema. The caller owns *out. */
bool collection_read_manifest(const char *root, json_t **out, struct error *err);
/* The relative paths, sorted, of what belongs to the collection: the manifest, the derived files but SHA256SUMS, our
 * records and logs, and the native files. Never the lock, the cache, unfinished work or a file someone else put there.
 */
bool collection_list_files(const char *root, const json_t *manifest, struct strvec *out, struct error *err);
/* Appends the native files alone. */
bool collection_list_native_files(const char *root, const json_t *manifest, struct strvec *out, struct error *err);
/* Appends the manifest, the summary and the report, as far as they are there. */
void collection_list_results(const char *root, bool has_summary, bool has_report, struct strvec *out);
/* Appends the relative paths of the records and logs that a collector keeps beside the native files. */
void collection_list_records(const char *root, struct strvec *out);
/* Removes one file, and then the folders below the block's own that it leaves empty. Never follows a link. */
bool collection_remove_file(const char *root, const char *relative, struct error *err);
