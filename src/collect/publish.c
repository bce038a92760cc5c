#include "collect/publish.h"

#include "backend/driver.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/reuse.h"
#include "profile/summary.h"
#include "store/describe.h"
#include "store/journal.h"
#include "v2/entry.h"
#include "v2/manifest.h"
#include "v2/records.h"

static json_t *record_with_id(const struct workspace *workspace, const char *id)
{
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (workspace->records, index, record)
        if (text_equal(json_get_text(record, "id"), id))
            return record;
    return NULL;
}

static bool passes_are_intact(struct workspace *workspace, const json_t *ids)
{
    size_t index = 0;
    json_t *id = NULL;
    json_array_foreach (ids, index, id) {
        json_t *record = record_with_id(workspace, json_string_value(id));
        if (!record || !journal_record_is_intact(workspace, record))
            return false;
    }
    return true;
}

static json_t *find_last_good(struct workspace *workspace, enum block block)
{
    const json_t *entry = json_object_get(json_object_get(workspace->manifest, "blocks"), block_rows[block].id);
    json_auto_t *last_good = json_incref(json_object_get(entry, "last_good"));
    if (status_is_usable(status_find(json_get_text(entry, "status")))) {
        json_decref(last_good);
        last_good = json_object();
        json_put_members(last_good, entry, "status", "metric", "result_dir", "artifacts", "pass_ids", NULL);
        json_put_members(last_good, workspace->manifest, "created_at", NULL);
    }
    bool whole = json_is_object(last_good) && passes_are_intact(workspace, json_object_get(last_good, "pass_ids"));
    return whole ? STEAL(&last_good) : NULL;
}

static void keep_ids(const struct workspace *workspace, const json_t *holder, json_t *kept)
{
    size_t index = 0;
    json_t *id = NULL;
    json_array_foreach (json_object_get(holder, "pass_ids"), index, id) {
        json_t *record = record_with_id(workspace, json_string_value(id));
        if (record)
            json_put_shared(kept, json_string_value(id), record);
    }
}

/* The records that the manifest names, by id. */
static json_t *named_records(const struct collector *collector, const json_t *manifest)
{
    json_t *kept = json_object();
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(manifest, "blocks"), id, entry) {
        keep_ids(&collector->workspace, entry, kept);
        keep_ids(&collector->workspace, json_object_get(entry, "last_good"), kept);
    }
    json_t *canary = collector->account.preflight.record;
    if (json_object_get(canary, "files"))
        json_put_shared(kept, json_get_text(canary, "id"), canary);
    return kept;
}

/* The blocks for which this record is a sample that can be used. */
static json_t *blocks_served(const struct account *account, const json_t *record)
{
    json_t *served = json_array();
    BLOCK_EACH (block, account_listed(account) & record_usable_blocks(record)) {
        size_t index = 0;
        json_t *sample = NULL;
        json_array_foreach (account->blocks[block].samples, index, sample)
            if (sample == record)
                json_array_append_new(served, json_string(block_rows[block].id));
    }
    return served;
}

static void add_pass(const struct account *account, json_t *record, size_t repeat, json_t *passes)
{
    if (json_object_get(passes, json_get_text(record, "id")) || !record_location(record))
        return;
    json_t *pass = json_object();
    json_put_members(pass, record, "id", "name", "metric", "gives_samples", "findings", NULL);
    json_put_text(pass, "location", record_location(record));
    json_put(pass, "repeat", json_integer((json_int_t)repeat));
    json_put(pass, "blocks", blocks_served(account, record));
    AUTO_FREE char *command = entry_command_line(record);
    json_put_text(pass, "command", *command ? command : NULL);
    json_put_members(pass, json_object_get(record, "process"), "elapsed_seconds", NULL);
    json_put(passes, json_get_text(record, "id"), pass);
}

