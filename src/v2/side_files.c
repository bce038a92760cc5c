#include "v2/side_files.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "store/manifest.h"
#include "store/record_json.h"
#include "v2/catalog.h"
#include "v2/context.h"
#include "v2/entry.h"
#include "v2/manifest.h"

#include <string.h>

#define INTERNAL(name) COLLECTION_INTERNAL "/" name
#define MEASURED_BLOCKS (BLOCK_ALL & ~BLOCK_BIT(BLOCK_DISCOVERY))

/* Which pass each log or command file is named after. */
struct pass_names {
    struct intern names;
    record_list records; /* numbered as `names` */
};

static void pass_names_release(struct pass_names *named)
{
    intern_release(&named->names);
    record_list_release(&named->records);
}

static void name_pass(struct pass_names *named, const char *name, struct pass_record *record)
{
    size_t index = intern_add_text(&named->names, name);
    *(index < named->records.count ? &named->records.items[index] : VECTOR_PUSH(&named->records)) = record;
}

/* Every pass that the manifest speaks of. */
static void name_passes(const struct account *account, struct pass_names *named)
{
    BLOCK_EACH (block, account->listed) {
        VECTOR_EACH (record, &account->blocks[block].attempts)
            name_pass(named, (*record)->name, *record);
        VECTOR_EACH (record, &account->blocks[block].samples)
            name_pass(named, (*record)->name, *record);
    }
    /* An older pass that other blocks still rest on can have the name of this block's own. */
    BLOCK_EACH (block, account->listed) {
        struct pass_record *record = account_record(account, block);
        if (record && block == record_first_block(record))
            name_pass(named, record->name, record);
    }
    if (account->census)
        name_pass(named, account->census->name, account->census);
    if (account->preflight.record)
        name_pass(named, account->preflight.record->name, account->preflight.record);
}

void v2_list_logs(const struct account *account, const struct journal *journal, struct v2_logs *out)
{
    static const char *const streams[] = {"stdout", "stderr", "progress"};
    AUTO(pass_names_release) struct pass_names named = {0};
    name_passes(account, &named);
    BLOCK_EACH (block, account->listed) {
        struct pass_record *record = account_record(account, block);
        if (record)
            name_pass(&named, v2_log_name(record, block), record);
    }
    for (size_t at = 0; at < named.records.count; at++) {
        for (size_t i = 0; named.records.items[at]->command.ran && i < ARRAY_SIZE(streams); i++) {
            AUTO_FREE char *file = xasprintf("%s.log", streams[i]);
            AUTO_FREE char *source = journal_path(journal, named.records.items[at], file);
            if (!path_exists(source))
                continue;
            strvec_take(&out->links, v2_log_path(named.names.keys.items[at].bytes, streams[i]));
            strvec_push(&out->sources, source);
        }
    }
}

bool v2_link_logs(const struct v2_logs *logs, const struct workspace *workspace, bool replace, struct error *err)
{
    for (size_t i = 0; i < logs->links.count; i++) {
        AUTO_FREE char *target = workspace_path(workspace, logs->links.items[i]);
        if ((replace || !path_exists(target)) && !file_link(logs->sources.items[i], target, err))
            return false;
    }
    return true;
}

void v2_logs_release(struct v2_logs *logs)
{
    strvec_release(&logs->links);
    strvec_release(&logs->sources);
}

static const char *reuse_reason(const struct account *account)
{
    return account->no_reuse_reason ? account->no_reuse_reason : "blocks whose content fingerprint matches are reused";
}

bool v2_write_run_state(const struct run_context *context, const struct account *account,
                        const struct workspace *workspace, enum run_state state, const char *reason, struct error *err)
{
    static const char *const names[] = {"running", "completed", "aborted"};
    json_auto_t *document = json_pack(
        "{ss so so so sb sb ss ss ss ss}", "collector_version", MSOPPROF_VERSION, "operator_path",
        json_text(context->operator_root), "output", json_text(workspace->root), "requested_features",
        json_texts(context->wishes.features), "reuse_requested", context->wishes.reuse_requested, "reuse_enabled",
        !account->no_reuse_reason, "reuse_reason", reuse_reason(account), "status", names[state], "started_at",
        clock_timestamp(context->timing.started_epoch_seconds).text, "updated_at", clock_now().text);
    if (state == RUN_COMPLETED) {
        json_put_text(document, "manifest", COLLECTION_MANIFEST);
        json_put(document, "block_count", json_integer(__builtin_popcount(manifest_facts(workspace->manifest).listed)));
    }
    if (reason)
        json_put_text(document, "reason", reason);
    if (account->diagnostics) {
        /* The contract has this path relative to _internal for the first step, and to the root for the others. */
        bool early = strstr(account->diagnostics, "/preflight/") || strstr(account->diagnostics, "/discovery/");
        json_put_text(document, "diagnostics", account->diagnostics + (early ? strlen(INTERNAL("")) : 0));
    }
    return workspace_write_json(workspace, COLLECTION_RUN_STATE, document, err);
}

