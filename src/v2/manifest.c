#include "v2/manifest.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "store/journal.h"
#include "v2/catalog.h"
#include "v2/entry.h"

#include <math.h>

static json_t *detected_capabilities(const struct context_account *context)
{
    const char *type = json_get_text(context->findings, "operator_type");
    const json_t *markers = json_object_get(context->findings, "kernel_scale_instrumentation");
    return json_pack("{ss sb sb sb}", "operator_type", type ? type : "unknown", "debug_symbols",
                     json_get_bool(context->debug_symbols, "detected"), "simt_evidence",
                     json_get_bool(context->findings, "simt_evidence"), "kernel_scale_instrumentation",
                     json_get_bool(markers, "detected"));
}

static json_t *or_empty(json_t *object)
{
    return object ? json_incref(object) : json_object();
}

json_t *manifest_from_account(const struct account *account, const struct workspace *workspace)
{
    const struct request_account *request = &account->request;
    json_t *timeouts = json_object();
    BLOCK_EACH (block, account_preflight_failed(account) ? 0 : BLOCK_ALL)
        json_put(timeouts, block_rows[block].id, json_integer(account->timing.timeout_seconds[block]));

    json_t *manifest = json_object();
    json_put_text(manifest, "schema", COLLECTION_SCHEMA);
    json_put_text(manifest, "collector_version", MSOPPROF_VERSION);
    json_put_text(manifest, "backend", request->backend);
    json_put_text(manifest, "created_at", clock_now().text);
    json_put_text(manifest, "path_rule", "Artifact, log and result paths are relative to this file's folder.");
    json_put_text(manifest, "default_behavior", "Blocks that need the same device work share one profiler run.");
    json_put_text(manifest, "preset", request->preset);
    json_put_text(manifest, "selection_mode", request->by_feature ? "features" : "preset");
    json_put(manifest, "requested_features", json_texts(request->features));
    json_put(manifest, "supported_metrics", json_texts(request->supported_metrics));
    json_put(manifest, "supported_options", json_texts(request->supported_options));
    json_put(manifest, "detected_capabilities", detected_capabilities(&account->context));
    json_put(manifest, "build_provenance", or_empty(account->context.provenance));
    json_put(manifest, "environment_context", or_empty(account->context.environment));
    json_put_text(manifest, "run_status", account->abort_reason ? "aborted" : "completed");
    json_put_text(manifest, "run_reason", account->abort_reason);
    if (request->dry_run)
        json_put(manifest, "dry_run", json_true());
    json_put(manifest, "preflight", entry_of_preflight(account, workspace));
    json_put(manifest, "timeout_profile", timeouts);
    json_put(manifest, "executable_context", or_empty(account->context.executable));
    catalog_add_to_manifest(manifest);
    json_t *blocks = json_object();
    BLOCK_EACH (block, account_listed(account))
        json_put(blocks, block_rows[block].id, entry_of_block(account, block));
    json_put(manifest, "blocks", blocks);
    return manifest;
}

static json_t *add_phase(json_t *phases, const char *name, double seconds, const char *kind)
{
    json_t *phase = json_pack("{ss sf ss}", "phase", name, "elapsed_seconds",
                              isfinite(seconds) ? round(seconds * 1e6) / 1e6 : 0.0, "kind", kind);
    json_array_append_new(phases, phase);
    return phase;
}

/* The time of this run's passes whose files this block holds; with BLOCK_COUNT, of them all. */
static double profiler_seconds(const struct account *account, enum block block)
{
    double seconds = 0;
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (account->new_records, index, record) {
        const json_t *process = json_object_get(record, "process");
        bool its_own = record != account->preflight.record && block == block_next(record_blocks(record), 0);
        if (process && (block == BLOCK_COUNT || its_own))
            seconds += json_get_double(process, "elapsed_seconds");
    }
    return seconds;
}

json_t *manifest_timing(const struct account *account, const json_t *manifest)
{
    json_t *phases = json_array();
    add_phase(phases, "environment_resolution", account->timing.environment_seconds, "local");
    add_phase(phases, "executable_resolution", account->timing.executable_seconds, "local");
    const json_t *rebuild = account->context.debug_rebuild;
    if (rebuild)
        json_put_text(add_phase(phases, "debug_rebuild", json_get_double(rebuild, "elapsed_seconds"), "build"),
                      "status", json_get_long(rebuild, "return_code", 1) ? "failed" : "ok");
    const json_t *preflight = json_object_get(manifest, "preflight");
    json_put_members(add_phase(phases, "preflight", json_get_double(preflight, "elapsed_seconds"), "profiler"),
                     preflight, "status", NULL);

    long saved = 0;
    BLOCK_EACH (block, account_listed(account)) {
        const json_t *entry = json_object_get(json_object_get(manifest, "blocks"), block_rows[block].id);
        json_t *phase = add_phase(phases, block_rows[block].id, profiler_seconds(account, block),
                                  json_get_text(entry, "metric") ? "profiler" : "metadata");
        json_put_members(phase, entry, "status", "metric", NULL);
        json_put_text(phase, "provider_block", json_get_text(entry, "provider_block"));
        json_put(phase, "collection_passes_saved", json_integer(entry_passes_saved(account, block)));
        saved += entry_passes_saved(account, block);
    }
    return json_pack("{ss ss sf sf si sb ss so}", "schema", "msopprof-timing/v1", "collector_version", MSOPPROF_VERSION,
                     "wall_seconds", round((clock_seconds() - account->timing.started_seconds) * 1e6) / 1e6,
                     "profiler_seconds", profiler_seconds(account, BLOCK_COUNT), "saved_replay_count", (int)saved,
                     "preflight_discovery_fused", entry_passes_saved(account, BLOCK_DISCOVERY) > 0, "scope_note",
                     "Collection only. A merged pass counts under the first block that it serves.", "phases", phases);
}

static json_t *describe_passes(const struct account *account)
{
    json_t *passes = json_array();
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (account->new_records, index, record) {
        if (!json_get_text(record, "metric"))
            continue;
        json_t *served = json_array();
        BLOCK_EACH (block, record_blocks(record))
            json_array_append_new(served, json_string(block_rows[block].id));
        AUTO_FREE char *command = entry_command_line(record);
        json_t *pass = json_pack("{so so}", "blocks", served, "command", json_text(command));
        json_put_members(pass, record, "name", "metric", "repeat", "timeout_seconds", "condition", NULL);
        json_array_append_new(passes, pass);
    }
    return passes;
}

json_t *manifest_report(const struct account *account, const struct workspace *workspace, const json_t *manifest)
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
    AUTO_FREE char *manifest_path = workspace_path(workspace, COLLECTION_MANIFEST);
    AUTO_FREE char *diagnostics = account->diagnostics ? workspace_path(workspace, account->diagnostics) : NULL;

    json_t *report = json_pack("{ss so so}", "schema", COLLECTION_SCHEMA, "output", json_text(workspace->root),
                               "manifest", json_text(manifest_path));
    json_put_members(report, manifest, "backend", "preset", "selection_mode", "requested_features", "dry_run", NULL);
    json_put_members(report, json_object_get(manifest, "detected_capabilities"), "simt_evidence", NULL);
    json_put_members(report, manifest, "environment_context", "run_status", "run_reason", "preflight",
                     "timeout_profile", "kernels", "gaps", NULL);
    if (account->abort_reason)
        json_put_text(report, "reason", account->abort_reason);
    json_put_text(report, "diagnostics", diagnostics);
    json_put(report, "timing", manifest_timing(account, manifest));
    json_put(report, "passes", describe_passes(account));
    json_put(report, "blocks", blocks);
    return report;
}
