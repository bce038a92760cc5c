#include "v2/entry.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "store/journal.h"
#include "v2/catalog.h"

#include <math.h>
#include <string.h>
#include <strings.h>

json_t *entry_process(const struct strvec *argv, const char *working_folder, const struct process_result *result)
{
    json_t *termination = !result->stop_sent ? json_object()
                                             : json_pack("{sb sb si}", "term_sent", true, "kill_sent",
                                                         result->kill_sent, "process_group", result->pid);
    double finished = result->started_epoch_seconds + result->elapsed_seconds;
    return json_pack("{so si sf ss ss sf si sb so si so}", "argv", secret_redact_words(argv), "return_code",
                     result->return_code, "elapsed_seconds", round(result->elapsed_seconds * 1e6) / 1e6, "started_at",
                     clock_timestamp(result->started_epoch_seconds).text, "finished_at", clock_timestamp(finished).text,
                     "finished_epoch", finished, "pid", result->pid, "timed_out", result->timed_out, "termination",
                     termination, "heartbeat_count", (int)result->heartbeat_count, "cwd", json_text(working_folder));
}

json_t *entry_file_fingerprint(const struct file_stamp *stamp)
{
    return json_pack("{sIsI}", "size", (json_int_t)stamp->size_bytes, "mtime_ns", (json_int_t)stamp->modified_ns);
}

char *entry_pass_name(const struct request_account *request, enum block block, const char *metric, size_t attempt,
                      long repeat)
{
    AUTO_STRVEC usable = {0};
    catalog_usable_metrics(request, block, &usable);
    AUTO_STRBUF name = {0};
    strbuf_add(&name, block_rows[block].id);
    if (metric && (attempt > 1 || usable.count > 1)) {
        AUTO_FREE char *plain = catalog_normalise_metric(metric);
        strbuf_format(&name, "_attempt_%02zu_%.60s", attempt, plain);
    }
    if (repeat)
        strbuf_format(&name, "_repeat_%02ld", repeat + 1);
    return strbuf_detach(&name);
}

char *entry_log_name(const json_t *record, enum block block)
{
    return xstrdup(block == block_next(record_blocks(record), 0) ? json_get_text(record, "name")
                                                                 : block_rows[block].id);
}

char *entry_log_path(const char *name, const char *stream)
{
    return xasprintf(COLLECTION_INTERNAL "/logs/%s.%s.log", name, stream);
}

char *entry_command_line(const json_t *record)
{
    AUTO_STRVEC argv = {0};
    json_get_texts(record, "argv", &argv);
    return strvec_shell_line(&argv);
}

long entry_passes_saved(const struct account *account, enum block block)
{
    const json_t *record = account_record(account, block);
    bool shared = record && (record == account->preflight.record || block != block_next(record_blocks(record), 0));
    return shared && status_is_usable(account_status(account, block));
}

/* The folder that holds the record's files. */
static json_t *result_dir(const json_t *record, size_t place)
{
    if (!json_object_size(json_object_get(record, "files")))
        return json_null();
    const char *location = json_string_value(json_array_get(json_object_get(record, "places"), place));
    bool is_file = location && json_object_get(json_object_get(record, "files"), location);
    AUTO_FREE char *parent = is_file ? path_parent(location) : NULL;
    return json_text(parent ? parent : location);
}

static json_t *artifacts_of(const json_t *record, enum block block)
{
    json_t *artifacts = json_pack("{snsns{}}", "visualize_data", "trace", "csv");
    json_t *listed = json_object_get(record_verdict(record, block), "artifacts");
    if (json_is_object(listed))
        json_object_update(artifacts, listed);
    return artifacts;
}

static json_t *attempt_of(const json_t *record, enum block block)
{
    const json_t *process = json_object_get(record, "process");
    json_t *attempt = json_object();
    json_put_members(attempt, record, "metric", NULL);
    json_put_members(attempt, record_verdict(record, block), "status", "reason", NULL);
    json_put_shared(attempt, "return_code", json_object_get(process, "return_code"));
    json_put_shared(attempt, "coverage", json_object_get(record_verdict(record, block), "coverage"));
    json_put(attempt, "timed_out", json_boolean(json_get_bool(process, "timed_out")));
    return attempt;
}

