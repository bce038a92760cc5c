#include "v2/entry.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "store/collection.h"
#include "store/record_json.h"
#include "v2/catalog.h"

#include <string.h>

#define BASIC_INFO "OpBasicInfo.csv"

json_t *v2_file_fingerprint(const struct file_stamp *stamp)
{
    return json_pack("{sIsI}", "size", (json_int_t)stamp->size_bytes, "mtime_ns", (json_int_t)stamp->modified_ns);
}

/* From 1. Lost repeats are among the attempts, for their logs, but have no number. */
static size_t number_attempt(const struct block_account *entry, long repeat)
{
    size_t count = !repeat;
    VECTOR_EACH (record, &entry->attempts)
        count += !(*record)->repeat;
    return entry->reused ? 1 : count;
}

char *v2_pass_name(const struct job *job, const struct backend *backend, const struct account *account,
                   const struct pass *pass, long repeat)
{
    if (pass->role == PASS_CANARY)
        return xstrdup(RECORD_CANARY_NAME);
    if (pass->role == PASS_CENSUS)
        return xstrdup(RECORD_CENSUS_NAME);
    enum block block = block_next(pass->blocks, 0);
    size_t attempt = number_attempt(&account->blocks[block], repeat);
    AUTO_STRVEC usable = {0};
    catalog_usable_metrics(backend, job->offer, block, &usable);
    AUTO_STRBUF name = {0};
    strbuf_add(&name, block_rows[block].id);
    if (pass->metric && (attempt > 1 || usable.count > 1)) {
        AUTO_FREE char *plain = catalog_normalise_metric(pass->metric);
        strbuf_format(&name, "_attempt_%02zu_%.60s", attempt, plain);
    }
    if (repeat)
        strbuf_format(&name, "_repeat_%02ld", repeat + 1);
    return strbuf_detach(&name);
}

const char *v2_log_name(const struct pass_record *record, enum block block)
{
    return block == record_first_block(record) ? record->name : block_rows[block].id;
}

char *v2_log_path(const char *name, const char *stream)
{
    return xasprintf(COLLECTION_INTERNAL "/logs/%s.%s.log", name, stream);
}

long v2_passes_saved(const struct account *account, enum block block)
{
    const struct pass_record *record = account_record(account, block);
    if (!record && block == BLOCK_DISCOVERY)
        return account_stand_in(account) && !account_preflight_failed(account);
    bool shared = record && (record == account->preflight.record || block != record_first_block(record));
    return shared && status_is_usable(account_status(account, block));
}

/* The folder that holds the record's files at `place`. */
static json_t *result_dir(const struct pass_record *record, const char *place)
{
    if (!place || !record->files.list.count)
        return json_null();
    AUTO_FREE char *parent = record_has_file(record, place) ? path_parent(place) : NULL;
    return json_text(parent ? parent : place);
}

static json_t *list_attempts(const struct block_account *entry, enum block block)
{
    json_t *attempts = json_array();
    VECTOR_EACH (slot, &entry->attempts) {
        const struct pass_record *record = *slot;
        const struct block_verdict *verdict = &record->verdict.blocks[block];
        json_t *attempt = json_pack("{so ss so}", "metric", json_text(record->metric), "status",
                                    status_name(verdict->status), "reason", json_text(verdict->reason));
        json_put(attempt, "return_code", record->command.ran ? json_integer(record->command.result.return_code) : NULL);
        json_put_shared(attempt, "coverage", verdict->coverage);
        json_put(attempt, "timed_out", json_boolean(record_timed_out(record)));
        json_array_append_new(attempts, attempt);
    }
    return attempts;
}

static bool holds_metric(const char *expression, const char *metric)
{
    AUTO_FREE char *whole = xasprintf(",%s,", expression);
    AUTO_FREE char *part = xasprintf(",%s,", metric);
    return strcasestr(whole, part) != NULL;
}

static void add_fallback_keys(json_t *entry, const struct run_context *context, enum block block,
                              const struct pass_record *record)
{
    AUTO_STRVEC usable = {0};
    catalog_usable_metrics(context->backend, context->offer, block, &usable);
    size_t used = 0;
    while (used < usable.count && !holds_metric(record->metric, usable.items[used]))
        used++;
    json_put_text(entry, "preferred_metric", usable.count ? usable.items[0] : record->metric);
    json_put(entry, "fallback_used", json_boolean(used > 0 && used < usable.count));
    if (record_status(record, block) == STATUS_FAILED && used + 1 < usable.count)
        json_put(entry, "fallback_suppressed",
                 json_pack("{ssss}", "next_metric", usable.items[used + 1], "reason",
                           "the pass failed for a cause that another metric would not mend"));
}

