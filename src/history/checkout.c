#include "history/checkout.h"

#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>

enum { SHA256_DIGITS = 64 };

/* A repository of the user's, and where one of its commits is wanted. */
struct copying {
    const char *git_folder;
    const char *work_tree; /* the user's, which may not exist */
    const char *commit;
    const char *folder;
};

static char *ask_path(const struct copying *job, const char *name, struct error *err)
{
    AUTO_FREE char *path =
        git_ask(job->git_folder, GIT_WORDS("--git-dir=.", "--work-tree=.", "rev-parse", "--git-path", name), err);
    return path ? path_resolve(job->git_folder, path) : NULL;
}

static bool write_private(const struct copying *job, const char *name, const char *line, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s/.git/%s", job->folder, name);
    AUTO_FREE char *text = xasprintf("%s%s", line, *line ? "\n" : "");
    return tree_create_parent(path, err) && file_write(path, text, strlen(text), err);
}

/* It borrows the objects and copies the tags, for `git describe`. */
static bool make_repository(const struct copying *job, struct error *err)
{
    AUTO_FREE char *own = path_join(job->folder, ".git");
    const char *format = strlen(job->commit) == SHA256_DIGITS ? "--object-format=sha256" : NULL;
    if (!path_exists(own) && !(tree_create(job->folder, err) &&
                               git_run(job->folder, GIT_WORDS("init", "--quiet", "--template=", format), NULL, err)))
        return false;
    AUTO_FREE char *objects = ask_path(job, "objects", err);
    AUTO_FREE char *tags = objects ? git_ask(job->git_folder,
                                             GIT_WORDS("--git-dir=.", "--work-tree=.", "for-each-ref",
                                                       "--format=%(objectname) %(refname)", "refs/tags"),
                                             err)
                                   : NULL;
    if (!tags)
        return false;
    AUTO_FREE char *common = path_parent(objects);
    AUTO_FREE char *shallow = path_join(common, "shallow");
    AUTO_FREE char *own_shallow = path_join(own, "shallow");
    return write_private(job, "objects/info/alternates", objects, err) &&
           write_private(job, "packed-refs", tags, err) && write_private(job, "HEAD", job->commit, err) &&
           (path_is_file(shallow) ? file_copy(shallow, own_shallow, err) : tree_remove(own_shallow, err));
}

/* The user's repository writes the files, so that its filters apply and a partial clone fetches what it lacks. */
static bool write_files(const struct copying *job, struct error *err)
{
    AUTO_FREE char *index = path_join(job->folder, ".git/index");
    return git_run_with_index(job->folder, index,
                              GIT_WORDS("--git-dir", job->git_folder, "--work-tree=.", "-c",
                                        "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                                        "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "read-tree", "--reset",
                                        "-u", "--no-recurse-submodules", job->commit),
                              NULL, err) &&
           git_run(job->folder, GIT_WORDS("--git-dir=.git", "--work-tree=.", "clean", "-ffdxq"), NULL, err);
}

/* Where git keeps a submodule that the user's checkout no longer has at that path. */
static char *find_module_by_name(const struct copying *job, const char *path, struct error *err)
{
    AUTO_STRBUF settings = {0};
    git_run(job->folder, GIT_WORDS("config", "-z", "--file=.gitmodules", "--get-regexp", "^submodule\\..*\\.path$"),
            &settings, err);
    AUTO_FREE char *ending = xasprintf(".path\n%s", path);
    for (size_t at = 0; at < settings.length; at += strlen(settings.data + at) + 1) {
        const char *name = settings.data + at + strlen("submodule.");
        if (!text_ends_with(name, ending))
            continue;
        AUTO_FREE char *relative = xasprintf("modules/%.*s", (int)(strlen(name) - strlen(ending)), name);
        AUTO_FREE char *folder = path_is_contained(relative) ? ask_path(job, relative, err) : NULL;
        return folder && path_is_folder(folder) ? STEAL(&folder) : NULL;
    }
    return NULL;
}

static bool copy_commit(const struct copying *job, struct error *err);

static bool copy_submodule(const struct copying *job, const char *commit, const char *path, struct error *err)
{
    AUTO_FREE char *work_tree = path_join(job->work_tree, path);
    AUTO_FREE char *mark = path_join(work_tree, ".git");
    AUTO_FREE char *folder = path_join(job->folder, path);
    struct error why = {0};
    AUTO_FREE char *git_folder = path_exists(mark)
                                     ? git_ask(work_tree, GIT_WORDS("rev-parse", "--absolute-git-dir"), &why)
                                     : find_module_by_name(job, path, &why);
    if (why.kind == ERROR_INTERRUPTED) {
        *err = why;
        return false;
    }
    if (!git_folder) {
        /* One that the user's own checkout leaves empty is not needed there either. */
        if (!path_is_folder(work_tree))
            message_warning("the submodule %s of %.10s was never fetched here, and is left empty", path, job->commit);
        return tree_remove(folder, err) && tree_create(folder, err);
    }
    if (!git_run(git_folder, GIT_WORDS("--git-dir=.", "--work-tree=.", "cat-file", "-e", commit), NULL, err))
        return err->kind != ERROR_INTERRUPTED &&
               fail(err, ERROR_INPUT, "the submodule %s lacks the commit %.10s; run: git -C %s fetch origin %s", path,
                    commit, path_exists(mark) ? work_tree : git_folder, commit);
    return copy_commit(&(struct copying){git_folder, work_tree, commit, folder}, err);
}

static bool copy_commit(const struct copying *job, struct error *err)
{
    static const char link_mode[] = "160000 ";
    AUTO_STRBUF entries = {0};
    if (!make_repository(job, err) || !write_files(job, err) ||
        !git_run(job->folder, GIT_WORDS("ls-files", "--stage", "-z"), &entries, err))
        return false;
    for (size_t at = 0; at < entries.length; at += strlen(entries.data + at) + 1) {
        const char *entry = entries.data + at;
        const char *tab = strchr(entry, '\t');
        if (!tab || !text_starts_with(entry, link_mode))
            continue;
        AUTO_FREE char *commit = xstrndup(entry + strlen(link_mode), strcspn(entry + strlen(link_mode), " "));
        if (!copy_submodule(job, commit, tab + 1, err))
            return false;
    }
    return true;
}

bool checkout_update(const struct repository *repository, const char *commit, const char *folder, struct error *err)
{
    AUTO_FREE char *git_folder = git_ask(repository->top, GIT_WORDS("rev-parse", "--absolute-git-dir"), err);
    return git_folder && copy_commit(&(struct copying){git_folder, repository->top, commit, folder}, err);
}