static bool holds_metric(const char *expression, const char *metric)
{
    AUTO_FREE char *whole = xasprintf(",%s,", expression);
    AUTO_FREE char *part = xasprintf(",%s,", metric);
    return strcasestr(whole, part) != NULL;
}

static void add_attempts(json_t *entry, const struct account *account, enum block block, const json_t *record)
{
    json_t *attempts = json_array();
    size_t index = 0;
    json_t *tried = NULL;
    json_array_foreach (account->blocks[block].attempts, index, tried)
        json_array_append_new(attempts, attempt_of(tried, block));
    json_put(entry, "attempts", attempts);

    AUTO_STRVEC usable = {0};
    catalog_usable_metrics(&account->request, block, &usable);
    const char *metric = json_get_text(record, "metric");
    size_t used = 0;
    while (used < usable.count && !holds_metric(metric, usable.items[used]))
        used++;
    json_put_text(entry, "preferred_metric", usable.count ? usable.items[0] : metric);
    json_put(entry, "fallback_used", json_boolean(used > 0 && used < usable.count));
    if (record_status(record, block) == STATUS_FAILED && used + 1 < usable.count)
        json_put(entry, "fallback_suppressed",
                 json_pack("{ssss}", "next_metric", usable.items[used + 1], "reason",
                           "the pass failed for a cause that another metric would not mend"));
}

static void add_pass_keys(json_t *entry, const struct account *account, enum block block, const json_t *record)
{
    const json_t *process = json_object_get(record, "process");
    json_put_members(entry, record, "cwd", "timeout_seconds", NULL);
    json_put_members(entry, process, "timed_out", "termination", "heartbeat_count", "pid", NULL);
    if (process) {
        AUTO_FREE char *name = entry_log_name(record, block);
        AUTO_FREE char *out = entry_log_path(name, "stdout");
        AUTO_FREE char *errors = entry_log_path(name, "stderr");
        json_put(entry, "logs", json_pack("{ssss}", "stdout", out, "stderr", errors));
        json_put_shared(entry, "diagnostic_warnings", json_object_get(record, "warnings"));
    }
    if (account->blocks[block].reused)
        json_put(entry, "reused_from_state", json_true());
    add_attempts(entry, account, block, record);
}

static void add_alias_keys(json_t *entry, const struct account *account, enum block block, enum block provider)
{
    json_put_text(entry, "provider_block", block_rows[provider].id);
    json_put(entry, "collection_passes_saved", json_integer(entry_passes_saved(account, block)));
    /* The contract has raw data as a plain alias that ran nothing itself. */
    if (block == BLOCK_RAW_DATA && account_status(account, block) == STATUS_ALIASED) {
        json_put(entry, "reason", json_textf("the %s pass wrote the counter tables", block_rows[provider].id));
        json_put(entry, "return_code", NULL);
    }
}

static json_t *pass_ids(const struct block_account *block)
{
    json_t *ids = json_array();
    json_t *const lists[] = {block->samples, block->attempts};
    for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
        size_t index = 0;
        json_t *record = NULL;
        json_array_foreach (lists[i], index, record)
            if (!json_array_has_text(ids, json_get_text(record, "id")))
                json_array_append(ids, json_object_get(record, "id"));
    }
    return ids;
}

static void add_record_keys(json_t *entry, const struct account *account, enum block block, const json_t *record)
{
    enum block provider = block_next(record_blocks(record), 0);
    const json_t *process = json_object_get(record, "process");
    bool promoted = record == account->preflight.record;
    if (process && block == provider && !promoted && !account->blocks[block].reused)
        json_put_members(entry, process, "elapsed_seconds", NULL);
    if (record_status(record, block) != STATUS_PLANNED) {
        json_put(entry, "return_code", json_integer(json_get_long(process, "return_code", 0)));
        json_put(entry, "pass_ids", pass_ids(&account->blocks[block]));
    }
    if (json_array_size(json_object_get(record, "launches")))
        json_put_members(entry, record, "launches", NULL);
    if (promoted) {
        json_put_text(entry, "reason", "the preflight's result serves as discovery");
        json_put_text(entry, "provider", "preflight_canary");
        json_put(entry, "collection_passes_saved", json_integer(1));
        return;
    }
    json_t *coverage = json_object_get(record_verdict(record, block), "coverage");
    if (json_is_object(coverage) && block != BLOCK_DISCOVERY)
        json_put_shared(entry, "coverage", coverage);
    if (json_get_text(record, "metric"))
        add_pass_keys(entry, account, block, record);
    if (block != provider)
        add_alias_keys(entry, account, block, provider);
}