/* Counters first, since the first pass to give a figure decides it. A canary's figures are no measurement. */
static json_t *list_passes(const struct account *account)
{
    json_auto_t *by_id = json_object();
    for (int with_samples = 1; with_samples >= 0; with_samples--) {
        BLOCK_EACH (block, account_listed(account)) {
            size_t repeat = 0;
            json_t *record = NULL;
            json_array_foreach (account->blocks[block].samples, repeat, record)
                if (status_is_usable(record_status(record, block)) &&
                    json_get_bool(record, "gives_samples") == with_samples &&
                    (block != BLOCK_DISCOVERY ||
                     (json_get_bool(record, "imported") && account_listed(account) == BLOCK_BIT(block))))
                    add_pass(account, record, repeat, by_id);
        }
    }
    json_t *passes = json_array();
    const char *id = NULL;
    json_t *pass = NULL;
    json_object_foreach (by_id, id, pass)
        json_array_append(passes, pass);
    return passes;
}

static json_t *describe_case(const struct collector *collector)
{
    const struct case_request *build = &collector->request->from_build;
    json_t *about = json_object();
    json_put_text(about, "name", build->name);
    json_put_text(about, "group", build->group);
    json_put_text(about, "source_root", build->source_root ? build->source_root : collector->subject.operator_root);
    json_put_text(about, "build_root", build->build_root);
    json_put_text(about, "lines_build_root", build->lines_build_root);
    return about;
}

/* Without the project's own place, so that two checkouts agree. */
static json_t *describe_arguments(const struct collector *collector)
{
    const struct case_request *build = &collector->request->from_build;
    const char *source_root = build->source_root ? build->source_root : collector->subject.operator_root;
    json_auto_t *safe = json_pack("{so}", "words", secret_redact_words(&collector->request->program.arguments));
    AUTO_STRVEC words = {0};
    AUTO_STRVEC portable = {0};
    json_get_texts(safe, "words", &words);
    VECTOR_EACH (word, &words) {
        const char *built = build->build_root ? path_below(build->build_root, *word) : NULL;
        const char *source = path_below(source_root, *word);
        strvec_format(&portable, "%s%s", built ? "<build>/" : "", built ? built : source && **word ? source : *word);
    }
    AUTO_FREE char *line = strvec_shell_line(&portable);
    return json_text(line);
}

/* What the passes' records add to the whole: the build they measured, the kernels they saw, the features they lack. */
static void add_from_records(const struct collector *collector, json_t *manifest)
{
    json_t *provenance = json_object_get(manifest, "build_provenance");
    json_t *gaps = json_object();
    AUTO_INTERN seen = {0};
    json_t *kernels = json_array();
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (json_object_get(manifest, "passes"), index, pass) {
        const json_t *record = record_with_id(&collector->workspace, json_get_text(pass, "id"));
        json_object_update_missing(provenance, json_object_get(record, "provenance"));
        json_object_update_missing(gaps, json_object_get(record, "gaps"));
        size_t number = 0;
        json_t *launch = NULL;
        json_array_foreach (json_object_get(record, "launches"), number, launch) {
            const char *kernel = json_get_text(launch, "kernel");
            if (kernel && intern_add_text(&seen, kernel) == json_array_size(kernels))
                json_array_append_new(kernels, json_string(kernel));
        }
    }
    json_object_update(provenance, collector->progress.provenance);
    json_put(manifest, "kernels", kernels);
    json_put(manifest, "gaps", gaps);

    json_t *conditions = json_object();
    json_object_update(conditions, json_object_get(provenance, "conditions"));
    if (collector->request->program.arguments.count)
        json_put(conditions, "arguments", describe_arguments(collector));
    if (*collector->identity.inputs.hex)
        json_put(conditions, "inputs", json_textf("%.16s", collector->identity.inputs.hex));
    json_put(manifest, "conditions", conditions);
}

