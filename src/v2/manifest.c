#include "v2/manifest.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/path.h"
#include "store/collection.h"
#include "store/record_json.h"
#include "v2/catalog.h"
#include "v2/context.h"
#include "v2/entry.h"

static json_t *detected_capabilities(const struct run_context *context)
{
    const struct capabilities *found = &context->capabilities;
    return json_pack("{so sb sb sb}", "operator_type",
                     json_text(found->operator_type ? found->operator_type : "unknown"), "debug_symbols",
                     context->lines && !context->lines->reason, "simt_evidence", found->simt_evidence,
                     "kernel_scale_instrumentation", found->markers && found->markers->detected);
}

static json_t *timeout_profile(const struct account *account)
{
    json_t *timeouts = json_object();
    if (account_preflight_failed(account))
        return timeouts;
    BLOCK_EACH (block, BLOCK_ALL)
        json_put(timeouts, block_rows[block].id, json_integer(account->blocks[block].timeout_seconds));
    return timeouts;
}

static json_t *block_entries(const struct run_context *context, const struct account *account)
{
    json_t *blocks = json_object();
    json_t *discovery = v2_derived_discovery(account);
    if (discovery)
        json_put(blocks, block_rows[BLOCK_DISCOVERY].id, discovery);
    /* There can be 100,000 launches, and neighbouring blocks mostly have the same. */
    const struct pass_record *described = NULL;
    json_auto_t *launches = NULL;
    BLOCK_EACH (block, account->listed) {
        json_t *entry = v2_block_entry(context, account, block);
        json_put(blocks, block_rows[block].id, entry);
        const struct pass_record *record = account_record(account, block);
        if (!record || !record->verdict.launches.count)
            continue;
        if (record != described) {
            json_decref(launches);
            launches = record_launches_json(record, SIZE_MAX);
            described = record;
        }
        json_put_shared(entry, "launches", launches);
    }
    return blocks;
}

json_t *v2_manifest(const struct run_context *context, const struct account *account, const struct journal *journal,
                    json_t *provenance)
{
    bool ran = context->executable != NULL;
    json_t *executable = ran ? v2_executable(context->executable) : json_object();
    json_t *build = ran ? v2_provenance(context, executable) : json_object();
    json_object_update(build, provenance);

    json_t *manifest = json_object();
    json_put_text(manifest, "schema", COLLECTION_SCHEMA);
    json_put_text(manifest, "collector_version", MSOPPROF_VERSION);
    json_put_text(manifest, "backend", context->backend->name);
    json_put_text(manifest, "created_at", clock_now().text);
    json_put_text(manifest, "path_rule", "Artifact, log and result paths are relative to this file's folder.");
    json_put_text(manifest, "default_behavior", "Blocks that need the same device work share one profiler run.");
    json_put_text(manifest, "preset", context->wishes.preset);
    json_put_text(manifest, "selection_mode", context->wishes.by_feature ? "features" : "preset");
    json_put(manifest, "requested_features", json_texts(context->wishes.features));
    json_put(manifest, "supported_metrics", json_texts(&context->offer->metrics));
    json_put(manifest, "supported_options", json_texts(&context->offer->options));
    json_put(manifest, "detected_capabilities", detected_capabilities(context));
    json_put(manifest, "build_provenance", build);
    json_put(manifest, "environment_context",
             ran ? v2_environment(context->environment, context->profiler) : json_object());
    json_put_text(manifest, "run_status", account->abort_reason ? "aborted" : "completed");
    json_put_text(manifest, "run_reason", account->abort_reason);
    if (context->wishes.dry_run)
        json_put(manifest, "dry_run", json_true());
    json_put(manifest, "preflight", v2_preflight_entry(context, account, journal));
    json_put(manifest, "timeout_profile", timeout_profile(account));
    json_put(manifest, "executable_context", executable);
    catalog_add_to_manifest(manifest);
    json_put(manifest, "blocks", block_entries(context, account));
    return manifest;
}

static json_t *add_phase(json_t *phases, const char *name, double seconds, const char *kind)
{
    json_t *phase =
        json_pack("{ss so ss}", "phase", name, "elapsed_seconds", record_seconds_json(seconds), "kind", kind);
    json_array_append_new(phases, phase);
    return phase;
}

/* The time of this run's passes whose files this block holds; with BLOCK_COUNT, of them all. */
static double profiler_seconds(const struct account *account, enum block block)
{
    double seconds = 0;
    VECTOR_EACH (record, &account->new_records)
        if (block == BLOCK_COUNT || (*record != account->preflight.record && block == record_first_block(*record)))
            seconds += (*record)->command.result.elapsed_seconds;
    return seconds;
}

