#include "store/journal.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_NAME "record.json"

const char *record_place(const json_t *record)
{
    return json_string_value(json_array_get(json_object_get(record, "places"), 0));
}

const char *record_location(const json_t *record)
{
    const char *file = json_get_text(record, "lone_file");
    return file ? file : record_place(record);
}

const json_t *record_verdict(const json_t *record, enum block block)
{
    return json_object_get(json_object_get(record, "blocks"), block_rows[block].id);
}

enum block_status record_status(const json_t *record, enum block block)
{
    return status_find(json_get_text(record_verdict(record, block), "status"));
}

bool record_is_reusable(const json_t *record, enum block block)
{
    return record_status(record, block) == STATUS_OK || json_get_bool(record_verdict(record, block), "settled");
}

block_set record_blocks(const json_t *record)
{
    block_set blocks = 0;
    BLOCK_EACH (block, BLOCK_ALL)
        blocks |= record_verdict(record, block) ? BLOCK_BIT(block) : 0;
    return blocks;
}

block_set record_usable_blocks(const json_t *record)
{
    block_set blocks = 0;
    BLOCK_EACH (block, BLOCK_ALL)
        blocks |= status_is_usable(record_status(record, block)) ? BLOCK_BIT(block) : 0;
    return blocks;
}

static void list_ids(const struct workspace *workspace, struct strvec *ids)
{
    struct error ignored;
    AUTO_STRVEC names = {0};
    AUTO_FREE char *folder = tree_contained_path(workspace->root, COLLECTION_JOURNAL, &ignored);
    if (folder)
        tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names)
        if (strlen(*name) == 8 && strspn(*name, "0123456789") == 8)
            strvec_push(ids, *name);
}

static json_t *read_record(const struct workspace *workspace, const char *id)
{
    struct error ignored;
    AUTO_FREE char *relative = xasprintf(COLLECTION_JOURNAL "/%s/" RECORD_NAME, id);
    AUTO_FREE char *path = tree_contained_path(workspace->root, relative, &ignored);
    json_auto_t *record = NULL;
    bool sound = path && json_read_file(path, &record, &ignored) && text_equal(json_get_text(record, "id"), id);
    return sound ? STEAL(&record) : NULL;
}

/* An edited record could otherwise list files that another one owns, and that go when that one does. */
static bool keeps_to_its_places(const json_t *record)
{
    const json_t *places = json_object_get(record, "places");
    const char *place = record_place(record);
    const char *mirror = json_string_value(json_array_get(places, 1));
    if (place && (!journal_is_place(place) || !path_below(place, record_location(record))))
        return false;
    const char *path = NULL;
    json_t *file = NULL;
    json_object_foreach (json_object_get(record, "files"), path, file)
        if (!(place && path_below(place, path)) && !(mirror && path_below(mirror, path)))
            return false;
    return true;
}

void journal_load(struct workspace *workspace)
{
    AUTO_STRVEC ids = {0};
    list_ids(workspace, &ids);
    workspace->records = json_array();
    workspace->intact = json_object();
    VECTOR_EACH (id, &ids) {
        json_auto_t *record = read_record(workspace, *id);
        const char *name = json_get_text(record, "name");
        if (json_is_object(json_object_get(record, "files")) && record_blocks(record) && name && !strchr(name, '/') &&
            keeps_to_its_places(record))
            json_array_append(workspace->records, record);
    }
}

json_t *journal_new_record(const struct workspace *workspace)
{
    AUTO_STRVEC ids = {0};
    list_ids(workspace, &ids);
    json_t *record = json_object();
    json_put(record, "id", json_textf("%08ld", ids.count ? strtol(ids.items[ids.count - 1], NULL, 10) + 1 : 1));
    return record;
}

char *journal_path(const struct workspace *workspace, const json_t *record, const char *name)
{
    AUTO_FREE char *folder = xasprintf("%s/" COLLECTION_JOURNAL "/%s", workspace->root, json_get_text(record, "id"));
    return path_join(folder, name);
}

bool journal_begin(const struct workspace *workspace, const json_t *record, struct error *err)
{
    AUTO_FREE char *run = journal_path(workspace, record, "run");
    return tree_create_parent(run, err) && (mkdir(run, 0700) == 0 || fail_errno(err, "cannot create %s", run));
}

static bool save_record(const struct workspace *workspace, const json_t *record, struct error *err)
{
    AUTO_FREE char *path = journal_path(workspace, record, RECORD_NAME);
    return json_write_file(path, record, err);
}