static json_t *command_document(const struct run_context *context, const struct account *account,
                                const struct pass_record *record)
{
    const struct record_command *command = &record->command;
    json_t *description = catalog_description(record_first_block(record), record->metric);
    bool stands_in = record == account_stand_in(account);
    if (stands_in || record_first_block(record) == BLOCK_DISCOVERY) {
        json_put(description, "timeout_seconds", json_integer(command->timeout_seconds));
        json_put_text(description, "application_cwd", command->working_folder);
    }
    if (record == account->preflight.record)
        json_put_text(description, "output_directory", COLLECTION_PREFLIGHT);
    if (stands_in || record == account->preflight.record)
        json_put(description, "cache_seconds", json_integer(context->wishes.preflight_cache_seconds));
    AUTO_FREE char *line = strvec_shell_line(&command->argv);
    return json_pack("{so so so so so}", "block_id", json_text(record->name), "metric", json_text(record->metric),
                     "argv", json_texts(&command->argv), "shell", json_text(line), "description", description);
}

static json_t *state_document(const struct pass_record *record, enum block block, json_t *entry)
{
    json_t *plain = json_copy(entry);
    json_object_del(plain, "launches");
    json_auto_t *process = record_process_json(&record->command);
    json_t *state = json_pack("{so}", "fingerprint", json_textf("%.24s", record->subject.fingerprint.hex));
    json_put_members(state, process, "started_at", "finished_at", NULL);
    json_put(state, "reusable", json_boolean(record_is_reusable(record, block)));
    json_put(state, "entry", plain);
    return state;
}

static void put_document(json_t *documents, const char *folder, const char *name, json_t *document)
{
    AUTO_FREE char *relative = xasprintf("%s/%s.json", folder, name);
    json_put(documents, relative, document);
}

static void add_pass_documents(const struct run_context *context, const struct account *account, const json_t *manifest,
                               json_t *documents)
{
    AUTO(pass_names_release) struct pass_names named = {0};
    name_passes(account, &named);
    VECTOR_EACH (record, &named.records)
        if ((*record)->command.argv.count)
            put_document(documents, INTERNAL("commands"), (*record)->name, command_document(context, account, *record));

    BLOCK_EACH (block, account->listed) {
        const struct block_row *row = &block_rows[block];
        json_t *entry = json_object_get(json_object_get(manifest, "blocks"), row->id);
        const struct pass_record *record = account_record(account, block);
        const char *provider = json_get_text(entry, "provider_block");
        if (provider)
            put_document(documents, row->folder, "block_reference",
                         json_pack("{ss ss ss ss}", "schema", COLLECTION_SCHEMA, "block_id", row->id, "provider_block",
                                   provider, "reason", "one profiler run serves both blocks"));
        else if (record && record->command.ran && record != account->preflight.record)
            put_document(documents, INTERNAL("state"), row->id, state_document(record, block, entry));
    }
}

static json_t *plan_document(const struct run_context *context, const struct account *account)
{
    json_t *plan = json_array();
    BLOCK_EACH (block, account->listed & MEASURED_BLOCKS) {
        AUTO_STRVEC usable = {0};
        catalog_usable_metrics(context->backend, context->offer, block, &usable);
        const struct pass_record *record = account_record(account, block);
        const char *metric = usable.count ? usable.items[0] : record ? record->metric : NULL;
        json_array_append_new(plan,
                              json_pack("{ss so so ss sI so sO so}", "block_id", block_rows[block].id, "requested_by",
                                        json_texts(&account->blocks[block].requested_by), "metric", json_text(metric),
                                        "relative_dir", block_rows[block].folder, "timeout_seconds",
                                        (json_int_t)account->blocks[block].timeout_seconds, "application_cwd",
                                        json_text(context->executable->working_folder), "profiler_options",
                                        context->profiler_options, "description", catalog_description(block, metric)));
    }
    return plan;
}

static json_t *describe_markers(const struct region_markers *markers)
{
    const struct region_markers none = {.reason = "not requested"};
    markers = markers ? markers : &none;
    json_t *document = json_pack("{sb so sb}", "detected", markers->detected, "source_files",
                                 json_texts(&markers->source_files), "binary_evidence", markers->in_binary);
    if (markers->reason)
        json_put_text(document, "reason", markers->reason);
    return document;
}