/* All that the profile is made from. The files' hashes are there, since ids start again after --clean. */
static struct digest content_id(const struct collector *collector, const json_t *manifest)
{
    json_auto_t *content = json_object();
    json_put_members(content, manifest, "collector_version", "passes", "gaps", "conditions", "case", "run_reason",
                     NULL);
    json_put_members(content, json_object_get(manifest, "build_provenance"), "user_build_config", "validation_notes",
                     NULL);
    AUTO_FREE char *text = json_to_text(content);
    struct hasher hasher = {0};
    hasher_add_text(&hasher, text);
    BLOCK_EACH (block, account_listed(&collector->account) & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        hasher_add_text(&hasher, block_rows[block].id);
        hasher_add_text(&hasher, account_reason(&collector->account, block));
    }
    const char *path = NULL;
    json_t *file = NULL;
    json_object_foreach (json_object_get(manifest, "files"), path, file)
        hasher_add_text(&hasher, json_get_text(file, "sha256"));
    return hasher_finish(&hasher);
}

static bool has_same(const json_t *left, const json_t *right, const char *key)
{
    return json_equal(json_object_get(left, key), json_object_get(right, key));
}

json_t *publish_manifest(struct collector *collector)
{
    struct account *account = &collector->account;
    struct workspace *workspace = &collector->workspace;
    json_decref(account->context.findings);
    account->context.findings = findings_save(&account->findings);
    if (collector->request->capture.op_type)
        json_put_text(account->context.findings, "operator_type", collector->request->capture.op_type);
    BLOCK_EACH (block, collector->job.dry_run ? 0 : account_listed(account))
        if (!status_is_usable(account_status(account, block)))
            account->blocks[block].last_good = find_last_good(workspace, block);

    json_t *manifest = manifest_from_account(account, workspace);
    json_put(manifest, "case", describe_case(collector));
    json_put(manifest, "passes", list_passes(account));
    add_from_records(collector, manifest);

    json_t *files = json_object();
    json_auto_t *named = named_records(collector, manifest);
    const char *id = NULL;
    json_t *record = NULL;
    json_object_foreach (named, id, record)
        json_object_update(files, json_object_get(record, "files"));
    json_put(manifest, "files", files);
    json_put_text(manifest, "content_id", content_id(collector, manifest).hex);
    bool keeps_report =
        json_get_bool(workspace->manifest, "report") && has_same(manifest, workspace->manifest, "content_id");
    bool writes_report =
        collector->request->from_build.write_report && json_array_size(json_object_get(manifest, "passes"));
    json_put(manifest, "report", json_boolean(keeps_report || writes_report));
    return manifest;
}

bool publish_is_current(const struct collector *collector, const json_t *manifest)
{
    const struct workspace *workspace = &collector->workspace;
    return has_same(manifest, workspace->manifest, "content_id") && has_same(manifest, workspace->manifest, "report") &&
           has_same(manifest, workspace->manifest, "requested_features") && workspace_has(workspace, COLLECTION_SUMS) &&
           workspace_has(workspace, COLLECTION_SUMMARY) &&
           (!json_get_bool(manifest, "report") || workspace_has(workspace, COLLECTION_REPORT));
}

static bool read_pass(struct collector *collector, const json_t *pass, struct profile **out, struct error *err)
{
    VECTOR_EACH (judged, &collector->progress.judged)
        if (judged->profile && has_same(judged->record, pass, "id"))
            *out = STEAL(&judged->profile);
    if (*out)
        return true;
    const struct backend *backend = collector->request->backend;
    AUTO_FREE char *relative = json_get_bytes(pass, "location");
    AUTO_FREE char *path = tree_contained_path(collector->output_root, relative, err);
    struct native native = {.path = path, .blocks = collection_pass_blocks(pass), .profiler = collector->job.profiler};
    return path && (*out = backend_read(backend, native, json_object_get(pass, "findings"), err));
}

