#include "v2/records.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "store/journal.h"
#include "v2/catalog.h"
#include "v2/entry.h"
#include "v2/manifest.h"

#include <string.h>

#define INTERNAL(name) COLLECTION_INTERNAL "/" name

/* Every pass that the manifest speaks of, by name. */
static json_t *named_records(const struct account *account)
{
    json_t *named = json_object();
    BLOCK_EACH (block, account_listed(account)) {
        json_t *const lists[] = {account->blocks[block].attempts, account->blocks[block].samples};
        for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
            size_t index = 0;
            json_t *record = NULL;
            json_array_foreach (lists[i], index, record)
                json_put_shared(named, json_get_text(record, "name"), record);
        }
    }
    /* An older pass that other blocks still rest on can have the name of this block's own. */
    BLOCK_EACH (block, account_listed(account)) {
        json_t *record = account_record(account, block);
        if (record && block == block_next(record_blocks(record), 0))
            json_put_shared(named, json_get_text(record, "name"), record);
    }
    if (account->preflight.record)
        json_put_shared(named, json_get_text(account->preflight.record, "name"), account->preflight.record);
    return named;
}

/* From each name under _internal/logs to the log in the journal. */
static json_t *log_links(const struct account *account, const struct workspace *workspace)
{
    static const char *const streams[] = {"stdout", "stderr", "progress"};
    json_auto_t *named = named_records(account);
    BLOCK_EACH (block, account_listed(account)) {
        json_t *record = account_record(account, block);
        AUTO_FREE char *name = record ? entry_log_name(record, block) : NULL;
        if (name)
            json_put_shared(named, name, record);
    }
    json_t *links = json_object();
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach (named, name, record) {
        for (size_t i = 0; json_object_get(record, "process") && i < ARRAY_SIZE(streams); i++) {
            AUTO_FREE char *file = xasprintf("%s.log", streams[i]);
            AUTO_FREE char *source = journal_path(workspace, record, file);
            AUTO_FREE char *relative = entry_log_path(name, streams[i]);
            if (path_exists(source))
                json_put_text(links, relative, source);
        }
    }
    return links;
}

bool records_link_logs(const struct account *account, const struct workspace *workspace, bool replace,
                       struct error *err)
{
    json_auto_t *links = log_links(account, workspace);
    const char *relative = NULL;
    json_t *value = NULL;
    json_object_foreach (links, relative, value) {
        AUTO_FREE char *source = json_bytes(json_string_value(value));
        AUTO_FREE char *target = workspace_path(workspace, relative);
        if ((replace || !path_exists(target)) && !file_link(source, target, err))
            return false;
    }
    return true;
}

static const char *reuse_reason(const struct account *account)
{
    return account->no_reuse_reason ? account->no_reuse_reason : "blocks whose content fingerprint matches are reused";
}

bool records_write_run_state(const struct account *account, const struct workspace *workspace, const char *status,
                             const char *reason, struct error *err)
{
    json_auto_t *state = json_pack(
        "{ss so so so sb sb ss ss ss ss}", "collector_version", MSOPPROF_VERSION, "operator_path",
        json_text(account->request.operator_root), "output", json_text(workspace->root), "requested_features",
        json_texts(account->request.features), "reuse_requested", account->request.reuse_requested, "reuse_enabled",
        !account->no_reuse_reason, "reuse_reason", reuse_reason(account), "status", status, "started_at",
        clock_timestamp(account->timing.started_epoch_seconds).text, "updated_at", clock_now().text);
    if (text_equal(status, "completed")) {
        json_put_text(state, "manifest", COLLECTION_MANIFEST);
        json_put(state, "block_count", json_integer(__builtin_popcount(account_listed(account))));
    }
    if (reason)
        json_put_text(state, "reason", reason);
    if (account->diagnostics) {
        /* The contract has this path relative to _internal for the first step, and to the root for the others. */
        bool early = strstr(account->diagnostics, "/preflight/") || strstr(account->diagnostics, "/discovery/");
        json_put_text(state, "diagnostics", account->diagnostics + (early ? strlen(INTERNAL("")) : 0));
    }
    return workspace_write_json(workspace, COLLECTION_RUN_STATE, state, err);
}

