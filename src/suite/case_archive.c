#include "suite/case_archive.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/fingerprint.h"
#include "result/result_pack.h"
#include "store/collection.h"

#include <stdlib.h>

/* SHA256SUMS is rewritten after every change to a collection. */
static struct digest archive_stamp(const struct suite_case *which, const char *archive_path)
{
    AUTO_HASHER hasher = {0};
    AUTO_FREE char *sums = path_join(which->collection_root, COLLECTION_SUMS);
    fingerprint_add_write_time(&hasher, sums);
    fingerprint_add_write_time(&hasher, archive_path);
    hasher_add_text(&hasher, getenv("SOURCE_DATE_EPOCH"));
    return hasher_finish(&hasher);
}

bool case_archive_update(const struct suite_case *which, struct error *err)
{
    const char *format = which->archive_format ? which->archive_format : "tar.zst";
    AUTO_FREE char *path = xasprintf("%s.%s", which->collection_root, format);
    AUTO_FREE char *state_path = path_join(which->work_folder, "archive.json");
    json_auto_t *state = NULL;
    struct error ignored;
    if (json_read_file(state_path, &state, &ignored) &&
        text_equal(json_get_text(state, "stamp"), archive_stamp(which, path).hex))
        return true;

    struct pack_outcome outcome;
    if (!text_equal(format, "none") &&
        !result_pack(which->collection_root, path, &(struct pack_options){0}, &outcome, err))
        return false;
    const char *old_format = json_get_text(state, "format");
    AUTO_FREE char *old_path = xasprintf("%s.%s", which->collection_root, old_format ? old_format : format);
    if (!text_equal(old_path, path) && path_is_file(old_path) && !tree_remove(old_path, err))
        return false;
    json_auto_t *fresh = json_pack("{ss so}", "stamp", archive_stamp(which, path).hex, "format", json_text(format));
    return json_write_file(state_path, fresh, err);
}
