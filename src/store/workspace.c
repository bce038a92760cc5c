#include "store/workspace.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/sums.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *workspace_path(const struct workspace *workspace, const char *relative)
{
    return path_join(workspace->root, relative);
}

bool workspace_has(const struct workspace *workspace, const char *relative)
{
    AUTO_FREE char *path = workspace_path(workspace, relative);
    return path_exists(path);
}

/* Parents come first. */
static void list_own_folders(struct strvec *out)
{
    strvec_push_all(out, COLLECTION_INTERNAL, COLLECTION_JOURNAL, COLLECTION_INTERNAL "/logs",
                    COLLECTION_INTERNAL "/commands", COLLECTION_INTERNAL "/state", NULL);
    BLOCK_EACH (block, BLOCK_ALL)
        strvec_push(out, block_rows[block].folder);
}

void workspace_inspect(struct workspace *workspace, const char *root)
{
    struct error ignored;
    string_replace(&workspace->root, root);
    AUTO_FREE char *cache_path = tree_contained_path(root, COLLECTION_HASH_CACHE, &ignored);
    if (cache_path)
        hash_cache_load(&workspace->hashes, cache_path);
    if (!collection_read_manifest(root, &workspace->manifest, &ignored))
        workspace->manifest = NULL;
    journal_load(&workspace->journal, workspace->root);
}

static bool check_nothing_is_in_the_way(const struct workspace *workspace, struct error *err)
{
    AUTO_STRVEC folders = {0};
    list_own_folders(&folders);
    strvec_push_all(&folders, COLLECTION_INTERNAL "/diagnostics", COLLECTION_PREFLIGHT, NULL);
    VECTOR_EACH (folder, &folders) {
        AUTO_FREE char *path = tree_contained_path(workspace->root, *folder, err);
        if (!path)
            return false;
    }
    if (workspace_has(workspace, COLLECTION_LOCK))
        return true;
    json_auto_t *manifest = NULL;
    bool by_reference = workspace_has(workspace, COLLECTION_RUN_STATE);
    if (collection_exists(workspace->root) && !collection_read_manifest(workspace->root, &manifest, err) &&
        !by_reference)
        return fail_within(err, "choose another --output");
    static const char *const names[] = {COLLECTION_SUMMARY, COLLECTION_SUMS, COLLECTION_CATALOG};
    for (size_t i = 0; !json_object_get(manifest, "files") && i < ARRAY_SIZE(names); i++) {
        bool reference_wrote_it = (by_reference || manifest) && text_equal(names[i], COLLECTION_CATALOG);
        if (workspace_has(workspace, names[i]) && !reference_wrote_it)
            return fail(err, ERROR_INPUT,
                        "%s/%s is not the collector's and would be overwritten; choose another --output",
                        workspace->root, names[i]);
    }
    return true;
}

static enum tree_step remove_if_temporary(const struct tree_entry *entry, UNUSED void *context)
{
    if (entry->kind == TREE_FILE && text_matches(entry->name, FILE_TEMPORARY_GLOB))
        unlink(entry->path);
    return TREE_SKIP;
}

/* What a killed writer left half done. */
static void remove_temporaries(const struct workspace *workspace)
{
    struct error ignored;
    AUTO_STRVEC folders = {0};
    strvec_push(&folders, "");
    list_own_folders(&folders);
    VECTOR_EACH (folder, &folders) {
        AUTO_FREE char *path = workspace_path(workspace, *folder);
        tree_walk(path, remove_if_temporary, NULL, &ignored);
    }
}

bool workspace_open(struct workspace *workspace, const char *root, struct error *err)
{
    string_replace(&workspace->root, root);
    AUTO_FREE char *lock_path = workspace_path(workspace, COLLECTION_LOCK);
    AUTO_FREE char *subject = xasprintf("the output folder %s", root);
    bool is_new = !path_exists(root);
    if ((!is_new && !check_nothing_is_in_the_way(workspace, err)) || !tree_create_parent(lock_path, err) ||
        !lock_acquire(&workspace->lock, lock_path, LOCK_MODE_EXCLUSIVE, subject, err))
        return false;
    if (!is_new)
        remove_temporaries(workspace);
    workspace_inspect(workspace, root);
    return true;
}

bool workspace_clean(struct workspace *workspace, struct error *err)
{
    /* The manifest goes early, so that it never names what is gone; the journal still knows the native files. */
    AUTO_STRVEC files = {0};
    strvec_push_all(&files, COLLECTION_SUMS, COLLECTION_MANIFEST, COLLECTION_SUMMARY, COLLECTION_RUN_STATE, NULL);
    if (workspace->manifest && !collection_list_files(workspace->root, workspace->manifest, &files, err))
        return false;
    collection_list_records(workspace->root, &files);
    VECTOR_EACH (file, &files)
        if (!collection_remove_file(workspace->root, *file, err))
            return false;
    json_decref(STEAL(&workspace->manifest));
    return journal_sweep(&workspace->journal, &(record_list){0}, err);
}

