#include "base/scratch.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "msopprof-scratch-"

enum { ABANDONED_AFTER_SECONDS = 24 * 60 * 60 };

static size_t live_count;

static void mask_broken_pipe(int how)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(how, &signals, NULL);
}

static enum tree_step remove_if_abandoned(const struct tree_entry *entry, UNUSED void *context)
{
    struct stat status;
    struct error ignored;
    if (entry->kind == TREE_FOLDER && text_matches(entry->name, PREFIX "??????") && lstat(entry->path, &status) == 0 &&
        status.st_uid == geteuid() && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)
        tree_remove(entry->path, &ignored);
    return TREE_SKIP;
}

static char *usual_parent(void)
{
    const char *base = getenv("TMPDIR");
    return path_resolve(NULL, base && *base ? base : "/tmp");
}

static char *create_in(const char *parent, struct error *err)
{
    AUTO_FREE char *path = path_join(parent, PREFIX "XXXXXX");
    if (!mkdtemp(path)) {
        error_set_errno(err, "cannot create a temporary folder in %s (set TMPDIR to choose another)", parent);
        return NULL;
    }
    if (live_count++ == 0) {
        struct error ignored;
        mask_broken_pipe(SIG_BLOCK);
        tree_walk(parent, remove_if_abandoned, NULL, &ignored);
    }
    return STEAL(&path);
}

char *scratch_new(struct error *err)
{
    AUTO_FREE char *parent = usual_parent();
    return create_in(parent, err);
}

char *scratch_new_without_spaces(struct error *err)
{
    AUTO_FREE char *parent = usual_parent();
    return create_in(strchr(parent, ' ') ? "/tmp" : parent, err);
}

void scratch_release(char **path)
{
    struct error ignored;
    if (!*path)
        return;
    tree_remove(*path, &ignored);
    free(STEAL(path));
    if (--live_count == 0)
        mask_broken_pipe(SIG_UNBLOCK);
}
