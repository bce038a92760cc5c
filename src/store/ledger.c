#include "store/ledger.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/collection.h"
#include "store/sums.h"

#include <stdlib.h>
#include <string.h>

struct ledger_entry *ledger_entry(struct ledger *ledger, const char *path)
{
    size_t index = intern_add_text(&ledger->paths, path);
    if (index == ledger->entries.count)
        VECTOR_PUSH(&ledger->entries)->path = ledger->paths.keys.items[index].bytes;
    return &ledger->entries.items[index];
}

static struct ledger_entry *entry_of_json(struct ledger *ledger, const char *encoded)
{
    AUTO_FREE char *path = json_bytes(encoded);
    return ledger_entry(ledger, path);
}

/* The reference collector records no hashes, but the artifacts that it names must at least exist. */
static void add_artifacts(struct ledger *ledger, json_t *artifacts)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (artifacts, key, value) {
        if (json_is_string(value))
            entry_of_json(ledger, json_string_value(value));
        add_artifacts(ledger, value);
    }
}

static bool add_manifest(struct ledger *ledger, const char *root, struct error *err)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(ledger->manifest, "files"), key, value) {
        const char *hex = json_get_text(value, "sha256");
        struct digest *digest = &entry_of_json(ledger, key)->by_manifest;
        if (!hex || strlen(hex) != sizeof(digest->hex) - 1)
            return fail(err, ERROR_INPUT, "%s/" COLLECTION_MANIFEST " has no SHA-256 for \"%s\"; collect again", root,
                        key);
        memcpy(digest->hex, hex, sizeof(digest->hex));
    }
    json_object_foreach (json_object_get(ledger->manifest, "blocks"), key, value)
        add_artifacts(ledger, json_object_get(value, "artifacts"));
    return true;
}

static void add_sum(const char *path, const struct digest *digest, void *ledger)
{
    ledger_entry(ledger, path)->by_sums = *digest;
}

static bool add_sums(struct ledger *ledger, const char *root, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(root, COLLECTION_SUMS, err);
    if (!path || !path_exists(path))
        return path != NULL;
    if (!sums_read(path, add_sum, ledger, err))
        return false;
    return *ledger_entry(ledger, COLLECTION_MANIFEST)->by_sums.hex ||
           fail(err, ERROR_INPUT,
                "%s does not list " COLLECTION_MANIFEST ", so it is cut short or another's; "
                "restore it, or remove it to check by the manifest alone",
                path);
}

static bool add_left_out(struct ledger *ledger, const char *root, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(root, LEDGER_LEFT_OUT, err);
    if (!path || !path_exists(path))
        return path != NULL;
    if (!json_read_file(path, &ledger->left_out, err))
        return false;
    const char *key = NULL;
    json_t *record = NULL;
    json_object_foreach (json_object_get(ledger->left_out, "files"), key, record) {
        struct ledger_entry *entry = entry_of_json(ledger, key);
        /* A later run in an unpacked archive may have written another file of that name. */
        if (!*entry->by_sums.hex &&
            (!*entry->by_manifest.hex || text_equal(entry->by_manifest.hex, json_get_text(record, "sha256"))))
            entry->left_out = record;
    }
    return true;
}

/* Without the lock, as on a read-only disk, a writer can only make the check fail. */
static void wait_for_writer(struct ledger *ledger, const char *root)
{
    struct error ignored;
    AUTO_FREE char *path = tree_contained_path(root, COLLECTION_LOCK, &ignored);
    if (path && path_is_file(path))
        lock_acquire(&ledger->lock, path, LOCK_MODE_SHARED, root, &ignored);
}

bool ledger_open(struct ledger *ledger, const char *root, struct error *err)
{
    wait_for_writer(ledger, root);
    return collection_read_manifest(root, &ledger->manifest, err) && add_manifest(ledger, root, err) &&
           add_sums(ledger, root, err) && add_left_out(ledger, root, err);
}

const char *ledger_contradiction(const struct ledger_entry *entry, const struct digest *actual)
{
    if (*entry->by_manifest.hex && !text_equal(entry->by_manifest.hex, actual->hex))
        return "the manifest";
    return *entry->by_sums.hex && !text_equal(entry->by_sums.hex, actual->hex) ? COLLECTION_SUMS : NULL;
}

void ledger_release(struct ledger *ledger)
{
    json_decref(ledger->manifest);
    json_decref(ledger->left_out);
    free(ledger->entries.items);
    intern_release(&ledger->paths);
    lock_release(&ledger->lock);
    *ledger = (struct ledger){0};
}
