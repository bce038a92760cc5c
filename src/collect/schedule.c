#include "collect/schedule.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "collect/diagnostics.h"
#include "collect/reuse.h"
#include "collect/runner.h"
#include "store/journal.h"
#include "v2/entry.h"
#include "v2/records.h"

#include <stdlib.h>
#include <string.h>

#define DISCOVERY BLOCK_BIT(BLOCK_DISCOVERY)

static bool is_first_step(const struct pass *pass)
{
    return pass->role == PASS_CANARY || pass->role == PASS_DISCOVERY;
}

static void list_block(struct collector *collector, enum block block)
{
    struct block_account *entry = &collector->account.blocks[block];
    const json_t *earlier =
        json_object_get(json_object_get(collector->workspace.manifest, "blocks"), block_rows[block].id);
    json_t *requested_before = json_object_get(earlier, "requested_by");
    if (entry->requested_by)
        return;
    if (block == BLOCK_DISCOVERY)
        entry->requested_by = json_pack("[s]", "collector");
    else if (!(collector->choice.blocks & BLOCK_BIT(block)) && json_is_array(requested_before))
        entry->requested_by = json_incref(requested_before);
    else
        entry->requested_by = json_texts(&collector->choice.requested_by[block]);
}

static void take_refusals(struct collector *collector, const struct plan *plan)
{
    BLOCK_EACH (block, collector->choice.blocks)
        if (plan->unavailable[block] && !account_record(&collector->account, block))
            string_replace(&collector->account.blocks[block].unavailable, plan->unavailable[block]);
}

static void learn_from(struct collector *collector, const json_t *record)
{
    findings_load(&collector->account.findings, json_object_get(record, "findings"));
    if (record_blocks(record) == DISCOVERY && json_object_get(record, "process"))
        collector->timeouts.observed_seconds = json_get_double(json_object_get(record, "process"), "elapsed_seconds");
    BLOCK_EACH (block, BLOCK_ALL)
        collector->account.timing.timeout_seconds[block] = timeouts_of_block(&collector->timeouts, block);
}

static bool is_canary_record(const json_t *record)
{
    return text_equal(json_get_text(record, "name"), "preflight_canary");
}

static bool try_reuse(struct collector *collector, enum block block, const struct pass *pass)
{
    json_auto_t *samples = reuse_find_block(collector, block);
    json_t *record = json_array_get(samples, 0);
    if (!record || (pass && pass->role == PASS_COPY && !reuse_is_copy_of(record, pass)))
        return false;
    struct block_account *entry = &collector->account.blocks[block];
    json_array_extend(entry->samples, samples);
    json_array_append(entry->attempts, record);
    entry->reused = true;
    long wanted = collector->request->run.repeat;
    if (json_get_bool(record, "gives_samples") && json_array_size(samples) < (size_t)wanted)
        entry->shortfall = xasprintf("only %zu of %ld repeats gave data", json_array_size(samples), wanted);
    list_block(collector, block);
    learn_from(collector, record);
    if (is_canary_record(record)) {
        collector->account.preflight.record = json_incref(record);
        collector->account.preflight.reused = true;
    }
    return true;
}

static const struct pass *pass_serving(const struct plan *plan, enum block block)
{
    VECTOR_EACH (pass, &plan->passes)
        if (pass->blocks & BLOCK_BIT(block))
            return pass;
    return NULL;
}

static void settle(struct collector *collector, struct pass *pass, struct plan *plan)
{
    if (collector->request->backend->settle && pass->blocks)
        collector->request->backend->settle(&collector->job, pass, plan);
    take_refusals(collector, plan);
}

static bool needs_profiler(const struct pass *pass)
{
    return pass->role == PASS_MEASURE && (pass->blocks & ~DISCOVERY);
}

/* An offer that was read without the device lacks metrics, so the preflight must say whether there is a device. */
static bool doubts_refusals(const struct collector *collector, const struct plan *whole)
{
    BLOCK_EACH (block, collector->choice.blocks & ~BLOCK_BIT(BLOCK_ONCHIP_MEMORY))
        if (whole->unavailable[block])
            return collector->toolset.offer.provisional && pass_serving(whole, BLOCK_DISCOVERY);
    return false;
}

