/* Another commit of the user's project: its files in a private copy, configured with the user's cache.
 *
 * One tree serves commit after commit, so each build takes only what changed. It lies in the user's private build
 * folder, and starts again from nothing after a kill or a change of compiler. cmake/OtherCommit.cmake is the other
 * half: it gives the commit the user's cases, whether or not it calls msopprof_collect(). */
#pragma once

#include "base/lock.h"
#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"
#include "history/moving.h"

struct other_tree {
    struct project *ours;
    const struct repository *repository;
    char *folder; /* holds the next two */
    char *copy;
    char *build_root;
    struct lock lock;
    char *commit; /* the one that it holds, or NULL */
    struct project project;
    struct strvec built; /* targets of that commit, by this process */
    struct strvec told;  /* the changes of defaults that this process has warned of */
};

/* Touches no file. Trees of different `purpose` share nothing. It holds pointers into itself: do not copy it. */
void other_tree_init(struct other_tree *tree, struct project *ours, const struct repository *repository,
                     const char *purpose);
/* Makes it hold `commit`, configured, and keeps other processes out until it is released. A commit that cannot be
 * configured is ERROR_ABORTED. */
bool other_tree_enter(struct other_tree *tree, const char *commit, struct error *err);
/* For a worker, whose parent has entered it. */
bool other_tree_join(struct other_tree *tree, struct error *err);
/* Builds those of `targets` that it has. One that does not build is ERROR_ABORTED. */
bool other_tree_build(struct other_tree *tree, const struct strvec *targets, struct error *err);
struct moving other_tree_moving(const struct other_tree *tree);
/* Where the case's file is kept as that commit's CMake wrote it. The caller frees it. */
char *other_tree_own_case(const struct other_tree *tree, const char *name);
void other_tree_release(struct other_tree *tree);
