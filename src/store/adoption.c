#include "store/adoption.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/manifest.h"
#include "store/record_json.h"

#include <string.h>

/* The start of `relative` that a pass could have as its place, or NULL. */
static char *place_of(const char *relative)
{
    const char *end = strchr(relative, '/');
    if (end && text_starts_with(relative, COLLECTION_INTERNAL "/"))
        end = strchr(end + 1, '/');
    AUTO_FREE char *place = end ? xstrndup(relative, (size_t)(strchrnul(end + 1, '/') - relative)) : NULL;
    return place && journal_is_place(place) ? STEAL(&place) : NULL;
}

/* With the manifest's hash where it has one, so that damage is not adopted as sound. False for a file that is gone. */
static bool describe_file(struct workspace *workspace, const char *relative, struct native_file *out)
{
    struct error ignored;
    struct file_stamp stamp;
    AUTO_FREE char *path = tree_contained_path(workspace->root, relative, &ignored);
    if (!path || !file_stamp_read(path, &stamp))
        return false;
    json_auto_t *key = json_text(relative);
    const json_t *listed = json_object_get(json_object_get(workspace->manifest, "files"), json_string_value(key));
    struct digest digest;
    if (!listed && !hash_cache_file(&workspace->hashes, path, &digest, &ignored))
        return false;
    *out = listed ? record_file_from_json(relative, listed)
                  : (struct native_file){xstrdup(relative), stamp.size_bytes, digest_pack(&digest)};
    return true;
}

/* A place that is a file has its folder as the entry's `result_dir`. */
static bool rests_on(const struct workspace *workspace, enum block block, const struct pass_record *record)
{
    AUTO_FREE char *result_dir = json_get_bytes(manifest_data_entry(workspace->manifest, block), "result_dir");
    const char *place = record->files.place;
    if (!result_dir || !place)
        return false;
    AUTO_FREE char *parent = record_has_file(record, place) ? path_parent(place) : NULL;
    return path_below(place, result_dir) || text_equal(parent, result_dir);
}

static bool adopt(struct workspace *workspace, const char *place, const struct strvec *files, struct error *err)
{
    struct pass_record *record = journal_new_record(&workspace->journal, "adopted");
    record->adopted = true;
    record->blocks = BLOCK_ALL;
    record->files.place = xstrdup(place);
    VECTOR_EACH (relative, files) {
        struct native_file file;
        if (path_below(place, *relative) && describe_file(workspace, *relative, &file))
            *VECTOR_PUSH(&record->files.list) = file;
    }
    BLOCK_EACH (block, BLOCK_ALL)
        record->verdict.blocks[block].status = rests_on(workspace, block, record) ? STATUS_OK : STATUS_UNAVAILABLE;
    AUTO_FREE char *folder = journal_path(&workspace->journal, record, "");
    return !record->files.list.count || (tree_create(folder, err) && journal_finish(&workspace->journal, record, err));
}

bool adoption_take_over(struct workspace *workspace, struct error *err)
{
    AUTO_INTERN places = {0};
    VECTOR_EACH (record, &workspace->journal.records) {
        const struct record_files *files = &(*record)->files;
        intern_add_text(&places, files->place ? files->place : "");
        intern_add_text(&places, files->mirror ? files->mirror : "");
    }
    struct error ignored;
    AUTO_STRVEC files = {0};
    collection_list_native_files(workspace->root, workspace->manifest, &files, &ignored);
    VECTOR_EACH (relative, &files) {
        AUTO_FREE char *place = place_of(*relative);
        size_t known_count = places.keys.count;
        if (place && intern_add_text(&places, place) == known_count && !adopt(workspace, place, &files, err))
            return false;
    }

    VECTOR_EACH (record, &workspace->journal.records)
        BLOCK_EACH (block, BLOCK_ALL)
            if ((*record)->adopted && rests_on(workspace, block, *record))
                json_put(manifest_data_entry(workspace->manifest, block), "pass_ids", json_pack("[s]", (*record)->id));
    return true;
}