static bool is_taken(const struct workspace *workspace, const char *folder, const char *name)
{
    struct stat status;
    AUTO_FREE char *relative = folder ? path_join(folder, name) : NULL;
    AUTO_FREE char *path = folder ? workspace_path(workspace, relative) : NULL;
    if (!path || lstat(path, &status) == 0)
        return path != NULL;
    /* An older record whose files are gone would still remove whatever took their place. */
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (workspace->records, index, record)
        if (json_array_has_text(json_object_get(record, "places"), relative))
            return true;
    return false;
}

static char *free_name(const struct workspace *workspace, const char *folder, const char *mirror_folder)
{
    for (long number = 1;; number++) {
        AUTO_FREE char *name = xasprintf("run-%ld", number);
        if (!is_taken(workspace, folder, name) && !is_taken(workspace, mirror_folder, name))
            return STEAL(&name);
    }
}

static bool is_there_already(const struct workspace *workspace, const char *folder, const char *path)
{
    struct error ignored;
    struct digest ours;
    struct digest theirs;
    AUTO_FREE char *relative = path_join(folder, path_name(path));
    AUTO_FREE char *target = tree_contained_path(workspace->root, relative, &ignored);
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (target &&path_is_file(target) ? workspace->records : NULL, index, record)
        if (text_equal(record_place(record), relative))
            return hash_file(path, &ours, &ignored) && hash_file(target, &theirs, &ignored) &&
                   text_equal(ours.hex, theirs.hex);
    return false;
}

/* The regular files at `relative`, a file or a folder, by their paths in the collection. */
static bool list_place(const struct workspace *workspace, const char *relative, struct strvec *out, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(workspace->root, relative, err);
    AUTO_STRVEC names = {0};
    if (!path || (path_is_folder(path) && !tree_list_files(path, &names, err)))
        return false;
    if (path_is_file(path))
        strvec_push(out, relative);
    VECTOR_EACH (name, &names)
        strvec_take(out, path_join(relative, *name));
    return true;
}

static bool link_mirror(const struct workspace *workspace, const char *place, const char *mirror, struct error *err)
{
    AUTO_STRVEC files = {0};
    if (!list_place(workspace, place, &files, err))
        return false;
    VECTOR_EACH (file, &files) {
        AUTO_FREE char *from = workspace_path(workspace, *file);
        AUTO_FREE char *to = xasprintf("%s/%s%s", workspace->root, mirror, *file + strlen(place));
        if (!tree_create_parent(to, err) || !file_link(from, to, err))
            return false;
    }
    return true;
}

bool journal_place(const struct workspace *workspace, json_t *record, const char *folder, const char *mirror_folder,
                   struct error *err)
{
    AUTO_FREE char *run = journal_path(workspace, record, "run");
    AUTO_STRVEC entries = {0};
    if (!tree_list_names(run, &entries, err))
        return false;
    if (!entries.count)
        return true;

    AUTO_FREE char *only = entries.count == 1 ? path_join(run, entries.items[0]) : NULL;
    struct stat status;
    bool hoist = only && lstat(only, &status) == 0 && !S_ISLNK(status.st_mode) &&
                 !is_taken(workspace, folder, entries.items[0]) &&
                 !is_taken(workspace, mirror_folder, entries.items[0]);
    hoist |= only && !json_object_get(record, "process") && is_there_already(workspace, folder, only);
    AUTO_FREE char *name = hoist ? xstrdup(entries.items[0]) : free_name(workspace, folder, mirror_folder);
    AUTO_STRVEC places = {0};
    strvec_take(&places, path_join(folder, name));
    if (mirror_folder)
        strvec_take(&places, path_join(mirror_folder, name));
    json_put(record, "places", json_texts(&places));
    if (only && !hoist && path_is_file(only))
        json_put(record, "lone_file", json_textf("%s/%s", places.items[0], entries.items[0]));

    AUTO_FREE char *target = workspace_path(workspace, places.items[0]);
    if (!save_record(workspace, record, err))
        return false;
    /* Private while the profiler wrote in it; now as readable as the rest of the collection. */
    AUTO_FREE char *parent = path_parent(target);
    if (!hoist && stat(parent, &status) == 0)
        chmod(run, status.st_mode & 07777);
    if (rename(hoist ? only : run, target) != 0)
        return fail_errno(err, "cannot move the profiler's output to %s", target);
    return !mirror_folder || link_mirror(workspace, places.items[0], places.items[1], err);
}

