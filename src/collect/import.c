#include "collect/import.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/publish.h"
#include "collect/runner.h"
#include "store/archive.h"
#include "store/journal.h"

static bool add_contained(const char *root, const char *encoded, struct strvec *natives, struct error *err)
{
    AUTO_FREE char *relative = json_bytes(encoded);
    AUTO_FREE char *path = relative ? tree_contained_path(root, relative, err) : NULL;
    if (path && path_exists(path))
        strvec_push_unique(natives, path);
    return path || !relative;
}

static bool find_in_collection(const char *root, struct request *request, struct strvec *natives, struct error *err)
{
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(root, &manifest, err))
        return false;
    string_replace(&request->environment.backend_name, json_get_text(manifest, "backend"));
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (json_object_get(manifest, "passes"), index, pass)
        if (!json_get_long(pass, "repeat", 0) && !add_contained(root, json_get_text(pass, "location"), natives, err))
            return false;
    /* The reference collector's manifest has no passes. Its discovery comes last, since it measures nothing. */
    for (unsigned i = 1; !json_object_get(manifest, "passes") && i <= BLOCK_COUNT; i++) {
        const json_t *entry = json_object_get(json_object_get(manifest, "blocks"), block_rows[i % BLOCK_COUNT].id);
        const char *file = json_get_text(json_object_get(entry, "artifacts"), "memory_info");
        if (status_is_usable(status_find(json_get_text(entry, "status"))) &&
            !add_contained(root, file ? file : json_get_text(entry, "result_dir"), natives, err))
            return false;
    }
    return natives->count || fail(err, ERROR_INPUT, "the collection %s has no usable block to import", root);
}

static bool find_native(const char *path, struct request *request, struct strvec *natives, struct error *err)
{
    for (const struct backend *const *backend = backends; *backend && !natives->count; backend++) {
        (*backend)->recognise(path, natives);
        string_replace(&request->environment.backend_name, (*backend)->name);
    }
    if (!natives->count)
        return fail(err, ERROR_INPUT, "%s is not the output of a profiler that this program reads", path);
    AUTO_FREE char *names = strvec_join(natives, ", ");
    return natives->count == 1 || fail(err, ERROR_INPUT, "%s holds several runs; import one of %s", path, names);
}

/* Each block goes to the first source that gives it whole, else to the first that gives any of it. */
static void assign_blocks(struct session *session, json_t *record)
{
    BLOCK_EACH (block, record_usable_blocks(record)) {
        struct block_account *entry = &session->account.blocks[block];
        enum block_status before = record_status(account_record(&session->account, block), block);
        if (before == STATUS_OK || (before && record_status(record, block) != STATUS_OK))
            continue;
        json_array_clear(entry->samples);
        json_array_append(entry->samples, record);
        if (!entry->requested_by)
            entry->requested_by = json_pack("[s]", "import");
    }
    json_object_update_missing(session->account.context.findings, json_object_get(record, "findings"));
}

static bool import_all(struct session *session, const struct strvec *natives, struct error *err)
{
    AUTO_FREE block_set *given = xcalloc(natives->count, sizeof(*given));
    bool any = false;
    for (size_t i = 0; i < natives->count; i++) {
        if (path_below(natives->items[i], session->output_root) || path_below(session->output_root, natives->items[i]))
            return fail(err, ERROR_INPUT, "%s and the output overlap; choose another --output", natives->items[i]);
        given[i] = runner_blocks_given_by(session->request->backend, natives->items[i], err);
        any |= given[i] != 0;
    }
    struct workspace *workspace = &session->workspace;
    if (!any || !workspace_open(workspace, session->output_root, err))
        return false;
    if (workspace->manifest && json_object_get(workspace->manifest, "imported") == NULL &&
        !json_get_bool(workspace->manifest, "dry_run"))
        return fail(err, ERROR_INPUT, "%s holds a collection that was measured there; choose another --output",
                    workspace->root);
    if (!workspace_prepare(workspace, err))
        return false;
    for (size_t i = 0; i < natives->count; i++) {
        json_t *record = NULL;
        if (given[i] && !runner_import(session, natives->items[i], given[i], &record, err))
            return false;
        assign_blocks(session, record);
    }
    for (const struct feature_row *feature = feature_rows; feature->name; feature++)
        if (account_listed(&session->account) & BLOCK_BIT(feature->primary))
            strvec_push(&session->choice.features, feature->name);
    session->account.request.by_feature = true;
    session->account.preflight.skipped = "the data was imported";
    json_auto_t *manifest = publish_manifest(session);
    json_put(manifest, "imported", json_true());
    return publish(session, manifest, err);
}

bool import_result(const char *source, const char *output, struct error *err)
{
    AUTO_FREE char *path = path_resolve(NULL, source);
    if (!path_exists(path))
        return fail(err, ERROR_INPUT, "%s does not exist", source);
    AUTO_SCRATCH char *scratch = NULL;
    AUTO_FREE char *unpacked = NULL;
    if (path_is_file(path) && archive_recognise(path) &&
        (!(scratch = tree_new_scratch(err)) || !archive_unpack(path, scratch, &unpacked, err)))
        return false;
    const char *root = unpacked ? unpacked : path;

    AUTO_REQUEST request;
    request_init(&request);
    AUTO_STRVEC natives = {0};
    if (!(collection_exists(root) ? find_in_collection : find_native)(root, &request, &natives, err) ||
        !request_choose_backend(&request, err))
        return false;
    AUTO_SESSION session;
    session_init(&session, &request, output);
    return import_all(&session, &natives, err);
}
