#include "store/archive/pack.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/archive/archive.h"
#include "store/archive/restate.h"
#include "store/collection.h"
#include "store/ledger.h"
#include "store/sums.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 2 << 20 };

struct packer {
    const char *root;
    const struct pack_filter *filter;
    struct archive_writer *writer;
    char *top_folder;
    char *blocks; /* two */
    struct strbuf sums;
    json_t *left_out;
    size_t packed_count;
};

static void packer_release(struct packer *packer)
{
    archive_writer_free(&packer->writer);
    free(packer->top_folder);
    free(packer->blocks);
    strbuf_release(&packer->sums);
    json_decref(packer->left_out);
}

/* Not the folder's own name: moving a collection must not change its archive. */
static char *top_folder_of(const json_t *manifest)
{
    AUTO_FREE char *name = json_get_bytes(json_object_get(manifest, "case"), "name");
    return name && *name && *name != '.' && !strpbrk(name, "/\\") ? STEAL(&name) : xstrdup("collection");
}

static bool begin_entry(struct packer *packer, const char *relative, uint64_t size_bytes, struct error *err)
{
    AUTO_FREE char *name = path_join(packer->top_folder, relative);
    packer->packed_count++;
    return archive_writer_begin(packer->writer, name, size_bytes, err);
}

/* A file on its way through two blocks. */
struct feed {
    int descriptor;
    uint64_t unread_bytes;
    struct hasher *hasher;
    char *block; /* being hashed and compressed */
    size_t length;
    char *next_block;
    ssize_t next_length;
    int read_errno;
};

static void *hash_and_read_on(void *context)
{
    struct feed *feed = context;
    hasher_add(feed->hasher, feed->block, feed->length);
    size_t wanted = feed->unread_bytes < BLOCK_BYTES ? feed->unread_bytes : BLOCK_BYTES;
    feed->next_length = wanted ? read(feed->descriptor, feed->next_block, wanted) : 0;
    feed->read_errno = errno;
    return NULL;
}

/* A full block is worth a thread, which hashes it and reads the next while this one compresses it. */
static bool add_block(struct packer *packer, struct feed *feed, struct error *err)
{
    pthread_t thread;
    bool aside = feed->length == BLOCK_BYTES && pthread_create(&thread, NULL, hash_and_read_on, feed) == 0;
    bool added = archive_writer_add(packer->writer, feed->block, feed->length, err);
    if (aside)
        pthread_join(thread, NULL);
    else
        hash_and_read_on(feed);
    return added;
}

/* The digest is of the very bytes that were packed. */
static bool add_file(struct packer *packer, const char *path, const char *relative, uint64_t size_bytes,
                     struct digest *digest, struct error *err)
{
    AUTO_CLOSE int descriptor = file_open(path, err);
    if (descriptor < 0 || !begin_entry(packer, relative, size_bytes, err))
        return false;
    AUTO_HASHER hasher = {0};
    struct feed feed = {descriptor, size_bytes, &hasher, .block = packer->blocks,
                        .next_block = packer->blocks + BLOCK_BYTES};
    while (feed.length || feed.unread_bytes) {
        if (!add_block(packer, &feed, err))
            return false;
        errno = feed.read_errno;
        if (feed.next_length < 0)
            return fail_errno(err, "cannot read %s", path);
        if (feed.next_length == 0 && feed.unread_bytes)
            return fail(err, ERROR_INPUT, "%s shrank while it was packed; try again", path);
        char *spent = feed.block;
        feed.block = feed.next_block;
        feed.next_block = spent;
        feed.length = (size_t)feed.next_length;
        feed.unread_bytes -= feed.length;
    }
    *digest = hasher_finish(&hasher);
    sums_add_line(&packer->sums, relative, digest->hex);
    return true;
}

static bool omit_file(struct packer *packer, const char *path, const char *relative, uint64_t size_bytes,
                      const char *reason, struct digest *digest, struct error *err)
{
    if (!hash_file(path, digest, err))
        return false;
    json_put(packer->left_out, relative,
             json_pack("{ss sI ss}", "reason", reason, "size", (json_int_t)size_bytes, "sha256", digest->hex));
    return true;
}

static bool fail_damaged(const struct packer *packer, const char *relative, const char *how, struct error *err)
{
    return fail(err, ERROR_INPUT,
                "%s is damaged, so it was not packed: %s %s. `verify` lists all damage; collect again", packer->root,
                relative, how);
}