json_t *entry_of_block(const struct account *account, enum block block)
{
    const struct block_row *row = &block_rows[block];
    const json_t *record = account_record(account, block);
    json_t *entry = json_pack(
        "{ss ss so ss so sO ss so so so sf sn}", "block_id", row->id, "display_name", row->display_name, "metric",
        json_text(json_get_text(record, "metric")), "status", status_name(account_status(account, block)), "reason",
        json_text(account_reason(account, block)), "requested_by", account->blocks[block].requested_by, "relative_dir",
        row->folder, "result_dir", result_dir(record, 0), "artifacts", artifacts_of(record, block), "visual_features",
        catalog_visual_features(block), "elapsed_seconds", 0.0, "return_code");
    if (record)
        add_record_keys(entry, account, block, record);
    if (account->blocks[block].last_good)
        json_put_shared(entry, "last_good", account->blocks[block].last_good);
    return entry;
}

/* The contract has the canary's files under _internal, which is the record's second place. */
static json_t *basic_info_path(const json_t *record)
{
    const json_t *artifacts = json_object_get(record_verdict(record, BLOCK_DISCOVERY), "artifacts");
    const char *path = json_get_text(json_object_get(artifacts, "csv"), "OpBasicInfo.csv");
    const char *mirror = json_string_value(json_array_get(json_object_get(record, "places"), 1));
    const char *below = path && mirror ? path_below(record_place(record), path) : NULL;
    AUTO_FREE char *mirrored = below ? path_join(mirror, below) : NULL;
    return json_text(mirrored ? mirrored : path);
}

static json_t *log_excerpt(const struct workspace *workspace, const json_t *record)
{
    AUTO_FREE char *out_path = journal_path(workspace, record, "stdout.log");
    AUTO_FREE char *errors_path = journal_path(workspace, record, "stderr.log");
    AUTO_FREE char *out = file_tail(out_path, 14);
    AUTO_FREE char *errors = file_tail(errors_path, 6);
    return json_textf("%s%s%s", out, *out && *errors ? "\n" : "", errors);
}

json_t *entry_of_preflight(const struct account *account, const struct workspace *workspace)
{
    const struct preflight_account *preflight = &account->preflight;
    const json_t *record = preflight->record;
    if (!record)
        return json_pack("{ssss}", "status", "skipped", "reason",
                         preflight->skipped ? preflight->skipped : "not reached");

    AUTO_FREE char *command = entry_command_line(record);
    json_t *entry = json_pack("{ss sn sb sf so}", "status", "planned", "return_code", "timed_out", false,
                              "elapsed_seconds", 0.0, "command", json_text(command));
    json_put_members(entry, record, "cwd", NULL);
    const json_t *process = json_object_get(record, "process");
    if (!process)
        return entry;

    bool failed = account_preflight_failed(account);
    double finished = json_get_double(process, "finished_epoch");
    json_put_text(entry, "status", failed ? "failed" : preflight->reused ? "reused" : "ok");
    json_put_text(entry, "reason", json_get_text(record_verdict(record, BLOCK_DISCOVERY), "reason"));
    json_put_members(entry, process, "return_code", "timed_out", "elapsed_seconds", "pid", "termination",
                     "heartbeat_count", "finished_at", NULL);
    json_put(entry, "created_at", json_finite(finished));
    json_put(entry, "app_fingerprint", entry_file_fingerprint(&preflight->program));
    json_put(entry, "cache_seconds", json_integer(preflight->cache_seconds));
    json_put(entry, "result_dir", result_dir(record, 1));
    json_put(entry, "op_basic_info", basic_info_path(record));
    if (failed)
        json_put(entry, "log_excerpt", log_excerpt(workspace, record));
    if (preflight->reused) {
        json_put_shared(entry, "original_elapsed_seconds", json_object_get(process, "elapsed_seconds"));
        json_put(entry, "elapsed_seconds", json_real(0));
        json_put(entry, "cache_age_seconds", json_finite(clock_epoch_seconds() - finished));
    }
    return entry;
}
