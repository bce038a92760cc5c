/* Folders. No function here follows a link below the folder it is given. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

enum tree_kind { TREE_FILE, TREE_FOLDER, TREE_LINK, TREE_OTHER };
enum tree_step { TREE_CONTINUE, TREE_SKIP /* do not enter this folder */, TREE_STOP };

struct tree_entry {
    const char *path;     /* root included */
    const char *relative; /* below the root */
    const char *name;
    enum tree_kind kind;
    int folder_descriptor; /* for fstatat(name) */
    unsigned depth;        /* 1 for the root's own entries */
};

typedef enum tree_step (*tree_visitor)(const struct tree_entry *entry, void *context);

/* Visits entries in no set order, a folder before its content, to a depth of 128. Only an unreadable root is an
 * error; unreadable folders below it are passed over. */
bool tree_walk(const char *root, tree_visitor visit, void *context, struct error *err);
/* Appends the relative paths of all regular files, then sorts the list. */
bool tree_list_files(const char *root, struct strvec *out, struct error *err);
/* Appends the names of the root's own entries, then sorts the list. */
bool tree_list_names(const char *root, struct strvec *out, struct error *err);
/* mkdir -p. New folders are never writable by group or others. */
bool tree_create(const char *path, struct error *err);
bool tree_create_parent(const char *path, struct error *err);
/* rm -r. A missing path is no error. */
bool tree_remove(const char *path, struct error *err);
/* `root`/`relative`, or NULL with an error if `relative` is absolute, climbs, or passes through a link. */
char *tree_contained_path(const char *root, const char *relative, struct error *err);
