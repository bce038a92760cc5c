#include "collect/import.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/publish.h"
#include "collect/runner.h"
#include "store/archive/archive.h"
#include "store/journal.h"

#include <stdlib.h>

typedef VECTOR(struct import_source) source_list;

static void release_sources(source_list *sources)
{
    VECTOR_EACH (source, sources) {
        free(source->path);
        scratch_release(&source->staged);
    }
    free(sources->items);
}

static bool add_source(const char *root, const char *encoded, enum block block, long repeat, source_list *sources,
                       struct error *err)
{
    AUTO_FREE char *relative = json_bytes(encoded);
    AUTO_FREE char *path = relative ? tree_contained_path(root, relative, err) : NULL;
    if (!path || !path_exists(path))
        return path || !relative;
    VECTOR_EACH (source, sources) {
        if (text_equal(source->path, path)) {
            source->blocks |= BLOCK_BIT(block);
            return true;
        }
    }
    *VECTOR_PUSH(sources) = (struct import_source){.path = STEAL(&path), .blocks = BLOCK_BIT(block), .repeat = repeat};
    return true;
}

static bool find_in_collection(const char *root, struct request *request, source_list *sources, struct error *err)
{
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(root, &manifest, err))
        return false;
    string_replace(&request->environment.backend_name, json_get_text(manifest, "backend"));
    json_t *passes = json_object_get(manifest, "passes");
    BLOCK_EACH (block, BLOCK_ALL) {
        size_t index = 0;
        json_t *pass = NULL;
        json_array_foreach (passes, index, pass)
            if (json_array_has_text(json_object_get(pass, "blocks"), block_rows[block].id) &&
                !add_source(root, json_get_text(pass, "location"), block, json_get_long(pass, "repeat", 0), sources,
                            err))
                return false;
        /* The reference collector's manifest has no passes. */
        const json_t *entry =
            passes ? NULL : json_object_get(json_object_get(manifest, "blocks"), block_rows[block].id);
        const char *file = json_get_text(json_object_get(entry, "artifacts"), "memory_info");
        if (status_is_usable(status_find(json_get_text(entry, "status"))) &&
            !add_source(root, file ? file : json_get_text(entry, "result_dir"), block, 0, sources, err))
            return false;
    }
    return sources->count || fail(err, ERROR_INPUT, "the collection %s has no usable block to import", root);
}

static bool find_native(const char *path, struct request *request, source_list *sources, struct error *err)
{
    AUTO_STRVEC natives = {0};
    for (const struct backend *const *backend = backends; *backend && !natives.count; backend++) {
        (*backend)->recognise(path, &natives);
        string_replace(&request->environment.backend_name, (*backend)->name);
    }
    if (!natives.count)
        return fail(err, ERROR_INPUT, "%s is not the output of a profiler that this program reads", path);
    *VECTOR_PUSH(sources) =
        (struct import_source){.path = xstrdup(natives.items[0]), .blocks = BLOCK_ALL, .found_in = path};
    AUTO_FREE char *names = strvec_join(&natives, ", ");
    return natives.count == 1 || fail(err, ERROR_INPUT, "%s holds several runs; import one of %s", path, names);
}

static bool import_source(struct collector *collector, const struct import_source *source, struct error *err)
{
    const block_set counters = BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_ROOFLINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) |
                               BLOCK_BIT(BLOCK_RAW_DATA);
    struct pass pass = {.blocks = source->blocks, .gives_samples = (source->blocks & counters) || source->repeat};
    json_t *record = NULL;
    if (!runner_import(collector, source, &pass, &record, err))
        return false;
    BLOCK_EACH (block, record_usable_blocks(record)) {
        struct block_account *entry = &collector->account.blocks[block];
        json_array_append(entry->samples, record);
        if (!entry->requested_by)
            entry->requested_by = json_pack("[s]", "import");
    }
    json_auto_t *known = findings_save(&collector->account.findings);
    findings_load(&collector->account.findings, json_object_get(record, "findings"));
    findings_load(&collector->account.findings, known);
    return true;
}

static bool import_all(struct collector *collector, const source_list *sources, struct error *err)
{
    bool any = false;
    VECTOR_EACH (source, sources) {
        if (path_below(source->path, collector->output_root) || path_below(collector->output_root, source->path))
            return fail(err, ERROR_INPUT, "%s and the output overlap; choose another --output", source->path);
        any |= runner_examine(collector->request, source, err);
        if (!source->blocks && err->kind == ERROR_INTERRUPTED)
            return false;
        if (!source->blocks && sources->count > 1)
            message_warning("left out: %s", err->message);
    }
    struct workspace *workspace = &collector->workspace;
    if (!any || !workspace_open(workspace, collector->output_root, err))
        return false;
    if (workspace->manifest && json_object_get(workspace->manifest, "imported") == NULL &&
        !json_get_bool(workspace->manifest, "dry_run"))
        return fail(err, ERROR_INPUT, "%s holds a collection that was measured there; choose another --output",
                    workspace->root);
    if (!workspace_prepare(workspace, err))
        return false;
    VECTOR_EACH (source, sources)
        if (source->blocks && !import_source(collector, source, err))
            return false;
    for (const struct feature_row *feature = feature_rows; feature->name; feature++)
        if (account_listed(&collector->account) & BLOCK_BIT(feature->primary))
            strvec_push(&collector->choice.features, feature->name);
    collector->account.request.by_feature = true;
    collector->account.preflight.skipped = "the data was imported";
    json_auto_t *manifest = publish_manifest(collector);
    json_put(manifest, "imported", json_true());
    return publish(collector, manifest, err);
}

bool import_result(const char *source, const char *output, const char *profiler, struct error *err)
{
    AUTO_FREE char *path = path_resolve(NULL, source);
    if (!path_exists(path))
        return fail(err, ERROR_INPUT, "%s does not exist", source);
    AUTO_SCRATCH char *scratch = NULL;
    AUTO_FREE char *unpacked = NULL;
    if (path_is_file(path) && archive_recognise(path) &&
        (!(scratch = scratch_new(err)) || !archive_unpack(path, scratch, &unpacked, err)))
        return false;
    const char *root = unpacked ? unpacked : path;

    AUTO_REQUEST request;
    request_init(&request);
    string_replace(&request.environment.profiler, profiler);
    AUTO(release_sources) source_list sources = {0};
    if (!(collection_exists(root) ? find_in_collection : find_native)(root, &request, &sources, err) ||
        !request_choose_backend(&request, err))
        return false;
    AUTO_COLLECTOR collector;
    collector_init(&collector, &request, output);
    return import_all(&collector, &sources, err);
}
