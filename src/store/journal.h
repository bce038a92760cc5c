/* The journal: one folder under _internal/passes for each pass, with its logs and its record.
 *
 * A pass writes into its own folder. Its files then move into a block's folder under a name that nothing else has, so
 * the manifest in place is never affected; only a copy may share the name of a file with the same bytes. The record is
 * saved before that move as a claim on the name, and for good when the pass has been judged; only then can it be
 * reused. */
#pragma once

#include "store/hash_cache.h"
#include "store/record.h"

/* A zeroed one is closed. */
struct journal {
    const char *root;    /* of the collection; borrowed */
    record_list records; /* the finished ones that are on disk, oldest first */
    record_list owned;   /* all that were loaded or made: they stay valid until the release */
};

void journal_load(struct journal *journal, const char *root);
/* A new record with only its `id`, which no folder has yet, and its name. Nothing is written. */
struct pass_record *journal_new_record(struct journal *journal, const char *name);
/* The absolute path of `name` in the record's folder. */
char *journal_path(const struct journal *journal, const struct pass_record *record, const char *name);
/* Creates the record's folder and in it the empty, private folder "run". */
bool journal_begin(const struct journal *journal, const struct pass_record *record, struct error *err);
/* Moves "run", or its only entry, into the folder of the record's first block. A canary's is mirrored. */
bool journal_place(const struct journal *journal, struct pass_record *record, struct error *err);
/* Lists the placed files, and hashes the small ones. */
bool journal_list_files(const struct journal *journal, struct pass_record *record, struct error *err);
/* Hashes the others, and the log. It touches only `record->files` and the cache, so it may run beside the judge. */
bool journal_hash_files(const struct journal *journal, struct hash_cache *hashes, struct pass_record *record,
                        struct error *err);
/* Saves the record as finished, and appends it to `records`. */
bool journal_finish(struct journal *journal, struct pass_record *record, struct error *err);
/* Whether its files are still as they were. The record remembers the answer. */
bool journal_record_is_intact(const struct journal *journal, struct hash_cache *hashes, struct pass_record *record);
/* Removes every pass, finished or not, that is not among `kept`, with its native files. */
bool journal_sweep(struct journal *journal, const record_list *kept, struct error *err);
void journal_release(struct journal *journal);

/* Whether a pass's files could be there: directly in a block's folder, or in the preflight's. */
bool journal_is_place(const char *relative);
