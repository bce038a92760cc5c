#include "history/git.h"

#include "base/environment.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define DEEPEN "this clone is shallow, so run: git fetch --unshallow"

void git_leave_repository(struct strvec *environment)
{
    static const char *const names[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        environment_set(environment, names[i], NULL);
}

bool git_run_with_index(const char *folder, const char *index, const char *const *words, struct strbuf *out,
                        struct error *err)
{
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, "git", "--no-optional-locks", "--literal-pathspecs", "-C", folder, NULL);
    for (const char *const *word = words; *word; word++)
        strvec_push(&argv, *word);
    AUTO_STRVEC environment = {0};
    environment_inherit(&environment);
    git_leave_repository(&environment);
    environment_set(&environment, "GIT_INDEX_FILE", index);
    struct process_result result;
    AUTO_STRBUF complaint = {0};
    if (!process_capture(&(struct process_spec){.argv = &argv, .environment = &environment}, &result, out, &complaint,
                         err))
        return false;
    return result.return_code == 0 ||
           fail(err, ERROR_INPUT, "git failed in %s: %.1000s", folder, complaint.data ? text_trim(complaint.data) : "");
}

bool git_run(const char *folder, const char *const *words, struct strbuf *out, struct error *err)
{
    return git_run_with_index(folder, NULL, words, out, err);
}

char *git_ask(const char *folder, const char *const *words, struct error *err)
{
    AUTO_STRBUF out = {0};
    if (!git_run(folder, words, &out, err))
        return NULL;
    if (out.length && out.data[out.length - 1] == '\n')
        strbuf_truncate(&out, out.length - 1);
    return strbuf_detach(&out);
}

bool repository_open(const char *folder, struct repository *out, struct error *err)
{
    AUTO_FREE char *answer =
        git_ask(folder, GIT_WORDS("rev-parse", "--is-shallow-repository", "--show-toplevel", "--show-prefix"), err);
    if (!answer)
        return false;
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, answer, "\n");
    if (lines.count < 2)
        return fail(err, ERROR_INPUT, "%s is not in a git work tree", folder);
    out->is_shallow = text_equal(lines.items[0], "true");
    out->top = xstrdup(lines.items[1]);
    out->prefix = lines.count > 2 ? xstrndup(lines.items[2], strlen(lines.items[2]) - strlen("/")) : xstrdup("");
    return true;
}

void repository_release(struct repository *repository)
{
    free(repository->top);
    free(repository->prefix);
    *repository = (struct repository){0};
}

static bool fail_unknown(const struct repository *repository, const char *revision, struct error *err)
{
    AUTO_FREE char *listed = git_ask(repository->top, GIT_WORDS("remote"), err);
    AUTO_STRVEC remotes = {0};
    strvec_split(&remotes, listed ? listed : "", "\n");
    const char *deepen = repository->is_shallow ? " --unshallow" : "";
    VECTOR_EACH (remote, &remotes) {
        size_t length = strlen(*remote);
        if (text_starts_with(revision, *remote) && revision[length] == '/' && !strpbrk(revision, "~^@"))
            return fail(err, ERROR_INPUT, "git does not know the revision %s; run: git fetch%s %s %s:refs/remotes/%s",
                        revision, deepen, *remote, revision + length + 1, revision);
    }
    return fail(err, ERROR_INPUT, "git does not know the revision %s; check its spelling, or run: git fetch%s --tags",
                revision, deepen);
}

char *repository_resolve(const struct repository *repository, const char *revision, struct error *err)
{
    if (!*revision || strchr("-^", *revision)) {
        error_set(err, ERROR_INPUT, "\"%s\" is not a revision; name a branch, a tag or a commit", revision);
        return NULL;
    }
    AUTO_FREE char *peeled = xasprintf("%s^{commit}", revision);
    char *hash = git_ask(repository->top, GIT_WORDS("rev-parse", "--verify", "--quiet", peeled), err);
    if (!hash && err->kind != ERROR_INTERRUPTED)
        fail_unknown(repository, revision, err);
    return hash;
}

char *repository_fork_point(const struct repository *repository, const char *revision, struct error *err)
{
    AUTO_FREE char *hash = repository_resolve(repository, revision, err);
    AUTO_FREE char *name =
        hash ? git_ask(repository->top, GIT_WORDS("rev-parse", "--symbolic-full-name", revision), err) : NULL;
    if (!name)
        return NULL;
    if (!text_starts_with(name, "refs/heads/") && !text_starts_with(name, "refs/remotes/"))
        return STEAL(&hash);
    char *fork = git_ask(repository->top, GIT_WORDS("merge-base", hash, "HEAD"), err);
    if (!fork && err->kind != ERROR_INTERRUPTED)
        error_set(err, ERROR_INPUT, "%s and HEAD have no commit in common; %s", revision,
                  repository->is_shallow ? DEEPEN : "name a commit in place of the branch");
    return fork;
}