json_t *v2_timing(const struct run_context *context, const struct account *account, const json_t *manifest)
{
    json_t *phases = json_array();
    add_phase(phases, "environment_resolution", context->timing.environment_seconds, "local");
    add_phase(phases, "executable_resolution", context->timing.executable_seconds, "local");
    if (context->rebuild)
        json_put_text(add_phase(phases, "debug_rebuild", context->rebuild->result.elapsed_seconds, "build"), "status",
                      context->rebuild->result.return_code ? "failed" : "ok");
    const json_t *preflight = json_object_get(manifest, "preflight");
    json_put_members(add_phase(phases, "preflight", json_get_double(preflight, "elapsed_seconds"), "profiler"),
                     preflight, "status", NULL);

    long saved = 0;
    BLOCK_EACH (block, BLOCK_ALL) {
        const json_t *entry = json_object_get(json_object_get(manifest, "blocks"), block_rows[block].id);
        if (!entry)
            continue;
        json_t *phase = add_phase(phases, block_rows[block].id, profiler_seconds(account, block),
                                  json_get_text(entry, "metric") ? "profiler" : "metadata");
        json_put_members(phase, entry, "status", "metric", NULL);
        json_put_text(phase, "provider_block", json_get_text(entry, "provider_block"));
        json_put(phase, "collection_passes_saved", json_integer(v2_passes_saved(account, block)));
        saved += v2_passes_saved(account, block);
    }
    return json_pack("{ss ss so so si sb ss so}", "schema", "msopprof-timing/v1", "collector_version", MSOPPROF_VERSION,
                     "wall_seconds", record_seconds_json(clock_seconds() - context->timing.started_seconds),
                     "profiler_seconds", record_seconds_json(profiler_seconds(account, BLOCK_COUNT)),
                     "saved_replay_count", (int)saved, "preflight_discovery_fused",
                     v2_passes_saved(account, BLOCK_DISCOVERY) > 0, "scope_note",
                     "Collection only. A merged pass counts under the first block that it serves.", "phases", phases);
}

static json_t *describe_passes(const struct account *account)
{
    json_t *passes = json_array();
    VECTOR_EACH (slot, &account->new_records) {
        const struct pass_record *record = *slot;
        if (!record->metric)
            continue;
        AUTO_FREE char *command = strvec_shell_line(&record->command.argv);
        json_t *pass = json_pack(
            "{so so so so sI sI}", "blocks", record_block_ids(record->role == PASS_CENSUS ? 0 : record->blocks),
            "command", json_text(command), "name", json_text(record->name), "metric", json_text(record->metric),
            "repeat", (json_int_t)record->repeat, "timeout_seconds", (json_int_t)record->command.timeout_seconds);
        if (record->command.condition)
            json_put_text(pass, "condition", record->command.condition);
        json_array_append_new(passes, pass);
    }
    return passes;
}

json_t *v2_report(const struct run_context *context, const struct account *account, const char *root,
                  const json_t *manifest)
{
    json_t *blocks = json_array();
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(manifest, "blocks"), id, entry) {
        json_t *row = json_object();
        json_put_members(row, entry, "block_id", "metric", "status", "reason", NULL);
        json_put_shared(row, "coverage", json_object_get(entry, "coverage"));
        json_array_append_new(blocks, row);
    }
    AUTO_FREE char *manifest_path = path_join(root, COLLECTION_MANIFEST);
    AUTO_FREE char *diagnostics = account->diagnostics ? path_join(root, account->diagnostics) : NULL;

    json_t *report = json_pack("{ss so so}", "schema", COLLECTION_SCHEMA, "output", json_text(root), "manifest",
                               json_text(manifest_path));
    json_put_members(report, manifest, "backend", "preset", "selection_mode", "requested_features", "dry_run", NULL);
    json_put(report, "simt_evidence", json_boolean(context->capabilities.simt_evidence));
    json_put_members(report, manifest, "environment_context", "run_status", "run_reason", "preflight",
                     "timeout_profile", "kernels", "gaps", NULL);
    if (account->abort_reason)
        json_put_text(report, "reason", account->abort_reason);
    json_put_text(report, "diagnostics", diagnostics);
    json_put(report, "timing", v2_timing(context, account, manifest));
    json_put(report, "passes", describe_passes(account));
    json_put(report, "blocks", blocks);
    return report;
}
