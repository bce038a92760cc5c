#include "cmake_tree/backup.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/build_tree.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_LIMIT_BYTES = 8 << 20, TOTAL_LIMIT_BYTES = 128 << 20 };

static enum tree_step list_source(const struct tree_entry *entry, void *out)
{
    static const char *const no_sources[] = {
        ".git", ".hg", ".svn", "__pycache__", "node_modules", "CMakeFiles", BUILD_TREE_FOLDER, NULL};
    if (entry->kind == TREE_FILE || entry->kind == TREE_LINK)
        strvec_push(out, entry->path);
    if (entry->kind != TREE_FOLDER)
        return TREE_CONTINUE;
    AUTO_FREE char *cache = path_join(entry->path, "CMakeCache.txt");
    return text_matches_any(entry->name, no_sources) || path_exists(cache) ? TREE_SKIP : TREE_CONTINUE;
}

void backup_list_sources(const char *source_root, struct strvec *out)
{
    struct error ignored;
    tree_walk(source_root, list_source, out, &ignored);
}

static bool read_status(const char *path, struct stat *out)
{
    return lstat(path, out) == 0 && (S_ISREG(out->st_mode) || S_ISLNK(out->st_mode));
}

static bool read_content(const char *path, const struct stat *status, struct strbuf *out)
{
    struct error ignored;
    if (!S_ISLNK(status->st_mode))
        return status->st_size <= FILE_LIMIT_BYTES && file_read(path, FILE_LIMIT_BYTES, out, &ignored);
    char target[PATH_MAX] = "";
    bool was_read = readlink(path, target, sizeof(target) - 1) > 0;
    strbuf_add(out, target);
    return was_read;
}

static int compare_ages(const void *left, const void *right)
{
    time_t a = ((const struct saved_file *)left)->status.st_mtime;
    time_t b = ((const struct saved_file *)right)->status.st_mtime;
    return (a < b) - (a > b);
}

void backup_take(struct backup *backup, const struct strvec *paths)
{
    struct stat status;
    VECTOR_EACH (path, paths)
        if (read_status(*path, &status))
            *VECTOR_PUSH(&backup->files) = (struct saved_file){.path = xstrdup(*path), .status = status};
    /* What a nested tree would write, the user's own tree wrote after the checkout. */
    VECTOR_SORT(&backup->files, compare_ages);
    size_t total_bytes = 0;
    VECTOR_EACH (file, &backup->files) {
        intern_add_text(&backup->paths, file->path);
        file->has_content = total_bytes < TOTAL_LIMIT_BYTES && read_content(file->path, &file->status, &file->content);
        total_bytes += file->content.length;
    }
}

static const struct saved_file *find_file(const struct backup *backup, const char *path)
{
    size_t index = intern_find_text(&backup->paths, path);
    return index == INTERN_ABSENT ? NULL : &backup->files.items[index];
}

static bool is_untouched(const struct saved_file *file)
{
    const struct stat *was = &file->status;
    struct stat now;
    return read_status(file->path, &now) && now.st_ino == was->st_ino && now.st_size == was->st_size &&
           now.st_ctim.tv_sec == was->st_ctim.tv_sec && now.st_ctim.tv_nsec == was->st_ctim.tv_nsec;
}

void backup_list_written(const struct backup *backup, const struct strvec *paths, struct strvec *out)
{
    struct stat status;
    VECTOR_EACH (file, &backup->files)
        if (!is_untouched(file))
            strvec_push(out, file->path);
    VECTOR_EACH (path, paths)
        if (!find_file(backup, *path) && read_status(*path, &status))
            strvec_push(out, *path);
}

bool backup_is_same(const struct backup *backup, const char *path)
{
    const struct saved_file *file = find_file(backup, path);
    AUTO_STRBUF content = {0};
    struct stat now;
    return file && file->has_content && read_status(path, &now) && read_content(path, &now, &content) &&
           content.length == file->content.length &&
           memcmp(strbuf_text(&content), strbuf_text(&file->content), content.length) == 0;
}

static bool write_back(const struct saved_file *file, struct error *err)
{
    const char *content = strbuf_text(&file->content);
    if (!file->has_content)
        return fail(err, ERROR_ABORTED, "no copy of %s was kept; configure your own tree again to renew it",
                    file->path);
    if (!tree_remove(file->path, err) || !tree_create_parent(file->path, err))
        return false;
    if (S_ISLNK(file->status.st_mode))
        return symlink(content, file->path) == 0 || fail_errno(err, "cannot restore %s", file->path);
    return file_write(file->path, content, file->content.length, err) &&
           (chmod(file->path, file->status.st_mode & ALLPERMS) == 0 ||
            fail_errno(err, "cannot restore %s", file->path));
}

bool backup_restore(const struct backup *backup, const char *path, struct error *err)
{
    const struct saved_file *file = find_file(backup, path);
    if (!file)
        return tree_remove(path, err);
    const struct timespec times[] = {file->status.st_atim, file->status.st_mtim};
    return (backup_is_same(backup, path) || write_back(file, err)) &&
           (utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0 || fail_errno(err, "cannot restore %s", path));
}

void backup_release(struct backup *backup)
{
    VECTOR_EACH (file, &backup->files) {
        free(file->path);
        strbuf_release(&file->content);
    }
    free(backup->files.items);
    intern_release(&backup->paths);
    *backup = (struct backup){0};
}
