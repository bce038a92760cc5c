/* The files and variables that a case names: in its declared inputs, arguments, steps and own variables, and in the
 * strings of its program. Whether a file is read or written is for watch.h to learn. */
#pragma once

#include "collect/resolve.h"

enum naming {
    NAMED_AS_INPUT, /* declared, and so a part of the fingerprint */
    NAMED_ITSELF,
    NAMED_BY_FOLDER,
    NAMED_IN_BULK, /* by a folder that is too large to read */
};

struct named_file {
    char *path;
    const char *key; /* the same in a project that was moved */
    enum naming naming;
    bool is_local; /* named from the working folder */
    struct file_stamp stamp;
};

/* A zeroed one is empty. */
struct named {
    VECTOR(struct named_file) files; /* the regular files that exist, in an order that repeats */
    struct intern keys;              /* numbered as they are */
    struct strvec variables;         /* NAME=VALUE, sorted */
    char *unlisted_folder;           /* one with too many files to follow, or NULL */
};

#define AUTO_NAMED AUTO(named_release) struct named

void named_find(const struct request *request, const struct resolution *resolved, struct named *out);
/* Appends the files below a declared input, also through linked folders, then sorts the list. */
bool named_list_input(const struct resolution *resolved, const char *folder, struct strvec *paths, struct error *err);
/* The part of `path` below the build tree or the operator's folder, or else all of it. */
const char *named_portable_path(const struct request *request, const struct resolution *resolved, const char *path);
void named_release(struct named *named);