static bool pack_entry(struct packer *packer, const struct ledger_entry *entry, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(packer->root, entry->path, err);
    if (!path)
        return false;
    struct stat status;
    if (stat(path, &status) != 0) {
        if (entry->left_out)
            json_put_shared(packer->left_out, entry->path, entry->left_out);
        return entry->left_out || fail_damaged(packer, entry->path, "is missing", err);
    }
    const char *reason = packer->filter->reason_to_omit(path, entry->path, packer->filter->context);
    struct digest digest;
    if (reason ? !omit_file(packer, path, entry->path, (uint64_t)status.st_size, reason, &digest, err)
               : !add_file(packer, path, entry->path, (uint64_t)status.st_size, &digest, err))
        return false;
    return !ledger_contradiction(entry, &digest) || fail_damaged(packer, entry->path, "differs from its hash", err);
}

static bool add_text(struct packer *packer, const char *name, const char *text, struct error *err)
{
    return begin_entry(packer, name, strlen(text), err) && archive_writer_add(packer->writer, text, strlen(text), err);
}

static bool add_document(struct packer *packer, const char *name, const json_t *document, struct error *err)
{
    AUTO_FREE char *dumped = json_dumps(document, JSON_INDENT(2) | JSON_SORT_KEYS);
    AUTO_FREE char *text = xasprintf("%s\n", dumped);
    sums_add_line(&packer->sums, name, hash_bytes(text, strlen(text)).hex);
    return add_text(packer, name, text, err);
}

/* It comes after the other files, when it is known which are left out. */
static bool add_manifest(struct packer *packer, struct ledger *ledger, struct error *err)
{
    const struct ledger_entry *entry = ledger_entry(ledger, COLLECTION_MANIFEST);
    if (!restate_manifest(ledger->manifest, packer->left_out))
        return pack_entry(packer, entry, err);
    AUTO_FREE char *path = path_join(packer->root, COLLECTION_MANIFEST);
    struct digest digest;
    if (!hash_file(path, &digest, err))
        return false;
    return ledger_contradiction(entry, &digest) ? fail_damaged(packer, entry->path, "differs from its hash", err)
                                                : add_document(packer, COLLECTION_MANIFEST, ledger->manifest, err);
}

static bool add_lists(struct packer *packer, struct error *err)
{
    json_auto_t *list = json_pack("{ss sO}", "schema", LEDGER_LEFT_OUT_SCHEMA, "files", packer->left_out);
    return add_document(packer, LEDGER_LEFT_OUT, list, err) &&
           add_text(packer, COLLECTION_SUMS, packer->sums.data, err);
}

/* What is there now, and what the records say should be. */
static bool list_files(const char *root, struct ledger *ledger, struct strvec *out, struct error *err)
{
    AUTO_STRVEC present = {0};
    if (!collection_list_files(root, ledger->manifest, &present, err))
        return false;
    VECTOR_EACH (path, &present)
        ledger_entry(ledger, *path);
    VECTOR_EACH (entry, &ledger->entries)
        if (!text_equal(entry->path, LEDGER_LEFT_OUT) && !text_equal(entry->path, COLLECTION_SUMS) &&
            !text_equal(entry->path, COLLECTION_MANIFEST))
            strvec_push(out, entry->path);
    strvec_sort(out);
    return true;
}

bool pack_collection(const char *root, const char *archive_path, const struct pack_filter *filter,
                     struct pack_outcome *outcome, struct error *err)
{
    AUTO_LEDGER ledger = {0};
    AUTO_STRVEC files = {0};
    if (!ledger_open(&ledger, root, err) || !list_files(root, &ledger, &files, err))
        return false;
    AUTO(packer_release)
    struct packer packer = {
        .root = root,
        .filter = filter,
        .top_folder = top_folder_of(ledger.manifest),
        .blocks = xmalloc(2 * BLOCK_BYTES),
        .left_out = json_object(),
    };
    if (!archive_writer_open(archive_path, &packer.writer, err))
        return false;
    VECTOR_EACH (relative, &files)
        if (!pack_entry(&packer, ledger_entry(&ledger, *relative), err))
            return false;
    if (!add_manifest(&packer, &ledger, err) || !add_lists(&packer, err) || !archive_writer_commit(packer.writer, err))
        return false;
    *outcome = (struct pack_outcome){packer.packed_count, json_object_size(packer.left_out)};
    return true;
}
