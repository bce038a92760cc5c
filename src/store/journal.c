#include "store/journal.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/collection.h"
#include "store/record_json.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_NAME "record.json"
/* The record of a pass that is not yet judged. On ext4, a rename over an existing file starts writing to the disk. */
#define CLAIM_NAME "claim.json"

static void list_ids(const struct journal *journal, struct strvec *ids)
{
    struct error ignored;
    AUTO_STRVEC names = {0};
    AUTO_FREE char *folder = tree_contained_path(journal->root, COLLECTION_JOURNAL, &ignored);
    if (folder)
        tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names)
        if (strlen(*name) == 8 && strspn(*name, "0123456789") == 8)
            strvec_push(ids, *name);
}

/* NULL if the folder has none of its own. */
static struct pass_record *read_record(struct journal *journal, const char *id, const char *name)
{
    struct error ignored;
    AUTO_FREE char *relative = xasprintf(COLLECTION_JOURNAL "/%s/%s", id, name);
    AUTO_FREE char *path = tree_contained_path(journal->root, relative, &ignored);
    json_auto_t *document = NULL;
    if (!path || !json_read_file(path, &document, &ignored))
        return NULL;
    struct pass_record *record = *VECTOR_PUSH(&journal->owned) = record_from_json(document);
    return text_equal(record->id, id) ? record : NULL;
}

bool journal_is_place(const char *relative)
{
    AUTO_FREE char *parent = path_parent(relative);
    bool holds_passes = text_equal(parent, COLLECTION_PREFLIGHT);
    BLOCK_EACH (block, BLOCK_ALL)
        holds_passes |= text_equal(parent, block_rows[block].folder);
    return holds_passes && !strchr("./", *path_name(relative));
}

static bool is_below(const char *place, const char *relative)
{
    return place && path_below(place, relative);
}

/* An edited record could otherwise list files that another one owns, and that go when that one does. */
static bool keeps_to_its_places(const struct pass_record *record)
{
    const struct record_files *files = &record->files;
    if (record_location(record) && !(is_below(files->place, record_location(record)) && journal_is_place(files->place)))
        return false;
    VECTOR_EACH (file, &files->list)
        if (!is_below(files->place, file->path) && !is_below(files->mirror, file->path))
            return false;
    return true;
}

void journal_load(struct journal *journal, const char *root)
{
    journal->root = root;
    AUTO_STRVEC ids = {0};
    list_ids(journal, &ids);
    VECTOR_EACH (id, &ids) {
        struct pass_record *record = read_record(journal, *id, RECORD_NAME);
        if (record && record->finished && record->blocks && record->name && !strchr(record->name, '/') &&
            keeps_to_its_places(record))
            *VECTOR_PUSH(&journal->records) = record;
    }
}

struct pass_record *journal_new_record(struct journal *journal, const char *name)
{
    AUTO_STRVEC ids = {0};
    list_ids(journal, &ids);
    struct pass_record *record = *VECTOR_PUSH(&journal->owned) = xcalloc(1, sizeof(*record));
    snprintf(record->id, sizeof(record->id), "%08ld", ids.count ? strtol(ids.items[ids.count - 1], NULL, 10) + 1 : 1);
    record->name = xstrdup(name);
    return record;
}

char *journal_path(const struct journal *journal, const struct pass_record *record, const char *name)
{
    AUTO_FREE char *folder = xasprintf("%s/" COLLECTION_JOURNAL "/%s", journal->root, record->id);
    return path_join(folder, name);
}

bool journal_begin(const struct journal *journal, const struct pass_record *record, struct error *err)
{
    AUTO_FREE char *run = journal_path(journal, record, "run");
    return tree_create_parent(run, err) && (mkdir(run, 0700) == 0 || fail_errno(err, "cannot create %s", run));
}

static bool save_record(const struct journal *journal, const struct pass_record *record, struct error *err)
{
    AUTO_FREE char *path = journal_path(journal, record, record->finished ? RECORD_NAME : CLAIM_NAME);
    return record_write(record, path, err);
}

/* `folder` may be NULL. */
static bool is_taken(const struct journal *journal, const char *folder, const char *name)
{
    if (!folder)
        return false;
    struct stat status;
    AUTO_FREE char *relative = path_join(folder, name);
    AUTO_FREE char *path = path_join(journal->root, relative);
    /* An older record whose files are gone would still remove whatever took their place. */
    VECTOR_EACH (record, &journal->records)
        if (text_equal((*record)->files.place, relative) || text_equal((*record)->files.mirror, relative))
            return true;
    return lstat(path, &status) == 0;
}

static char *free_name(const struct journal *journal, const char *folder, const char *mirror_folder)
{
    for (long number = 1;; number++) {
        AUTO_FREE char *name = xasprintf("run-%ld", number);
        if (!is_taken(journal, folder, name) && !is_taken(journal, mirror_folder, name))
            return STEAL(&name);
    }
}

