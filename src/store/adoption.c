#include "store/adoption.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/journal.h"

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

/* The manifest's hash where it has one, so that damage is not adopted as sound. NULL for a file that is gone. */
static json_t *describe_file(struct workspace *workspace, const char *relative)
{
    struct error ignored;
    struct digest digest;
    struct file_stamp stamp;
    AUTO_FREE char *path = tree_contained_path(workspace->root, relative, &ignored);
    if (!path || !file_stamp_read(path, &stamp))
        return NULL;
    json_auto_t *key = json_text(relative);
    json_t *listed = json_object_get(json_object_get(workspace->manifest, "files"), json_string_value(key));
    if (listed)
        return json_incref(listed);
    return hash_cache_file(&workspace->hashes, path, &digest, &ignored)
               ? json_pack("{sIss}", "size", (json_int_t)stamp.size_bytes, "sha256", digest.hex)
               : NULL;
}

/* {place: {relative path: {size, sha256}}} for the places that no record has. */
static json_t *find_strays(struct workspace *workspace)
{
    AUTO_STRVEC known = {0};
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (workspace->records, index, record)
        json_get_texts(record, "places", &known);
    AUTO_INTERN places = {0};
    VECTOR_EACH (place, &known)
        intern_add_text(&places, *place);

    struct error ignored;
    AUTO_STRVEC files = {0};
    collection_list_native_files(workspace->root, workspace->manifest, &files, &ignored);
    json_t *strays = json_object();
    VECTOR_EACH (relative, &files) {
        AUTO_FREE char *place = place_of(*relative);
        bool is_stray = place && intern_find(&places, place, strlen(place)) == INTERN_ABSENT;
        json_t *file = is_stray ? describe_file(workspace, *relative) : NULL;
        if (!file)
            continue;
        json_auto_t *key = json_text(place);
        if (!json_object_get(strays, json_string_value(key)))
            json_put(strays, place, json_object());
        json_put(json_object_get(strays, json_string_value(key)), *relative, file);
    }
    return strays;
}

/* `holder` is a block's entry, or its `last_good`. A place that is a file has its folder as `result_dir`. */
static bool rests_on(const json_t *holder, const json_t *record)
{
    const char *result_dir = json_get_text(holder, "result_dir");
    const char *place = record_place(record);
    if (!result_dir || !place)
        return false;
    AUTO_FREE char *parent = json_object_get(json_object_get(record, "files"), place) ? path_parent(place) : NULL;
    return path_below(place, result_dir) || text_equal(parent, result_dir);
}

static json_t *holder_of(const struct workspace *workspace, enum block block)
{
    json_t *entry = json_object_get(json_object_get(workspace->manifest, "blocks"), block_rows[block].id);
    return status_is_usable(status_find(json_get_text(entry, "status"))) ? entry : json_object_get(entry, "last_good");
}

static bool adopt(struct workspace *workspace, const char *place, json_t *files, struct error *err)
{
    json_auto_t *record = journal_new_record(workspace);
    json_auto_t *rest =
        json_pack("{ss sb s[s] sO s{}}", "name", "adopted", "adopted", true, "places", place, "files", files, "blocks");
    json_object_update(record, rest);
    BLOCK_EACH (block, BLOCK_ALL) {
        enum block_status status = rests_on(holder_of(workspace, block), record) ? STATUS_OK : STATUS_UNAVAILABLE;
        json_put(json_object_get(record, "blocks"), block_rows[block].id,
                 json_pack("{ss}", "status", status_name(status)));
    }
    AUTO_FREE char *folder = journal_path(workspace, record, "");
    return tree_create(folder, err) && journal_finish(workspace, record, err);
}

bool adoption_take_over(struct workspace *workspace, struct error *err)
{
    json_auto_t *strays = find_strays(workspace);
    const char *place = NULL;
    json_t *files = NULL;
    json_object_foreach (strays, place, files)
        if (!adopt(workspace, place, files, err))
            return false;

    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (workspace->records, index, record)
        BLOCK_EACH (block, json_get_bool(record, "adopted") ? BLOCK_ALL : 0)
            if (rests_on(holder_of(workspace, block), record))
                json_put(holder_of(workspace, block), "pass_ids", json_pack("[O]", json_object_get(record, "id")));
    return true;
}
