/* Carries the paths in a cache value or a keyword from the user's tree to another commit's. A path that was left
 * pointing at the user's sources would build or run today's code under an old commit's name. */
#pragma once

#include "cmake_tree/build_tree.h"
#include "history/git.h"

/* Everything is borrowed. */
struct moving {
    const struct repository *repository; /* opened at the tree's source root */
    const struct build_tree *tree;       /* the user's */
    const char *copy;                    /* the other commit's files, from the top of the repository */
    const char *build_root;              /* the other commit's */
};

enum moving_scope {
    MOVE_SOURCES,  /* but those that git does not track, such as data, which every commit shares */
    MOVE_ALL,      /* those, and the build folder */
    MOVE_WHAT_WAS, /* the same, but a file that the other commit does not have yet stays */
};

/* The caller frees it. */
char *moving_apply(const struct moving *moving, const char *text, enum moving_scope scope);
