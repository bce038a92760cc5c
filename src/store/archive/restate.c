#include "store/archive/restate.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/feature.h"

/* Returns whether it named a file that is left out. */
static bool drop_artifacts(json_t *artifacts, const json_t *left_out)
{
    bool dropped = false;
    for (void *at = json_object_iter(artifacts); at; at = json_object_iter_next(artifacts, at)) {
        const char *path = json_string_value(json_object_iter_value(at));
        if (path && json_object_get(left_out, path))
            dropped |= json_object_iter_set_new(artifacts, at, json_null()) == 0;
    }
    return dropped;
}

static bool lacks_source(const json_t *left_out)
{
    for (void *at = json_object_iter((json_t *)left_out); at; at = json_object_iter_next((json_t *)left_out, at))
        if (text_equal(json_get_text(json_object_iter_value(at), "reason"), "source"))
            return true;
    return false;
}

/* For a block that has lost a file. STATUS_OK if what remains holds all of it. */
static enum block_status status_of_remains(enum block block, const json_t *artifacts)
{
    bool has_tables = json_object_size(json_object_get(artifacts, "csv"));
    if (json_get_text(artifacts, "trace") || (has_tables && (block == BLOCK_RAW_DATA || block == BLOCK_DISCOVERY)))
        return STATUS_OK;
    return has_tables && block != BLOCK_SOURCE && block != BLOCK_WARP_STALL ? STATUS_PARTIAL : STATUS_UNAVAILABLE;
}

bool restate_manifest(json_t *manifest, const json_t *left_out)
{
    bool changed = false;
    BLOCK_EACH (block, BLOCK_ALL) {
        json_t *entry = json_object_get(json_object_get(manifest, "blocks"), block_rows[block].id);
        json_t *artifacts = json_object_get(entry, "artifacts");
        const char *was = json_get_text(entry, "status");
        if (!was || !status_is_usable(status_find(was)))
            continue;
        bool dropped = drop_artifacts(artifacts, left_out);
        enum block_status status = dropped ? status_of_remains(block, artifacts)
                                   : block == BLOCK_SOURCE && lacks_source(left_out) ? STATUS_PARTIAL
                                                                                     : STATUS_OK;
        changed |= dropped || status != STATUS_OK;
        if (status == STATUS_OK)
            continue;
        if (!json_object_get(entry, "status_before_packing"))
            json_put_text(entry, "status_before_packing", was);
        json_put_text(entry, "status", status_name(status));
        json_put_text(entry, "reason", "the files that hold source text were left out when the collection was packed");
    }
    return changed;
}