static json_t *environment_document(const struct run_context *context, const struct account *account,
                                    const json_t *manifest)
{
    json_t *selection = json_object();
    json_put_members(selection, context->profiler_options, "launch_skip_before_match", "mstx", "mstx_include", NULL);

    json_t *document = json_object();
    json_put_members(document, manifest, "collector_version", "environment_context", "executable_context",
                     "supported_metrics", "supported_options", "build_provenance", "requested_features", "preflight",
                     "timeout_profile", "created_at", NULL);
    json_put_text(document, "app", context->executable->path);
    json_put_text(document, "app_cwd", context->executable->working_folder);
    json_put(document, "app_fingerprint", v2_file_fingerprint(&context->executable->stamp));
    json_put_text(document, "msprof", context->profiler);
    json_put_members(document, json_object_get(manifest, "detected_capabilities"), "debug_symbols", "operator_type",
                     NULL);
    json_put(document, "debug_symbol_details", v2_debug_symbols(context));
    json_put(document, "debug_rebuild", v2_rebuild(context));
    json_put(document, "kernel_scale_instrumentation", describe_markers(context->capabilities.markers));
    json_put_text(document, "kernel_name", context->wishes.kernel_name);
    json_put(document, "requested_blocks", record_block_ids(account->listed & MEASURED_BLOCKS));
    json_put_shared(document, "profiler_options", context->profiler_options);
    json_put(document, "selection_profiler_options", selection);
    json_put(document, "reuse_enabled", json_boolean(!account->no_reuse_reason));
    json_put_text(document, "reuse_reason", reuse_reason(account));
    return document;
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

/* By their relative paths. */
static json_t *all_documents(const struct run_context *context, const struct account *account,
                             const struct workspace *workspace)
{
    const json_t *manifest = workspace->manifest;
    json_t *documents = json_object();
    json_put(documents, COLLECTION_CATALOG, catalog_document(context->backend));
    add_pass_documents(context, account, manifest, documents);
    if (!context->executable)
        return documents;
    json_put(documents, INTERNAL("output_permission_fixes.json"), permissions_document(workspace));
    json_put_shared(documents, INTERNAL("environment_profile_status.json"),
                    json_object_get(manifest, "environment_context"));
    json_put_shared(documents, INTERNAL("executable_selection.json"), json_object_get(manifest, "executable_context"));
    json_put_shared(documents, INTERNAL("timeout_profile.json"), json_object_get(manifest, "timeout_profile"));
    json_put(documents, INTERNAL("environment.json"), environment_document(context, account, manifest));
    json_put(documents, INTERNAL("collection_plan.json"), plan_document(context, account));
    json_put(documents, INTERNAL("timing_summary.json"), v2_timing(context, account, manifest));
    /* This file describes the canary as it ran, however often it is reused. */
    struct account as_run = *account;
    as_run.preflight.reused = false;
    if (account->preflight.record || (!account->preflight.skipped && account_stand_in(account)))
        json_put(documents, INTERNAL("preflight.json"), v2_preflight_entry(context, &as_run, &workspace->journal));
    return documents;
}

static bool is_of_this_run(const struct run_context *context, const struct account *account, const char *relative)
{
    AUTO_FREE char *folder = account->diagnostics ? path_parent(account->diagnostics) : NULL;
    return (folder && path_below(folder, relative)) ||
           (context->rebuild && text_starts_with(relative, INTERNAL("logs/" V2_REBUILD_NAME ".")));
}

bool v2_write_side_files(const struct run_context *context, const struct account *account, const struct v2_logs *logs,
                         const struct workspace *workspace, struct strvec *records, struct error *err)
{
    json_auto_t *documents = all_documents(context, account, workspace);
    const char *relative = NULL;
    json_t *document = NULL;
    json_object_foreach (documents, relative, document)
        if (!workspace_write_json(workspace, relative, document, err))
            return false;
    const char *help_text = context->offer->help_text;
    AUTO_FREE char *help = help_text ? xasprintf(INTERNAL("%s_op_help.txt"), context->backend->name) : NULL;
    if (help && !workspace_write(workspace, help, help_text, err))
        return false;

    AUTO_STRVEC present = {0};
    collection_list_records(workspace->root, &present);
    VECTOR_EACH (file, &present) {
        bool current = json_object_get(documents, *file) || strvec_contains(&logs->links, *file) ||
                       text_equal(*file, help) || is_of_this_run(context, account, *file);
        if (current)
            strvec_push(records, *file);
        else if (!collection_remove_file(workspace->root, *file, err))
            return false;
    }
    return true;
}