static bool is_there_already(const struct journal *journal, const char *folder, const char *path)
{
    struct error ignored;
    struct digest ours;
    struct digest theirs;
    AUTO_FREE char *relative = path_join(folder, path_name(path));
    AUTO_FREE char *target = tree_contained_path(journal->root, relative, &ignored);
    if (!target || !path_is_file(target))
        return false;
    VECTOR_EACH (record, &journal->records)
        if (text_equal((*record)->files.place, relative))
            return hash_file(path, &ours, &ignored) && hash_file(target, &theirs, &ignored) &&
                   text_equal(ours.hex, theirs.hex);
    return false;
}

/* The regular files at `place`, which is a file, a folder or NULL, by their paths in the collection. */
static bool list_place(const struct journal *journal, const char *place, struct strvec *out, struct error *err)
{
    if (!place)
        return true;
    AUTO_FREE char *path = tree_contained_path(journal->root, place, err);
    AUTO_STRVEC names = {0};
    if (!path || (path_is_folder(path) && !tree_list_files(path, &names, err)))
        return false;
    if (path_is_file(path))
        strvec_push(out, place);
    VECTOR_EACH (name, &names) {
        strvec_take(out, path_join(place, *name));
        free(STEAL(name));
    }
    return true;
}

static bool link_mirror(const struct journal *journal, const struct record_files *files, struct error *err)
{
    AUTO_STRVEC names = {0};
    if (!list_place(journal, files->place, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *from = path_join(journal->root, *name);
        AUTO_FREE char *to = xasprintf("%s/%s%s", journal->root, files->mirror, *name + strlen(files->place));
        if (!tree_create_parent(to, err) || !file_link(from, to, err))
            return false;
    }
    return true;
}

bool journal_place(const struct journal *journal, struct pass_record *record, struct error *err)
{
    AUTO_FREE char *run = journal_path(journal, record, "run");
    AUTO_STRVEC entries = {0};
    if (!tree_list_names(run, &entries, err))
        return false;
    if (!entries.count)
        return true;

    const char *folder = block_rows[record_first_block(record)].folder;
    const char *mirror_folder = record->role == PASS_CANARY ? COLLECTION_PREFLIGHT : NULL;
    AUTO_FREE char *only = entries.count == 1 ? path_join(run, entries.items[0]) : NULL;
    struct stat status;
    bool hoist = only && lstat(only, &status) == 0 && !S_ISLNK(status.st_mode) &&
                 !is_taken(journal, folder, entries.items[0]) && !is_taken(journal, mirror_folder, entries.items[0]);
    hoist |= only && !record->command.ran && is_there_already(journal, folder, only);
    AUTO_FREE char *name = hoist ? xstrdup(entries.items[0]) : free_name(journal, folder, mirror_folder);
    struct record_files *files = &record->files;
    files->place = path_join(folder, name);
    files->mirror = mirror_folder ? path_join(mirror_folder, name) : NULL;
    if (only && !hoist && path_is_file(only))
        files->lone_file = path_join(files->place, entries.items[0]);

    AUTO_FREE char *target = path_join(journal->root, files->place);
    AUTO_FREE char *parent = path_parent(target);
    if (!save_record(journal, record, err) || !tree_create(parent, err))
        return false;
    /* Private while the profiler wrote in it; now as readable as the rest of the collection. */
    if (!hoist && stat(parent, &status) == 0)
        chmod(run, status.st_mode & 07777);
    if (rename(hoist ? only : run, target) != 0)
        return fail_errno(err, "cannot move the profiler's output to %s", target);
    return !files->mirror || link_mirror(journal, files, err);
}

struct place_listing {
    const char *place;
    native_file_list *files;
    struct error *err;
    bool failed;
};

static bool list_native(struct place_listing *listing, int folder, const char *path, const char *below_place)
{
    struct digest digest;
    uint64_t size_bytes = 0;
    listing->failed = !hash_small_file(folder, path, &digest, &size_bytes, listing->err);
    if (!listing->failed)
        *VECTOR_PUSH(listing->files) =
            (struct native_file){path_join(listing->place, below_place), size_bytes, digest_pack(&digest)};
    return !listing->failed;
}

static enum tree_step list_entry(const struct tree_entry *entry, void *listing)
{
    return entry->kind != TREE_FILE || list_native(listing, entry->folder_descriptor, entry->path, entry->relative)
               ? TREE_CONTINUE
               : TREE_STOP;
}

static bool list_natives(const struct journal *journal, struct place_listing listing)
{
    if (!listing.place)
        return true;
    AUTO_FREE char *path = tree_contained_path(journal->root, listing.place, listing.err);
    if (path && path_is_folder(path))
        return tree_walk(path, list_entry, &listing, listing.err) && !listing.failed;
    return path && (!path_is_file(path) || list_native(&listing, AT_FDCWD, path, ""));
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const struct native_file *)left)->path, ((const struct native_file *)right)->path);
}

