#include "store/describe.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/feature.h"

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
        json_put_shared(command, "label", json_object_get(pass, "id"));
        json_put_members(command, pass, "command", "elapsed_seconds", NULL);
        json_array_append_new(commands, command);
    }
    return commands;
}

/* The inner root goes first, since a build folder often lies inside the source folder. */
static void shorten_paths(const json_t *about, struct profile *profile)
{
    AUTO_FREE char *source_root = json_get_bytes(about, "source_root");
    AUTO_FREE char *build_root = json_get_bytes(about, "build_root");
    bool source_first = source_root && (!build_root || path_below(build_root, source_root));
    if (source_first)
        profile_shorten_paths(profile, source_root, "");
    if (build_root)
        profile_shorten_paths(profile, build_root, PROFILE_BUILD_PREFIX);
    if (source_root && !source_first)
        profile_shorten_paths(profile, source_root, "");
}

void collection_describe(const json_t *manifest, struct profile *profile)
{
    const json_t *about = json_object_get(manifest, "case");
    json_object_update(profile->conditions, json_object_get(manifest, "conditions"));
    add_gaps(manifest, profile);

    json_put_members(profile->provenance, about, "name", "group", "source_root", "build_root", NULL);
    json_put_members(profile->provenance, manifest, "created_at", "collector_version", NULL);
    json_put_text(profile->provenance, "status", overall_status(manifest));
    json_put_shared(profile->provenance, "build", json_object_get(manifest, "build_provenance"));
    json_put(profile->provenance, "commands", list_commands(manifest));
    shorten_paths(about, profile);
}