bool repository_check_order(const struct repository *repository, const char *older, const char *newer,
                            struct error *err)
{
    if (git_run(repository->top, GIT_WORDS("merge-base", "--is-ancestor", older, newer), NULL, err))
        return true;
    if (err->kind == ERROR_INTERRUPTED)
        return false;
    if (repository->is_shallow)
        return fail(err, ERROR_INPUT, "git sees no path from %.10s to %.10s; " DEEPEN, older, newer);
    return fail(err, ERROR_INPUT,
                "%.10s is not an ancestor of %.10s; swap them, or start from: git merge-base %.10s %.10s", older, newer,
                older, newer);
}

/* `record` is "HASH TIME PARENT...\nSUBJECT". */
static void add_commit(struct commit_list *list, char *record)
{
    char *subject = strchr(record, '\n');
    if (!subject)
        return;
    *subject++ = '\0';
    const char *hash = strsep(&record, " ");
    if (!record || intern_add_text(&list->hashes, hash) < list->commits.count)
        return;
    struct commit *commit = VECTOR_PUSH(&list->commits);
    commit->hash = list->hashes.keys.items[list->commits.count - 1].bytes;
    commit->subject = arena_copy(&list->arena, subject);
    text_to_long(strsep(&record, " "), &commit->committed);
    while (record && *record)
        *ARENA_PUSH(&list->arena, &commit->parents) = arena_copy(&list->arena, strsep(&record, " "));
}

bool repository_list(const struct repository *repository, const char *older, const char *newer, struct commit_list *out,
                     struct error *err)
{
    AUTO_FREE char *range = older ? xasprintf("%s..%s", older, newer) : xstrdup(newer);
    AUTO_STRBUF text = {0};
    if (!git_run(repository->top,
                 GIT_WORDS("-c", "log.showSignature=false", "log", "-z", "--topo-order", "--reverse",
                           "--encoding=UTF-8", "--format=%H %ct %P%n%s", range, "--"),
                 &text, err))
        return false;
    for (size_t at = 0, length = 0; at < text.length; at += length + 1) {
        length = strlen(text.data + at);
        add_commit(out, text.data + at);
    }
    return true;
}

bool repository_read_state(const struct repository *repository, struct work_state *out, struct error *err)
{
    static const char commit_key[] = "# branch.oid ";
    AUTO_STRBUF text = {0};
    if (!git_run(repository->top,
                 GIT_WORDS("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                           "--untracked-files=normal", "--ignore-submodules=untracked"),
                 &text, err))
        return false;
    for (size_t at = 0; at < text.length; at += strlen(text.data + at) + 1) {
        const char *line = text.data + at;
        if (text_starts_with(line, commit_key) && !strchr(line, '('))
            string_replace(&out->commit, line + strlen(commit_key));
        else if (text_starts_with(line, "? "))
            strvec_push(&out->untracked, line + strlen("? "));
        else if (*line != '#')
            out->is_edited = true;
    }
    return true;
}

bool git_list_files(const char *top, struct strvec *out, struct error *err)
{
    AUTO_STRBUF text = {0};
    if (!git_run(top, GIT_WORDS("ls-files", "-z", "--recurse-submodules"), &text, err))
        return false;
    for (size_t at = 0; at < text.length; at += strlen(text.data + at) + 1)
        strvec_push(out, text.data + at);
    return true;
}

bool repository_tracks(const struct repository *repository, const char *relative)
{
    AUTO_STRBUF files = {0};
    struct error ignored;
    git_run(repository->top, GIT_WORDS("ls-files", "--recurse-submodules", "--", *relative ? relative : "."), &files,
            &ignored);
    return files.length > 0;
}

const struct commit *commit_list_find(const struct commit_list *list, const char *hash)
{
    size_t index = intern_find_text(&list->hashes, hash);
    return index == INTERN_ABSENT ? NULL : &list->commits.items[index];
}

void commit_list_release(struct commit_list *list)
{
    free(list->commits.items);
    intern_release(&list->hashes);
    arena_release(&list->arena);
    *list = (struct commit_list){0};
}

void work_state_release(struct work_state *state)
{
    free(state->commit);
    strvec_release(&state->untracked);
    *state = (struct work_state){0};
}
