/* The journal: one folder under _internal/passes for each pass, with its logs and its record.
 *
 * A pass writes into its own folder. Its files then move into a block's folder under a name that nothing else has, so
 * the manifest in place is never affected; only a copy may share the name of a file with the same bytes. The record is
 * saved before that move, to claim the name, and again when the pass has been judged; only then can it be reused. A
 * record is a JSON object:
 *
 *   id, name         its folder; the name of its logs and command file
 *   places           where its files are, relative to the collection; the first is its `location`
 *   lone_file        its location instead, if it wrote one file and that name was taken
 *   files            {relative path: {size, sha256}}; absent while the pass is unfinished
 *   blocks           {block id: {status, reason, settled, coverage, artifacts}}; the first holds the files
 *   role, metric, repeat, gives_samples, argv, cwd, timeout_seconds, process, launches, findings, gaps, warnings
 *   fingerprint, lines_id, data_files, provenance: what it measured
 *   adopted          see adoption.h */
#pragma once

#include "profile/feature.h"
#include "store/workspace.h"

/* Fills workspace->records with the finished records, oldest first. */
void journal_load(struct workspace *workspace);
/* A new record with only its `id`, which no folder has yet. */
json_t *journal_new_record(const struct workspace *workspace);
/* The absolute path of `name` in the record's folder. */
char *journal_path(const struct workspace *workspace, const json_t *record, const char *name);
/* Creates the record's folder and in it the empty, private folder "run". */
bool journal_begin(const struct workspace *workspace, const json_t *record, struct error *err);
/* Moves "run", or its only entry, into `folder`, and links it into `mirror_folder` too unless that is NULL. */
bool journal_place(const struct workspace *workspace, json_t *record, const char *folder, const char *mirror_folder,
                   struct error *err);
/* Hashes the placed files and the logs. It touches only the hash cache, so it may run beside the judge. */
json_t *journal_hash_files(struct workspace *workspace, const json_t *record, struct error *err);
/* Saves the record, which must have its `files`, and appends it to workspace->records. */
bool journal_finish(struct workspace *workspace, json_t *record, struct error *err);
/* Whether its files are still as they were. The answer is remembered while the workspace is open. */
bool journal_record_is_intact(struct workspace *workspace, const json_t *record);
/* Removes every pass, finished or not, whose id is not a key of `kept`, with its native files. */
bool journal_sweep(struct workspace *workspace, const json_t *kept, struct error *err);

/* Whether a pass's files could be there: directly in a block's folder, or in the preflight's. */
bool journal_is_place(const char *relative);

/* Both are NULL for a pass that left nothing. */
const char *record_place(const json_t *record);
const char *record_location(const json_t *record);
const json_t *record_verdict(const json_t *record, enum block block);
enum block_status record_status(const json_t *record, enum block block);
/* Whether it gave the block whole, or as much of it as running again would. */
bool record_is_reusable(const json_t *record, enum block block);
block_set record_blocks(const json_t *record);
block_set record_usable_blocks(const json_t *record);
