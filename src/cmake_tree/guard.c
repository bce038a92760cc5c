#include "cmake_tree/guard.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/path.h"
#include "base/tree.h"
#include "cmake_tree/backup.h"
#include "cmake_tree/writers.h"

#include <fcntl.h>

/* Otherwise one tree would save, or compile, what another has written and not yet undone. */
static bool lock_sources(const struct guard *guard, enum lock_mode mode, struct lock *lock, struct error *err)
{
    AUTO_FREE char *path = path_join(guard->parent->build_root, BUILD_TREE_FOLDER "/sources.lock");
    return lock_acquire(lock, path, mode, "the sources", err);
}

static bool undo(const struct guard *guard, const struct backup *backup, const struct strvec *paths, struct error *err)
{
    AUTO_FREE char *real_root = path_resolve(NULL, guard->source_root);
    bool restored = true;
    VECTOR_EACH (path, paths) {
        if (!backup_is_same(backup, *path)) {
            const char *name = path_below(real_root, *path);
            AUTO_FREE char *kept = xasprintf("%s/" GUARD_KEPT_FOLDER "/%s", guard->root, name);
            struct error ignored;
            if (path_is_file(*path) && tree_create_parent(kept, &ignored))
                file_copy(*path, kept, &ignored);
            strvec_push(guard->undone, name);
        }
        restored = backup_restore(backup, *path, err) && restored;
    }
    strvec_sort(guard->undone);
    return restored;
}

/* A script that the project runs need not name what it writes, but it will write the same again. */
static void find_by_repeating(const struct step *step, const struct strvec *paths, struct strvec *out)
{
    AUTO_BACKUP first = {0};
    AUTO_STRVEC again = {0};
    struct error ignored;
    backup_take(&first, paths);
    step_run(step, &ignored);
    backup_list_written(&first, paths, &again);
    VECTOR_EACH (path, &again)
        if (backup_is_same(&first, *path))
            strvec_push_unique(out, *path);
}

static bool run_traced(const struct step *step, const char *trace_path, struct error *err)
{
    AUTO_STRVEC argv = {0};
    strvec_extend(&argv, step->argv);
    strvec_push(&argv, "--trace-expand");
    strvec_format(&argv, "--trace-redirect=%s", trace_path);
    struct step traced = *step;
    traced.argv = &argv;
    return step_run(&traced, err);
}

static void warn_of_strangers(const struct backup *backup, const struct strvec *written, const struct strvec *own)
{
    VECTOR_EACH (path, written) {
        if (strvec_contains(own, *path) || backup_is_same(backup, *path))
            continue;
        message_warning("%s changed while a nested tree was configured, and is left as it is. If the project "
                        "generates it, generate it below CMAKE_BINARY_DIR instead",
                        *path);
        return;
    }
}

static bool configure_and_undo(const struct guard *guard, const struct step *step, struct error *err)
{
    AUTO_FREE char *real_root = path_resolve(NULL, guard->source_root);
    AUTO_FREE char *trace_path = path_join(guard->root, "configure.trace");
    AUTO_STRVEC before = {0};
    AUTO_BACKUP backup = {0};
    backup_list_sources(real_root, &before);
    backup_take(&backup, &before);
    bool configured = run_traced(step, trace_path, err);

    AUTO_STRVEC after = {0};
    AUTO_STRVEC written = {0};
    AUTO_STRVEC own = {0};
    backup_list_sources(real_root, &after);
    backup_list_written(&backup, &after, &written);
    writers_find_in_trace(trace_path, &written, &own);
    if (own.count < written.count && (configured || err->kind != ERROR_INTERRUPTED))
        find_by_repeating(step, &written, &own);
    warn_of_strangers(&backup, &written, &own);
    return undo(guard, &backup, &own, err) && tree_remove(trace_path, err) && configured;
}

bool guard_configure(const struct guard *guard, const struct step *step, struct error *err)
{
    AUTO_LOCK lock = {0};
    if (!lock_sources(guard, LOCK_MODE_EXCLUSIVE, &lock, err))
        return false;
    /* The user's tree depends on this file. If we are killed before the undoing, it stays new, and that tree configures
     * itself again before it is next built, which renews what it generates. */
    AUTO_FREE char *trigger = path_join(guard->parent->build_root, BUILD_TREE_FOLDER "/reconfigure");
    struct stat status;
    bool armed = stat(trigger, &status) == 0 && utimensat(AT_FDCWD, trigger, NULL, 0) == 0;
    bool configured = configure_and_undo(guard, step, err);
    if (armed)
        utimensat(AT_FDCWD, trigger, (const struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return configured;
}

bool guard_build(const struct guard *guard, const struct step *step, struct error *err)
{
    AUTO_STRVEC outputs = {0};
    AUTO_STRVEC written = {0};
    AUTO_BACKUP backup = {0};
    AUTO_LOCK lock = {0};
    writers_list_outputs(guard->root, guard->source_root, &outputs);
    if (!lock_sources(guard, outputs.count ? LOCK_MODE_EXCLUSIVE : LOCK_MODE_SHARED, &lock, err))
        return false;
    backup_take(&backup, &outputs);
    bool built = step_run(step, err);
    backup_list_written(&backup, &outputs, &written);
    return undo(guard, &backup, &written, err) && built;
}
