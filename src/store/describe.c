#include "store/describe.h"

#include "base/json.h"
#include "base/text.h"

static void add_gaps(const json_t *manifest, struct profile *profile)
{
    json_object_update(profile->gaps, json_object_get(manifest, "gaps"));
    const json_t *blocks = json_object_get(manifest, "blocks");
    for (const struct feature_row *feature = feature_rows; feature->name; feature++) {
        const json_t *entry = json_object_get(blocks, block_rows[feature->primary].id);
        const char *status = json_get_text(entry, "status");
        if (!status || status_is_usable(status_find(status)))
            continue;
        const char *reason = json_get_text(entry, "reason");
        json_put(profile->gaps, feature->name, reason ? json_text(reason) : json_textf("its block is %s", status));
    }
}

/* "aborted", "partial" when a block that ran gave nothing, or "ok". */
static const char *overall_status(const json_t *manifest)
{
    if (text_equal(json_get_text(manifest, "run_status"), "aborted"))
        return "aborted";
    const json_t *blocks = json_object_get(manifest, "blocks");
    BLOCK_EACH (block, BLOCK_ALL) {
        enum block_status status = status_find(json_get_text(json_object_get(blocks, block_rows[block].id), "status"));
        if (status == STATUS_FAILED || status == STATUS_EMPTY)
            return "partial";
    }
    return "ok";
}

static json_t *list_commands(const json_t *manifest)
{
    json_t *commands = json_array();
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (json_object_get(manifest, "passes"), index, pass) {
        json_t *command = json_object();
        json_put_shared(command, "label", json_object_get(pass, "name"));
        json_put_members(command, pass, "command", "elapsed_seconds", NULL);
        json_array_append_new(commands, command);
    }
    return commands;
}

block_set collection_pass_blocks(const json_t *pass)
{
    block_set blocks = 0;
    BLOCK_EACH (block, BLOCK_ALL)
        if (json_array_has_text(json_object_get(pass, "blocks"), block_rows[block].id))
            blocks |= BLOCK_BIT(block);
    return blocks;
}

void collection_describe(const json_t *manifest, struct profile *profile)
{
    const json_t *about = json_object_get(manifest, "case");
    json_object_update(profile->conditions, json_object_get(manifest, "conditions"));
    add_gaps(manifest, profile);

    json_put_members(profile->provenance, about, "name", "group", "source_root", "build_root", "lines_build_root",
                     NULL);
    json_put_members(profile->provenance, manifest, "created_at", "collector_version", NULL);
    json_put_text(profile->provenance, "status", overall_status(manifest));
    json_put_shared(profile->provenance, "build", json_object_get(manifest, "build_provenance"));
    json_put(profile->provenance, "commands", list_commands(manifest));
    const char *reason = json_get_text(manifest, "run_reason");
    if (text_equal(overall_status(manifest), "aborted"))
        profile_warn(profile, "the collection was aborted: %s", reason ? reason : "no reason was recorded");
    profile_shorten_paths(profile);
}
