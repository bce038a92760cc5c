/* A collection's folder while one writer works in it. A zeroed workspace is closed. */
#pragma once

#include "base/lock.h"
#include "store/collection.h"
#include "store/journal.h"

struct permission_fix {
    char *path;
    unsigned old_mode;
    unsigned new_mode;
    int failure; /* errno, or 0 */
};

struct workspace {
    char *root;
    json_t *manifest; /* the one on disk, or NULL */
    struct journal journal;
    struct hash_cache hashes;
    struct lock lock;
    VECTOR(struct permission_fix) fixes;
};

#define AUTO_WORKSPACE AUTO(workspace_release) struct workspace

/* Reads what is there, taking no lock and writing nothing. */
void workspace_inspect(struct workspace *workspace, const char *root);
/* Creates and locks the folder, then reads it. Refuses one in which we would overwrite somebody else's file. */
bool workspace_open(struct workspace *workspace, const char *root, struct error *err);
/* Removes all that a collector wrote, and nothing else. */
bool workspace_clean(struct workspace *workspace, struct error *err);
/* Creates the collection's folders, and takes group and other write permission from them. */
bool workspace_prepare(struct workspace *workspace, struct error *err);
/* Call it before changing a file that SHA256SUMS lists. */
bool workspace_begin_change(const struct workspace *workspace, struct error *err);
/* These leave a file alone if it already has this content. */
bool workspace_write(const struct workspace *workspace, const char *relative, const char *text, struct error *err);
bool workspace_write_json(const struct workspace *workspace, const char *relative, const json_t *value,
                          struct error *err);
/* The commit point. The manifest that the workspace holds from then on is without its "files". */
bool workspace_commit(struct workspace *workspace, json_t *manifest, const file_table *files, bool durable,
                      struct error *err);
/* Writes SHA256SUMS and saves the hash cache. A writer removes that file before its first change and calls this after
 * its last, so one that exists is never stale; a collection without one is checked by its manifest alone. `records`
 * are those of `collection_list_records`. */
bool workspace_seal(struct workspace *workspace, const file_table *files, const struct strvec *records,
                    struct error *err);
void workspace_save_hashes(struct workspace *workspace);
char *workspace_path(const struct workspace *workspace, const char *relative);
bool workspace_has(const struct workspace *workspace, const char *relative);
void workspace_release(struct workspace *workspace);