json_t *journal_hash_files(struct workspace *workspace, const json_t *record, struct error *err)
{
    AUTO_STRVEC places = {0};
    AUTO_STRVEC names = {0};
    json_get_texts(record, "places", &places);
    VECTOR_EACH (place, &places)
        if (!list_place(workspace, *place, &names, err))
            return NULL;
    json_auto_t *files = json_object();
    struct digest digest;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = workspace_path(workspace, *name);
        struct file_stamp stamp;
        file_stamp_read(path, &stamp);
        if (!hash_cache_file(&workspace->hashes, path, &digest, err))
            return NULL;
        json_put(files, *name, json_pack("{sIss}", "size", (json_int_t)stamp.size_bytes, "sha256", digest.hex));
    }
    /* SHA256SUMS will want this one, which can be large. */
    struct error ignored;
    AUTO_FREE char *log = journal_path(workspace, record, "stdout.log");
    if (collection_sums_cover(log))
        hash_cache_own_file(&workspace->hashes, log, &digest, &ignored);
    return STEAL(&files);
}

bool journal_finish(struct workspace *workspace, json_t *record, struct error *err)
{
    return save_record(workspace, record, err) && json_array_append(workspace->records, record) == 0;
}

static bool files_are_intact(struct workspace *workspace, json_t *files)
{
    const char *key = NULL;
    json_t *file = NULL;
    json_object_foreach (files, key, file) {
        struct error ignored;
        struct digest digest;
        AUTO_FREE char *relative = json_bytes(key);
        AUTO_FREE char *path = tree_contained_path(workspace->root, relative, &ignored);
        if (!path || !hash_cache_file(&workspace->hashes, path, &digest, &ignored) ||
            !text_equal(digest.hex, json_get_text(file, "sha256")))
            return false;
    }
    return true;
}

bool journal_record_is_intact(struct workspace *workspace, const json_t *record)
{
    const char *id = json_get_text(record, "id");
    if (!json_object_get(workspace->intact, id))
        json_put(workspace->intact, id, json_boolean(files_are_intact(workspace, json_object_get(record, "files"))));
    return json_get_bool(workspace->intact, id);
}

static enum tree_step note_folder(const struct tree_entry *entry, void *folders)
{
    if (entry->kind == TREE_FOLDER)
        strvec_push(folders, entry->path);
    return TREE_CONTINUE;
}

static void remove_empty_folders(const char *path)
{
    struct error ignored;
    AUTO_STRVEC folders = {0};
    strvec_push(&folders, path);
    tree_walk(path, note_folder, &folders, &ignored);
    for (size_t i = folders.count; i--;)
        rmdir(folders.items[i]);
}

bool journal_is_place(const char *relative)
{
    AUTO_FREE char *parent = path_parent(relative);
    BLOCK_EACH (block, BLOCK_ALL)
        if (text_equal(parent, block_rows[block].folder))
            return !strchr("./", *path_name(relative));
    return text_equal(parent, COLLECTION_INTERNAL "/preflight_output") && !strchr("./", *path_name(relative));
}

/* A finished pass owns the files it lists. An unfinished one was never published, so all at its places is its own. */
static bool remove_native_files(const struct workspace *workspace, const json_t *record, struct error *err)
{
    AUTO_STRVEC places = {0};
    json_get_texts(record, "places", &places);
    json_t *files = json_object_get(record, "files");
    VECTOR_EACH (place, &places) {
        struct error ignored;
        AUTO_FREE char *path = journal_is_place(*place) ? tree_contained_path(workspace->root, *place, &ignored) : NULL;
        if (!path)
            continue;
        const char *key = NULL;
        json_t *file = NULL;
        json_object_foreach (files, key, file) {
            AUTO_FREE char *relative = json_bytes(key);
            if (path_below(*place, relative) && !workspace_remove(workspace, relative, err))
                return false;
        }
        if (!files && !tree_remove(path, err))
            return false;
        remove_empty_folders(path);
    }
    return true;
}

/* A pass that was killed before its move never held the name, and copies of the same bytes share theirs. */
static bool has_lost_its_place(const struct workspace *workspace, const json_t *kept, const json_t *leaving)
{
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (workspace->records, index, record)
        if (text_equal(record_place(record), record_place(leaving)) &&
            (!json_object_get(leaving, "files") || json_object_get(kept, json_get_text(record, "id"))))
            return true;
    return false;
}

bool journal_sweep(struct workspace *workspace, const json_t *kept, struct error *err)
{
    AUTO_STRVEC ids = {0};
    list_ids(workspace, &ids);
    VECTOR_EACH (id, &ids) {
        if (json_object_get(kept, *id))
            continue;
        json_auto_t *record = read_record(workspace, *id);
        AUTO_FREE char *folder = xasprintf("%s/" COLLECTION_JOURNAL "/%s", workspace->root, *id);
        if ((!has_lost_its_place(workspace, kept, record) && !remove_native_files(workspace, record, err)) ||
            !tree_remove(folder, err))
            return false;
    }
    for (size_t i = json_array_size(workspace->records); i--;)
        if (!json_object_get(kept, json_get_text(json_array_get(workspace->records, i), "id")))
            json_array_remove(workspace->records, i);
    return true;
}