static json_t *command_document(const struct account *account, const char *name, json_t *record)
{
    enum block block = block_next(record_blocks(record), 0);
    json_t *description = catalog_description(block, json_get_text(record, "metric"));
    if (block == BLOCK_DISCOVERY) {
        json_put_members(description, record, "timeout_seconds", NULL);
        json_put_shared(description, "application_cwd", json_object_get(record, "cwd"));
    }
    if (record == account->preflight.record) {
        json_put_text(description, "output_directory", INTERNAL("preflight_output"));
        json_put(description, "cache_seconds", json_integer(account->preflight.cache_seconds));
    }
    AUTO_FREE char *line = entry_command_line(record);
    json_t *command = json_pack("{ss}", "block_id", name);
    json_put_members(command, record, "metric", "argv", NULL);
    json_put_text(command, "shell", line);
    json_put(command, "description", description);
    return command;
}

static json_t *state_document(json_t *record, enum block block, json_t *entry)
{
    json_t *plain = json_copy(entry);
    json_object_del(plain, "launches");
    const char *fingerprint = json_get_text(record, "fingerprint");
    json_t *state = json_pack("{so}", "fingerprint", json_textf("%.24s", fingerprint ? fingerprint : ""));
    json_put_members(state, json_object_get(record, "process"), "started_at", "finished_at", NULL);
    json_put(state, "reusable", json_boolean(record_is_reusable(record, block)));
    json_put(state, "entry", plain);
    return state;
}

static void put_document(json_t *documents, const char *folder, const char *name, json_t *document)
{
    AUTO_FREE char *relative = xasprintf("%s/%s.json", folder, name);
    json_put(documents, relative, document);
}

static void add_pass_documents(const struct account *account, const json_t *manifest, json_t *documents)
{
    json_auto_t *named = named_records(account);
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach (named, name, record)
        if (json_object_get(record, "argv"))
            put_document(documents, INTERNAL("commands"), name, command_document(account, name, record));

    BLOCK_EACH (block, account_listed(account)) {
        const struct block_row *row = &block_rows[block];
        json_t *entry = json_object_get(json_object_get(manifest, "blocks"), row->id);
        record = account_record(account, block);
        const char *provider = json_get_text(entry, "provider_block");
        if (provider)
            put_document(documents, row->folder, "block_reference",
                         json_pack("{ss ss ss ss}", "schema", COLLECTION_SCHEMA, "block_id", row->id, "provider_block",
                                   provider, "reason", "one profiler run serves both blocks"));
        else if (json_object_get(record, "process") && record != account->preflight.record)
            put_document(documents, INTERNAL("state"), row->id, state_document(record, block, entry));
    }
}

static json_t *plan_document(const struct account *account)
{
    json_t *plan = json_array();
    BLOCK_EACH (block, account_listed(account) & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        AUTO_STRVEC usable = {0};
        catalog_usable_metrics(&account->request, block, &usable);
        const char *metric = usable.count ? usable.items[0] : json_get_text(account_record(account, block), "metric");
        json_t *step =
            json_pack("{ss sO so ss sI}", "block_id", block_rows[block].id, "requested_by",
                      account->blocks[block].requested_by, "metric", json_text(metric), "relative_dir",
                      block_rows[block].folder, "timeout_seconds", (json_int_t)account->timing.timeout_seconds[block]);
        json_put_members(step, account->context.executable, "application_cwd", NULL);
        json_put_shared(step, "profiler_options", account->context.profiler_options);
        json_put(step, "description", catalog_description(block, metric));
        json_array_append_new(plan, step);
    }
    return plan;
}

static json_t *environment_document(const struct account *account, const json_t *manifest)
{
    const struct context_account *context = &account->context;
    const json_t *capabilities = json_object_get(manifest, "detected_capabilities");
    json_t *markers = json_object_get(context->findings, "kernel_scale_instrumentation");
    json_t *blocks = json_array();
    BLOCK_EACH (block, account_listed(account) & ~BLOCK_BIT(BLOCK_DISCOVERY))
        json_array_append_new(blocks, json_string(block_rows[block].id));
    json_t *selection = json_object();
    json_put_members(selection, context->profiler_options, "launch_skip_before_match", "mstx", "mstx_include", NULL);

    json_t *record = json_object();
    json_put_members(record, manifest, "collector_version", "environment_context", "executable_context",
                     "supported_metrics", "supported_options", "build_provenance", "requested_features", "preflight",
                     "timeout_profile", "created_at", NULL);
    json_put_shared(record, "app", json_object_get(context->executable, "selected"));
    json_put_shared(record, "app_cwd", json_object_get(context->executable, "application_cwd"));
    json_put(record, "app_fingerprint", entry_file_fingerprint(&account->preflight.program));
    json_put_members(record, context->environment, "msprof", NULL);
    json_put_members(record, capabilities, "debug_symbols", "operator_type", NULL);
    json_put_shared(record, "debug_symbol_details", context->debug_symbols);
    json_put_shared(record, "debug_rebuild", context->debug_rebuild);
    json_put(record, "kernel_scale_instrumentation",
             markers ? json_incref(markers)
                     : json_pack("{sb s[] sb ss}", "detected", false, "source_files", "binary_evidence", false,
                                 "reason", "not requested"));
    json_put_text(record, "kernel_name", account->request.kernel_name);
    json_put(record, "requested_blocks", blocks);
    json_put_shared(record, "profiler_options", context->profiler_options);
    json_put(record, "selection_profiler_options", selection);
    json_put(record, "reuse_enabled", json_boolean(!account->no_reuse_reason));
    json_put_text(record, "reuse_reason", reuse_reason(account));
    return record;
}