static void add_command_keys(json_t *entry, enum block block, const struct pass_record *record)
{
    json_put_text(entry, "cwd", record->command.working_folder);
    json_put(entry, "timeout_seconds", json_integer(record->command.timeout_seconds));
    if (!record->command.ran)
        return;
    json_auto_t *process = record_process_json(&record->command);
    json_put_members(entry, process, "timed_out", "termination", "heartbeat_count", "pid", NULL);
    AUTO_FREE char *out = v2_log_path(v2_log_name(record, block), "stdout");
    AUTO_FREE char *errors = v2_log_path(v2_log_name(record, block), "stderr");
    json_put(entry, "logs", json_pack("{soso}", "stdout", json_text(out), "stderr", json_text(errors)));
    json_put(entry, "diagnostic_warnings", json_texts(&record->verdict.warnings));
}

static void add_alias_keys(json_t *entry, const struct account *account, enum block block, enum block provider)
{
    json_put_text(entry, "provider_block", block_rows[provider].id);
    json_put(entry, "collection_passes_saved", json_integer(v2_passes_saved(account, block)));
    /* The contract has raw data as a plain alias that ran nothing itself. */
    if (block == BLOCK_RAW_DATA && account_status(account, block) == STATUS_ALIASED) {
        json_put(entry, "reason", json_textf("the %s pass wrote the counter tables", block_rows[provider].id));
        json_put(entry, "return_code", NULL);
    }
}

static void add_record_keys(json_t *entry, const struct run_context *context, const struct account *account,
                            enum block block)
{
    const struct block_account *about = &account->blocks[block];
    const struct pass_record *record = account_record(account, block);
    const struct block_verdict *verdict = &record->verdict.blocks[block];
    enum block provider = record_first_block(record);
    bool promoted = record == account->preflight.record;
    if (record->command.ran && block == provider && !promoted && !about->reused)
        json_put(entry, "elapsed_seconds", record_seconds_json(record->command.result.elapsed_seconds));
    if (verdict->status != STATUS_PLANNED) {
        AUTO_RECORDS records = {0};
        account_list_records(account, block, &records);
        json_put(entry, "return_code", json_integer(record->command.result.return_code));
        json_put(entry, "pass_ids", record_ids(&records));
    }
    if (promoted) {
        if (!verdict->reason)
            json_put_text(entry, "reason", "the preflight's result serves as discovery");
        json_put_text(entry, "provider", RECORD_CANARY_NAME);
        json_put(entry, "collection_passes_saved", json_integer(1));
        return;
    }
    if (verdict->coverage && block != BLOCK_DISCOVERY)
        json_put_shared(entry, "coverage", verdict->coverage);
    if (record->metric) {
        add_command_keys(entry, block, record);
        if (about->reused)
            json_put(entry, "reused_from_state", json_true());
        json_put(entry, "attempts", list_attempts(about, block));
        add_fallback_keys(entry, context, block, record);
    }
    if (block != provider)
        add_alias_keys(entry, account, block, provider);
}

static json_t *base_entry(const struct account *account, enum block block, const struct pass_record *record)
{
    const struct block_row *row = &block_rows[block];
    json_t *artifacts = json_pack("{snsns{}}", "visualize_data", "trace", "csv");
    if (record)
        json_object_update(artifacts, record->verdict.blocks[block].artifacts);
    return json_pack("{ss ss so ss so so ss so so so sf sn}", "block_id", row->id, "display_name", row->display_name,
                     "metric", json_text(record ? record->metric : NULL), "status",
                     status_name(account_status(account, block)), "reason", json_text(account_reason(account, block)),
                     "requested_by", json_texts(&account->blocks[block].requested_by), "relative_dir", row->folder,
                     "result_dir", result_dir(record, record ? record->files.place : NULL), "artifacts", artifacts,
                     "visual_features", catalog_visual_features(block), "elapsed_seconds", 0.0, "return_code");
}

json_t *v2_block_entry(const struct run_context *context, const struct account *account, enum block block)
{
    const struct pass_record *record = account_record(account, block);
    json_t *entry = base_entry(account, block, record);
    if (record)
        add_record_keys(entry, context, account, block);
    if (account->blocks[block].last_good)
        json_put_shared(entry, "last_good", account->blocks[block].last_good);
    return entry;
}

/* The first block that the pass gave, or else its first. */
static const struct block_verdict *leading_verdict(const struct pass_record *record)
{
    block_set usable = record_usable_blocks(record);
    return &record->verdict.blocks[block_next(usable ? usable : record->blocks, 0)];
}