bool schedule_reuse(struct collector *collector, const struct plan *whole, struct plan *remaining, struct error *err)
{
    block_set requested = collector->choice.blocks;
    block_set missing = 0;
    learn_from(collector, NULL);
    BLOCK_EACH (block, BLOCK_ALL) {
        const struct pass *pass = pass_serving(whole, block);
        bool is_requested = requested & BLOCK_BIT(block);
        /* What was not asked for stays if it still holds, even when all that was asked for is measured afresh. */
        bool may_reuse = is_requested || block == BLOCK_DISCOVERY ? pass && !collector->account.no_reuse_reason : true;
        if (!(may_reuse && try_reuse(collector, block, pass)) && pass && is_requested)
            missing |= BLOCK_BIT(block);
        if (is_requested)
            list_block(collector, block);
    }
    take_refusals(collector, whole);
    bool profiles = doubts_refusals(collector, whole);
    if ((missing || profiles) &&
        !collector->request->backend->plan(&collector->job, missing | DISCOVERY, remaining, err))
        return false;

    VECTOR_EACH (pass, &remaining->passes) {
        settle(collector, pass, remaining);
        profiles |= needs_profiler(pass);
    }
    take_refusals(collector, remaining);
    bool copies = false;
    VECTOR_EACH (pass, &remaining->passes) {
        pass->blocks = profiles || pass->role == PASS_COPY ? pass->blocks : 0;
        copies |= pass->blocks != 0;
    }
    if (!copies)
        plan_release(remaining);
    collector->account.preflight.skipped = profiles ? "this profiler has none" : "no pass was needed";
    return true;
}

bool schedule_start_profiling(struct collector *collector, struct error *err)
{
    const struct backend *backend = collector->request->backend;
    const struct case_request *build = &collector->request->from_build;
    struct progress *progress = &collector->progress;
    if (progress->started || collector->job.dry_run)
        return true;
    progress->started = true;
    bool uses_device = backend->device_variable && (!backend->uses_device || backend->uses_device(&collector->job));
    if (uses_device && !device_lock_acquire(&progress->devices, backend->name,
                                            environment_get(collector->job.environment, backend->device_variable), err))
        return false;
    if (build->prepare && (!build->prepare(collector->job.environment, progress->provenance, build->context, err) ||
                           !reuse_take_fingerprint(collector, err)))
        return false;
    return records_write_run_state(&collector->account, &collector->workspace, "running", NULL, err);
}

static void announce(const struct collector *collector, const struct pass *pass, long repeat, long retry)
{
    if (collector->job.dry_run || pass->role == PASS_COPY)
        return;
    AUTO_FREE char *blocks = block_set_names(pass->blocks);
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%s: %s", collector->request->backend->name, pass->role == PASS_CANARY ? "preflight" : blocks);
    if (pass->gives_samples && collector->request->run.repeat > 1)
        strbuf_format(&line, " (repeat %ld of %ld)", repeat + 1, collector->request->run.repeat);
    if (retry)
        strbuf_format(&line, " (retry %ld)", retry);
    message_note("%s", line.data);
}

static bool timed_out(const json_t *record)
{
    return json_get_bool(json_object_get(record, "process"), "timed_out");
}

/* The last attempt speaks for a block, unless an earlier one gave more. */
static void take_first_sample(struct collector *collector, block_set blocks, json_t *record)
{
    BLOCK_EACH (block, blocks) {
        struct block_account *entry = &collector->account.blocks[block];
        enum block_status before = record_status(account_record(&collector->account, block), block);
        enum block_status now = record_status(record, block);
        if (entry->reused)
            json_array_clear(entry->attempts);
        json_array_append(entry->attempts, record);
        if (entry->reused || !status_is_usable(before) || status_is_usable(now)) {
            json_array_clear(entry->samples);
            json_array_append(entry->samples, record);
            string_replace(&entry->shortfall, NULL);
        }
        entry->reused = false;
        list_block(collector, block);
    }
    learn_from(collector, record);
}

/* Lost repeats are among the attempts, for their logs, but have no number. */
static size_t count_attempts(const struct block_account *entry)
{
    size_t count = 0;
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (entry->attempts, index, record)
        count += !json_get_long(record, "repeat", 0);
    return count;
}