static json_t *permissions_document(const struct workspace *workspace)
{
    json_t *fixes = json_array();
    VECTOR_EACH (fix, &workspace->fixes) {
        json_t *row = json_pack("{soso}", "path", json_text(fix->path), "old_mode", json_textf("0o%o", fix->old_mode));
        if (fix->failure)
            json_put_text(row, "error", strerror(fix->failure));
        else
            json_put(row, "new_mode", json_textf("0o%o", fix->new_mode));
        json_array_append_new(fixes, row);
    }
    return json_pack("{ss ss si so}", "schema", "msopprof-output-permissions/v1", "checked_at", clock_now().text,
                     "fix_count", (int)workspace->fixes.count, "fixes", fixes);
}

static json_t *all_documents(const struct account *account, const struct workspace *workspace)
{
    const json_t *manifest = workspace->manifest;
    json_t *documents = json_object();
    json_put(documents, COLLECTION_CATALOG, catalog_document(account->request.candidates));
    add_pass_documents(account, manifest, documents);
    /* Imported output has no run to describe. */
    if (!account->context.executable)
        return documents;
    json_put(documents, INTERNAL("output_permission_fixes.json"), permissions_document(workspace));
    json_put_shared(documents, INTERNAL("environment_profile_status.json"), account->context.environment);
    json_put_shared(documents, INTERNAL("executable_selection.json"), account->context.executable);
    json_put_shared(documents, INTERNAL("timeout_profile.json"), json_object_get(manifest, "timeout_profile"));
    json_put(documents, INTERNAL("environment.json"), environment_document(account, manifest));
    json_put(documents, INTERNAL("collection_plan.json"), plan_document(account));
    json_put(documents, INTERNAL("timing_summary.json"), manifest_timing(account, manifest));
    if (account->preflight.record) {
        /* This file describes the canary as it ran, however often it is reused. */
        struct account as_run = {.preflight = account->preflight};
        as_run.preflight.reused = false;
        json_put(documents, INTERNAL("preflight.json"), entry_of_preflight(&as_run, workspace));
    }
    return documents;
}

static bool is_of_this_run(const struct account *account, const char *relative)
{
    AUTO_FREE char *folder = account->diagnostics ? path_parent(account->diagnostics) : NULL;
    return (folder && path_below(folder, relative)) ||
           (account->context.debug_rebuild && text_starts_with(relative, INTERNAL("logs/debug_rebuild.")));
}

bool records_write(const struct account *account, const struct workspace *workspace, struct error *err)
{
    json_auto_t *documents = all_documents(account, workspace);
    const char *relative = NULL;
    json_t *document = NULL;
    json_object_foreach (documents, relative, document)
        if (!workspace_write_json(workspace, relative, document, err))
            return false;
    AUTO_FREE char *help = xasprintf(INTERNAL("%s_op_help.txt"), account->request.backend);
    if (account->request.help_text && !workspace_write(workspace, help, account->request.help_text, err))
        return false;

    json_auto_t *links = log_links(account, workspace);
    AUTO_STRVEC present = {0};
    collection_list_records(workspace->root, &present);
    VECTOR_EACH (file, &present) {
        bool current = json_object_get(documents, *file) || json_object_get(links, *file) ||
                       (account->request.help_text && text_equal(*file, help)) || is_of_this_run(account, *file);
        if (!current && !workspace_remove(workspace, *file, err))
            return false;
    }
    return true;
}
