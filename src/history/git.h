/* What we ask of the `git` program. Nothing here writes into a repository, not even a lock. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/strbuf.h"
#include "base/strvec.h"

struct repository {
    char *top;    /* of the work tree */
    char *prefix; /* from there to the folder that was opened; "" for the top itself */
    bool is_shallow;
};

struct commit {
    const char *hash;
    const char *subject; /* any bytes */
    long committed;      /* seconds since 1970 */
    VECTOR(const char *) parents;
};

/* Parents come before their children. A zeroed one is empty. */
struct commit_list {
    VECTOR(struct commit) commits;
    struct intern hashes; /* numbered as they are */
    struct arena arena;
};

/* How the work tree differs from the commit that it is at. */
struct work_state {
    char *commit; /* NULL before the first one */
    bool is_edited;
    struct strvec untracked; /* files and folders, from the top */
};

#define AUTO_REPOSITORY AUTO(repository_release) struct repository
#define AUTO_COMMITS AUTO(commit_list_release) struct commit_list
/* The words after `git`. */
#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs git in `folder` and appends what it prints to `out`, which may be NULL. A failure quotes git's own message. */
bool git_run(const char *folder, const char *const *words, struct strbuf *out, struct error *err);
/* The same with an index file other than the repository's own. */
bool git_run_with_index(const char *folder, const char *index, const char *const *words, struct strbuf *out,
                        struct error *err);
/* Its output without the last newline, which the caller frees. NULL on failure. */
char *git_ask(const char *folder, const char *const *words, struct error *err);
/* Takes out the variables by which a hook would point git at the user's repository from anywhere. */
void git_leave_repository(struct strvec *environment);

bool repository_open(const char *folder, struct repository *out, struct error *err);
void repository_release(struct repository *repository);
/* The commit's full hash, which the caller frees. NULL, with the command that would fetch it, if there is none. */
char *repository_resolve(const struct repository *repository, const char *revision, struct error *err);
/* The same, but for a branch the commit at which HEAD left it. */
char *repository_fork_point(const struct repository *repository, const char *revision, struct error *err);
/* Fails unless the commit `older` is `newer` or one of its ancestors. */
bool repository_check_order(const struct repository *repository, const char *older, const char *newer,
                            struct error *err);
/* The commits that `newer` has and `older`, which may be NULL, has not. */
bool repository_list(const struct repository *repository, const char *older, const char *newer, struct commit_list *out,
                     struct error *err);
bool repository_read_state(const struct repository *repository, struct work_state *out, struct error *err);
/* Appends the files that the work tree at `top` tracks, and those of its submodules, starting from there. */
bool git_list_files(const char *top, struct strvec *out, struct error *err);
/* Whether it tracks the file, or any file in the folder. `relative` starts from the top. */
bool repository_tracks(const struct repository *repository, const char *relative);

/* NULL if it is not listed. */
const struct commit *commit_list_find(const struct commit_list *list, const char *hash);
void commit_list_release(struct commit_list *list);
void work_state_release(struct work_state *state);