/* One repeat, with its retries; or the record that an interrupted run left for it. */
static bool obtain(struct collector *collector, const struct pass *pass, long repeat, json_t **record,
                   struct verdict *verdict, struct error *err)
{
    bool adoptable = !collector->account.no_reuse_reason && pass->role == PASS_MEASURE;
    *record = adoptable ? reuse_find_pass(collector, pass, repeat) : NULL;
    if (*record) {
        take_first_sample(collector, repeat ? 0 : pass->blocks, *record);
        return true;
    }
    enum block first = block_next(pass->blocks, 0);
    const struct block_account *entry = &collector->account.blocks[first];
    for (long retry = 0;; retry++) {
        size_t attempt = entry->reused ? 1 : count_attempts(entry) + !repeat;
        AUTO_FREE char *name = pass->role == PASS_CANARY
                                   ? xstrdup("preflight_canary")
                                   : entry_pass_name(&collector->account.request, first, pass->metric, attempt, repeat);
        announce(collector, pass, repeat, retry);
        verdict_release(verdict);
        if (!runner_run(collector, pass, name, repeat, record, verdict, err))
            return false;
        take_first_sample(collector, repeat ? 0 : pass->blocks, *record);
        if (collector->job.dry_run || retry == collector->request->run.retries || record_usable_blocks(*record) ||
            verdict->hopeless || timed_out(*record) || pass->role == PASS_COPY)
            return true;
    }
}

static bool abort_run(struct collector *collector, const json_t *record, const char *what, struct error *err)
{
    struct account *account = &collector->account;
    enum block block = block_next(record_blocks(record), 0);
    bool is_canary = record == account->preflight.record;
    account->abort_reason = xasprintf("%s: %s", what, json_get_text(record_verdict(record, block), "reason"));
    if (!is_canary && !timed_out(record))
        return true;
    json_t *result = is_canary ? entry_of_preflight(account, &collector->workspace) : entry_of_block(account, block);
    return diagnostics_collect(collector, is_canary ? "preflight" : block_rows[block].id, account->abort_reason, result,
                               err);
}

static bool is_fresh_enough(const struct collector *collector, const json_t *record)
{
    double age = clock_epoch_seconds() - json_get_double(json_object_get(record, "process"), "finished_epoch");
    long limit = collector->request->run.preflight_cache_seconds;
    return is_canary_record(record) && limit > 0 && age >= 0 && age <= (double)limit;
}

static bool run_first_step(struct collector *collector, struct pass *pass, struct error *err)
{
    const struct request *request = collector->request;
    struct preflight_account *preflight = &collector->account.preflight;
    bool required = pass->role == PASS_DISCOVERY;
    if (!required && text_equal(request->run.preflight_mode, "off")) {
        preflight->skipped = "--preflight-mode off";
        pass->role = PASS_DISCOVERY;
        json_decref(STEAL(&preflight->record));
        if (request->capture.kernel_name && request->capture.op_type)
            return true;
    }
    const json_t *known = account_record(&collector->account, BLOCK_DISCOVERY);
    if (known && (pass->role == PASS_DISCOVERY || is_fresh_enough(collector, known)))
        return true;

    json_t *record = NULL;
    AUTO_VERDICT verdict = {0};
    if (!obtain(collector, pass, 0, &record, &verdict, err))
        return false;
    if (pass->role == PASS_CANARY) {
        json_decref(preflight->record);
        preflight->record = json_incref(record);
        preflight->reused = false;
    }
    if (collector->job.dry_run || record_usable_blocks(record))
        return true;
    if (pass->role == PASS_CANARY)
        return abort_run(collector, record, "the preflight failed", err);
    bool must_stop = required || (timed_out(record) && request->run.circuit_breaker);
    return !must_stop || abort_run(collector, record, "discovery failed", err);
}

static bool trips_breaker(const struct collector *collector, const json_t *record)
{
    return timed_out(record) && collector->request->run.circuit_breaker;
}