/* The contract has the canary's files under _internal, which is the record's mirror. */
static json_t *basic_info_path(const struct pass_record *record)
{
    AUTO_FREE char *path = json_get_bytes(json_object_get(leading_verdict(record)->artifacts, "csv"), BASIC_INFO);
    const char *below = path && record->files.mirror ? path_below(record->files.place, path) : NULL;
    AUTO_FREE char *mirrored = below ? path_join(record->files.mirror, below) : NULL;
    return json_text(mirrored ? mirrored : path);
}

json_t *v2_derived_discovery(const struct account *account)
{
    const struct pass_record *record = account_stand_in(account);
    if (!record || account_preflight_failed(account) || (account->listed & BLOCK_BIT(BLOCK_DISCOVERY)))
        return NULL;
    json_t *entry = base_entry(account, BLOCK_DISCOVERY, record);
    json_put_text(entry, "status", status_name(record->command.ran ? STATUS_REUSED : STATUS_PLANNED));
    json_put_text(entry, "reason", "a measuring pass's result serves as discovery");
    json_put(entry, "requested_by", json_pack("[s]", "collector"));
    json_put_text(entry, "provider", record->name);
    json_put(entry, "collection_passes_saved", json_integer(1));
    if (!record->command.ran)
        return entry;
    json_put(entry, "return_code", json_integer(record->command.result.return_code));
    json_put(entry, "pass_ids", json_pack("[s]", record->id));
    json_t *artifacts = json_object_get(entry, "artifacts");
    json_put_members(artifacts, leading_verdict(record)->artifacts, "visualize_data", NULL);
    json_auto_t *path = basic_info_path(record);
    if (json_is_string(path))
        json_put_shared(json_object_get(artifacts, "csv"), BASIC_INFO, path);
    json_put(entry, "launches", record_launches_json(record, 1));
    return entry;
}

static json_t *log_excerpt(const struct journal *journal, const struct pass_record *record)
{
    AUTO_FREE char *out_path = journal_path(journal, record, "stdout.log");
    AUTO_FREE char *errors_path = journal_path(journal, record, "stderr.log");
    AUTO_FREE char *out = file_tail(out_path, 14);
    AUTO_FREE char *errors = file_tail(errors_path, 6);
    return json_textf("%s%s%s", out, *out && *errors ? "\n" : "", errors);
}

json_t *v2_preflight_entry(const struct run_context *context, const struct account *account,
                           const struct journal *journal)
{
    const struct preflight_account *preflight = &account->preflight;
    const struct pass_record *stand_in = preflight->record || preflight->skipped ? NULL : account_stand_in(account);
    const struct pass_record *record = stand_in ? stand_in : preflight->record;
    bool reused = preflight->reused;
    if (!record)
        return json_pack("{ssss}", "status", "skipped", "reason",
                         preflight->skipped ? preflight->skipped : "no pass gave data");

    AUTO_FREE char *command = strvec_shell_line(&record->command.argv);
    json_t *entry =
        json_pack("{ss sn sb sf so so}", "status", "planned", "return_code", "timed_out", false, "elapsed_seconds", 0.0,
                  "command", json_text(command), "cwd", json_text(record->command.working_folder));
    if (stand_in)
        json_put_text(entry, "derived_from", stand_in->name);
    if (!record->command.ran)
        return entry;

    const struct process_result *result = &record->command.result;
    bool failed = !record_usable_blocks(record);
    double finished = result->started_epoch_seconds + result->elapsed_seconds;
    json_auto_t *process = record_process_json(&record->command);
    json_put_text(entry, "status", failed ? "failed" : reused ? "reused" : "ok");
    json_put_text(entry, "reason", stand_in && !failed ? NULL : leading_verdict(record)->reason);
    json_put_members(entry, process, "return_code", "timed_out", "elapsed_seconds", "pid", "termination",
                     "heartbeat_count", "finished_at", NULL);
    json_put(entry, "created_at", json_finite(finished));
    json_put(entry, "app_fingerprint", v2_file_fingerprint(&context->executable->stamp));
    json_put(entry, "cache_seconds", json_integer(context->wishes.preflight_cache_seconds));
    json_put(entry, "result_dir", result_dir(record, stand_in ? record->files.place : record->files.mirror));
    json_put(entry, "op_basic_info", basic_info_path(record));
    if (failed)
        json_put(entry, "log_excerpt", log_excerpt(journal, record));
    /* Readers add up the phases, and this time is the measuring pass's. */
    if (stand_in)
        json_put(entry, "elapsed_seconds", json_real(0));
    if (reused) {
        json_put(entry, "original_elapsed_seconds", record_seconds_json(result->elapsed_seconds));
        json_put(entry, "elapsed_seconds", json_real(0));
        json_put(entry, "cache_age_seconds", json_finite(clock_epoch_seconds() - finished));
    }
    return entry;
}