static void fix_permissions(struct workspace *workspace, const char *path)
{
    struct stat status;
    /* A sticky folder, such as /tmp, is shared on purpose. */
    if (lstat(path, &status) != 0 || !(status.st_mode & (S_IWGRP | S_IWOTH)) || (status.st_mode & S_ISVTX))
        return;
    unsigned mode = status.st_mode & 07777;
    unsigned fixed = mode & ~(unsigned)(S_IWGRP | S_IWOTH);
    int failure = chmod(path, fixed) == 0 ? 0 : errno;
    *VECTOR_PUSH(&workspace->fixes) = (struct permission_fix){xstrdup(path), mode, fixed, failure};
}

bool workspace_prepare(struct workspace *workspace, struct error *err)
{
    AUTO_STRVEC folders = {0};
    strvec_push(&folders, "");
    list_own_folders(&folders);
    VECTOR_EACH (folder, &folders) {
        AUTO_FREE char *path = workspace_path(workspace, *folder);
        if (!tree_create(path, err))
            return false;
        fix_permissions(workspace, path);
    }
    return true;
}

bool workspace_begin_change(const struct workspace *workspace, struct error *err)
{
    return collection_remove_file(workspace->root, COLLECTION_SUMS, err);
}

bool workspace_write(const struct workspace *workspace, const char *relative, const char *text, struct error *err)
{
    AUTO_FREE char *path = workspace_path(workspace, relative);
    AUTO_STRBUF existing = {0};
    struct error ignored;
    size_t length = strlen(text);
    if (file_read(path, length, &existing, &ignored) && existing.length == length && text_equal(existing.data, text))
        return true;
    return tree_create_parent(path, err) && file_write(path, text, length, err);
}

bool workspace_write_json(const struct workspace *workspace, const char *relative, const json_t *value,
                          struct error *err)
{
    AUTO_FREE char *text = json_to_text(value);
    return workspace_write(workspace, relative, text, err);
}

bool workspace_commit(struct workspace *workspace, json_t *manifest, const file_table *files, bool durable,
                      struct error *err)
{
    AUTO_FREE char *path = workspace_path(workspace, COLLECTION_MANIFEST);
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0644, err))
        return false;
    writer.durable = durable;
    if (!file_table_write(&writer, manifest, files, err) || !workspace_begin_change(workspace, err) ||
        !file_writer_commit(&writer, err))
        return false;
    json_decref(workspace->manifest);
    workspace->manifest = json_incref(manifest);
    return true;
}

void workspace_save_hashes(struct workspace *workspace)
{
    AUTO_FREE char *path = workspace_path(workspace, COLLECTION_HASH_CACHE);
    hash_cache_save(&workspace->hashes, path);
}

static void write_sum(FILE *stream, const char *relative, struct digest digest)
{
    AUTO_STRBUF line = {0};
    sums_add_line(&line, relative, digest.hex);
    fputs(line.data, stream);
}

bool workspace_seal(struct workspace *workspace, const file_table *files, const struct strvec *records,
                    struct error *err)
{
    AUTO_FREE char *sums_path = workspace_path(workspace, COLLECTION_SUMS);
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, sums_path, 0644, err))
        return false;
    VECTOR_EACH (file, files)
        write_sum(writer.stream, (*file)->path, digest_unpack(&(*file)->sha256));
    AUTO_STRVEC own = {0};
    strvec_extend(&own, records);
    collection_list_results(workspace->root, true, json_get_bool(workspace->manifest, "report"), &own);
    strvec_sort(&own);
    VECTOR_EACH (file, &own) {
        AUTO_FREE char *path = workspace_path(workspace, *file);
        struct digest digest;
        if (!collection_sums_cover(path))
            continue;
        if (!hash_cache_own_file(&workspace->hashes, path, &digest, err))
            return false;
        write_sum(writer.stream, *file, digest);
    }
    if (!file_writer_commit(&writer, err))
        return false;
    workspace_save_hashes(workspace);
    return true;
}

void workspace_release(struct workspace *workspace)
{
    lock_release(&workspace->lock);
    free(workspace->root);
    json_decref(workspace->manifest);
    journal_release(&workspace->journal);
    hash_cache_release(&workspace->hashes);
    VECTOR_EACH (fix, &workspace->fixes)
        free(fix->path);
    free(workspace->fixes.items);
    *workspace = (struct workspace){0};
}