static bool run_repeats(struct collector *collector, const struct pass *pass, const json_t *first, struct error *err)
{
    long wanted = collector->request->run.repeat;
    block_set blocks = collector->job.dry_run ? pass->blocks : record_usable_blocks(first);
    for (long repeat = 1; blocks && pass->gives_samples && repeat < wanted; repeat++) {
        json_t *record = NULL;
        AUTO_VERDICT verdict = {0};
        if (!obtain(collector, pass, repeat, &record, &verdict, err))
            return false;
        BLOCK_EACH (block, collector->job.dry_run ? 0 : blocks) {
            struct block_account *entry = &collector->account.blocks[block];
            const char *reason = json_get_text(record_verdict(record, block), "reason");
            bool usable = status_is_usable(record_status(record, block));
            json_array_append(usable ? entry->samples : entry->attempts, record);
            if (!usable && !entry->shortfall)
                entry->shortfall =
                    xasprintf("repeat %ld of %ld gave no data: %s", repeat + 1, wanted, reason ? reason : "");
        }
        if (trips_breaker(collector, record))
            return abort_run(collector, record, "the circuit breaker tripped", err);
    }
    return true;
}

/* Follow-ups run next. One that a waiting pass will make anyway joins that pass. */
static void queue_follow_ups(struct collector *collector, struct plan *queue, size_t at, const struct verdict *verdict)
{
    AUTO_PLAN more = {0};
    collector->request->backend->follow_up(&collector->job, &queue->passes.items[at], verdict, &more);
    size_t place = at + 1;
    VECTOR_EACH (pass, &more.passes) {
        size_t twin = place;
        while (twin < queue->passes.count && !text_equal(queue->passes.items[twin].metric, pass->metric))
            twin++;
        if (twin < queue->passes.count && !collector->job.separate_passes) {
            queue->passes.items[twin].blocks |= pass->blocks;
            queue->passes.items[twin].gives_samples |= pass->gives_samples;
            continue;
        }
        (void)VECTOR_PUSH(&queue->passes);
        struct pass *slot = &queue->passes.items[place++];
        memmove(slot + 1, slot, (queue->passes.count - place) * sizeof(*slot));
        *slot = *pass;
        *pass = (struct pass){0};
    }
}

static bool run_measurement(struct collector *collector, struct plan *queue, size_t at, struct error *err)
{
    const struct pass *pass = &queue->passes.items[at];
    json_t *record = NULL;
    AUTO_VERDICT verdict = {0};
    if (!obtain(collector, pass, 0, &record, &verdict, err))
        return false;
    if (trips_breaker(collector, record))
        return abort_run(collector, record, "the circuit breaker tripped", err);
    if (!run_repeats(collector, pass, record, err))
        return false;
    bool judged_now = verdict.gaps && !collector->job.dry_run;
    if (judged_now && pass->role == PASS_MEASURE && collector->request->backend->follow_up && !verdict.hopeless &&
        !timed_out(record))
        queue_follow_ups(collector, queue, at, &verdict);
    return true;
}

void schedule_close_aborted(struct collector *collector)
{
    struct account *account = &collector->account;
    const json_t *earlier = json_object_get(collector->workspace.manifest, "blocks");
    BLOCK_EACH (block, BLOCK_ALL & ~DISCOVERY) {
        if (json_object_get(earlier, block_rows[block].id))
            list_block(collector, block);
        if (!account->blocks[block].unavailable)
            account->blocks[block].unavailable = xasprintf("not run, because %s", account->abort_reason);
    }
    if (account_preflight_failed(account))
        json_decref(STEAL(&account->blocks[BLOCK_DISCOVERY].requested_by));
}

bool schedule_run(struct collector *collector, struct plan *remaining, struct error *err)
{
    for (size_t at = 0; at < remaining->passes.count && !collector->account.abort_reason; at++) {
        struct pass *pass = &remaining->passes.items[at];
        settle(collector, pass, remaining);
        if (!pass->blocks)
            continue;
        if (pass->role != PASS_COPY && !schedule_start_profiling(collector, err))
            return false;
        if (!(is_first_step(pass) ? run_first_step(collector, pass, err)
                                  : run_measurement(collector, remaining, at, err)))
            return false;
    }
    device_lock_release(&collector->progress.devices);
    if (collector->account.abort_reason)
        schedule_close_aborted(collector);
    return true;
}