bool journal_list_files(const struct journal *journal, struct pass_record *record, struct error *err)
{
    struct record_files *files = &record->files;
    bool listed = list_natives(journal, (struct place_listing){files->place, &files->list, err, false}) &&
                  list_natives(journal, (struct place_listing){files->mirror, &files->list, err, false});
    VECTOR_SORT(&files->list, by_path);
    return listed;
}

bool journal_hash_files(const struct journal *journal, struct hash_cache *hashes, struct pass_record *record,
                        struct error *err)
{
    static const struct packed_digest unhashed;
    struct digest digest;
    VECTOR_EACH (file, &record->files.list) {
        if (memcmp(&file->sha256, &unhashed, sizeof(unhashed)) != 0)
            continue;
        AUTO_FREE char *path = path_join(journal->root, file->path);
        if (!hash_cache_file(hashes, path, &digest, err))
            return false;
        file->sha256 = digest_pack(&digest);
    }
    /* SHA256SUMS will want this one, which can be large. */
    struct error ignored;
    AUTO_FREE char *log = journal_path(journal, record, "stdout.log");
    if (collection_sums_cover(log))
        hash_cache_own_file(hashes, log, &digest, &ignored);
    return true;
}

bool journal_finish(struct journal *journal, struct pass_record *record, struct error *err)
{
    record->finished = true;
    *VECTOR_PUSH(&journal->records) = record;
    if (!save_record(journal, record, err))
        return false;
    AUTO_FREE char *claim = journal_path(journal, record, CLAIM_NAME);
    unlink(claim);
    return true;
}

static bool files_are_intact(const struct journal *journal, struct hash_cache *hashes, const native_file_list *files)
{
    VECTOR_EACH (file, files) {
        struct error ignored;
        struct digest digest;
        uint64_t size_bytes = 0;
        AUTO_FREE char *path = tree_contained_path(journal->root, file->path, &ignored);
        if (!path || !hash_small_file(AT_FDCWD, path, &digest, &size_bytes, &ignored) ||
            (!*digest.hex && !hash_cache_file(hashes, path, &digest, &ignored)) ||
            !text_equal(digest.hex, digest_unpack(&file->sha256).hex))
            return false;
    }
    return true;
}

bool journal_record_is_intact(const struct journal *journal, struct hash_cache *hashes, struct pass_record *record)
{
    if (record->files.state == FILES_UNCHECKED)
        record->files.state = files_are_intact(journal, hashes, &record->files.list) ? FILES_INTACT : FILES_DAMAGED;
    return record->files.state == FILES_INTACT;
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

/* A finished pass owns the files it lists. An unfinished one was never published, so all at its places is its own. */
static bool clear_place(const struct journal *journal, const struct pass_record *record, const char *place,
                        struct error *err)
{
    struct error ignored;
    AUTO_FREE char *path =
        place && journal_is_place(place) ? tree_contained_path(journal->root, place, &ignored) : NULL;
    if (!path)
        return true;
    VECTOR_EACH (file, &record->files.list)
        if (path_below(place, file->path) && !collection_remove_file(journal->root, file->path, err))
            return false;
    if (!record->finished && !tree_remove(path, err))
        return false;
    remove_empty_folders(path);
    return true;
}

/* A pass that was killed before its move never held the name, and copies of the same bytes share theirs. */
static bool holds_its_place(const struct journal *journal, const record_list *kept, const struct pass_record *leaving)
{
    VECTOR_EACH (record, &journal->records)
        if (text_equal((*record)->files.place, leaving->files.place) &&
            (!leaving->finished || record_list_has(kept, *record)))
            return false;
    return true;
}

bool journal_sweep(struct journal *journal, const record_list *kept, struct error *err)
{
    AUTO_STRVEC ids = {0};
    AUTO_RECORDS staying = {0};
    list_ids(journal, &ids);
    VECTOR_EACH (id, &ids) {
        struct pass_record *record = record_list_find(&journal->records, *id);
        if (record && record_list_has(kept, record)) {
            *VECTOR_PUSH(&staying) = record;
            continue;
        }
        record = record ? record : read_record(journal, *id, RECORD_NAME);
        record = record ? record : read_record(journal, *id, CLAIM_NAME);
        if (record && holds_its_place(journal, kept, record) &&
            (!clear_place(journal, record, record->files.place, err) ||
             !clear_place(journal, record, record->files.mirror, err)))
            return false;
        AUTO_FREE char *folder = xasprintf("%s/" COLLECTION_JOURNAL "/%s", journal->root, *id);
        if (!tree_remove(folder, err))
            return false;
    }
    record_list_release(&journal->records);
    journal->records = staying;
    staying = (record_list){0};
    return true;
}

void journal_release(struct journal *journal)
{
    VECTOR_EACH (record, &journal->owned)
        record_free(*record);
    record_list_release(&journal->owned);
    record_list_release(&journal->records);
}