static bool write_summary(struct collector *collector, const json_t *manifest, struct error *err)
{
    AUTO_PROFILE profile = profile_new(collector->request->backend->name);
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (json_object_get(manifest, "passes"), index, pass) {
        AUTO_PROFILE part = NULL;
        if (!read_pass(collector, pass, &part, err))
            return false;
        profile_merge(profile, STEAL(&part), json_get_long(pass, "repeat", 0),
                      json_get_bool(pass, "gives_samples") ? MERGE_MEASUREMENT : MERGE_SUPPLEMENT);
    }
    collection_describe(manifest, profile);
    json_auto_t *summary = summary_from_profile(profile);
    json_put_members(summary, manifest, "content_id", NULL);
    AUTO_FREE char *path = workspace_path(&collector->workspace, COLLECTION_SUMMARY);
    return json_write_file(path, summary, err);
}

static bool summary_is_current(const struct workspace *workspace, const json_t *manifest)
{
    struct error ignored;
    json_auto_t *summary = NULL;
    AUTO_FREE char *path = workspace_path(workspace, COLLECTION_SUMMARY);
    return json_read_file(path, &summary, &ignored) && has_same(summary, manifest, "content_id");
}

/* A stale report goes before the summary is renewed, so a current summary vouches for any report beside it. */
static bool derive(struct collector *collector, const json_t *manifest, bool had_report, struct error *err)
{
    const struct workspace *workspace = &collector->workspace;
    const struct case_request *build = &collector->request->from_build;
    bool has_report = json_get_bool(manifest, "report");
    bool current = summary_is_current(workspace, manifest);
    if (((had_report && !current) || (has_report && (!current || !had_report))) &&
        !workspace_remove(workspace, COLLECTION_REPORT, err))
        return false;
    if (!current && !write_summary(collector, manifest, err))
        return false;
    AUTO_FREE char *report_path = workspace_path(workspace, COLLECTION_REPORT);
    return !has_report || !build->write_report || path_exists(report_path) ||
           build->write_report(workspace->root, report_path, build->context, err);
}

static bool is_same_series(const json_t *left, const json_t *right)
{
    return has_same(left, right, "fingerprint") && has_same(left, right, "metric") && !has_same(left, right, "repeat");
}

/* A block for which the manifest has no data keeps its newest, with the repeats, until something replaces it. */
static void keep_unreplaced(const struct collector *collector, json_t *kept)
{
    const json_t *records = collector->workspace.records;
    BLOCK_EACH (block, BLOCK_ALL & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        if (status_is_usable(account_status(&collector->account, block)) || collector->account.blocks[block].last_good)
            continue;
        const json_t *newest = NULL;
        for (size_t i = json_array_size(records); i--;) {
            json_t *record = json_array_get(records, i);
            if (!status_is_usable(record_status(record, block)) || (newest && !is_same_series(newest, record)))
                continue;
            newest = newest ? newest : record;
            json_put_shared(kept, json_get_text(record, "id"), record);
        }
    }
}

bool publish(struct collector *collector, json_t *manifest, struct error *err)
{
    struct workspace *workspace = &collector->workspace;
    const struct account *account = &collector->account;
    bool had_report = json_get_bool(workspace->manifest, "report");
    if (!records_link_logs(account, workspace, false, err) ||
        !workspace_commit(workspace, manifest, collector->progress.pass_count > 0, err))
        return false;

    json_auto_t *kept = named_records(collector, manifest);
    if (!json_get_bool(manifest, "imported"))
        keep_unreplaced(collector, kept);
    /* The repeats that an aborted run finished are not in its manifest, but the next run can use them. */
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (account->abort_reason ? workspace->records : NULL, index, record)
        if (record_usable_blocks(record) && reuse_holds(collector, record))
            json_put_shared(kept, json_get_text(record, "id"), record);
    return records_link_logs(account, workspace, true, err) && records_write(account, workspace, err) &&
           derive(collector, manifest, had_report, err) && journal_sweep(workspace, kept, err) &&
           records_write_run_state(account, workspace, account->abort_reason ? "aborted" : "completed",
                                   account->abort_reason, err) &&
           workspace_seal(workspace, err);
}
