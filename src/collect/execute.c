#include "collect/execute.h"

#include "base/message.h"
#include "base/secret.h"
#include "base/text.h"
#include "collect/diagnostics.h"
#include "collect/interruption.h"
#include "collect/pass.h"
#include "v2/side_files.h"

#include <string.h>

struct execution {
    struct schedule *schedule;
    struct dependencies *dependencies;
    struct workspace *workspace;
    bool started;
    device_locks devices;
};

static struct run_context context_of(const struct execution *execution)
{
    return resolution_context(execution->schedule->request, execution->dependencies->resolved);
}

static bool write_state(const struct execution *execution, enum run_state state, const char *reason, struct error *err)
{
    struct run_context context = context_of(execution);
    return v2_write_run_state(&context, &execution->schedule->account, execution->workspace, state, reason, err);
}

static bool start(struct execution *execution, struct error *err)
{
    struct schedule *schedule = execution->schedule;
    if (execution->started)
        return true;
    execution->started = true;
    if (!pass_take_device(schedule->request->backend, schedule->job, &execution->devices, err) ||
        !dependencies_run_steps(execution->dependencies, &execution->workspace->journal, schedule->account.provenance,
                                err))
        return false;
    dependencies_list_holding(execution->dependencies, &execution->workspace->journal, &schedule->earlier.holding);
    return write_state(execution, RUN_RUNNING, NULL, err);
}

static void announce(const struct request *request, const struct pass *pass, long repeat, long retry)
{
    AUTO_FREE char *blocks = block_set_names(pass->blocks);
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%s: %s", request->backend->name,
                  pass->role == PASS_CANARY   ? "preflight"
                  : pass->role == PASS_CENSUS ? "counting launches"
                                              : blocks);
    if (pass->gives_samples && request->run.repeat > 1)
        strbuf_format(&line, " (repeat %ld of %ld)", repeat + 1, request->run.repeat);
    if (retry)
        strbuf_format(&line, " (retry %ld)", retry);
    message_note("%s", line.data);
}

static struct pass_record *attempt(struct execution *execution, const struct pass *pass, long repeat, long retry,
                                   struct error *err)
{
    struct schedule *schedule = execution->schedule;
    struct journal *journal = &execution->workspace->journal;
    const struct subject *subject = &execution->dependencies->resolved->subject;
    const struct pass_task task = {schedule->request, subject_job_for(subject, schedule->job, pass->blocks), pass,
                                   schedule_stands_in(schedule, pass)};
    struct pass_record *record = schedule_new_record(schedule, journal, pass, repeat);
    if (pass->role != PASS_COPY) {
        announce(schedule->request, pass, repeat, retry);
        schedule->account.run_count++;
    }
    record->subject.provenance = json_incref(schedule->account.provenance);
    if (!pass_run(&task, execution->workspace, record, err))
        return NULL;
    dependencies_record(execution->dependencies, journal, pass, &record->subject);
    return journal_finish(journal, record, err) ? record : NULL;
}

/* Whether running it again, or in another way, could give more. */
static bool is_worth_more(const struct pass_record *record)
{
    return record->role != PASS_COPY && !record->verdict.hopeless && !record_timed_out(record);
}

/* One repeat, with its retries; or the record that an interrupted run left for it. NULL on failure. */
static struct pass_record *obtain(struct execution *execution, const struct pass *pass, long repeat, struct error *err)
{
    struct schedule *schedule = execution->schedule;
    struct pass_record *left = schedule_find_pass(schedule, pass, repeat);
    for (long retry = 0;; retry++) {
        struct pass_record *record = left ? left : attempt(execution, pass, repeat, retry, err);
        if (!record)
            return NULL;
        if (repeat)
            schedule_learn(schedule, record);
        else
            schedule_take_attempt(schedule, record);
        if (left || retry == schedule->request->run.retries || record_usable_blocks(record) || !is_worth_more(record))
            return record;
    }
}

static bool abort_run(struct execution *execution, const struct pass_record *record, const char *what,
                      struct error *err)
{
    struct schedule *schedule = execution->schedule;
    schedule->account.abort_reason =
        xasprintf("%s: %s", what, record->verdict.blocks[record_first_block(record)].reason);
    if (!account_preflight_failed(&schedule->account) && !record_timed_out(record))
        return true;
    struct run_context context = context_of(execution);
    return diagnostics_collect(&context, schedule->job, record, execution->workspace, &schedule->account, err);
}

static bool trips_breaker(const struct schedule *schedule, const struct pass_record *record)
{
    return record_timed_out(record) && schedule->request->run.circuit_breaker && !record_ran_rebuilt(record);
}

static bool run_first_step(struct execution *execution, const struct pass *pass, struct error *err)
{
    const struct pass_record *record = obtain(execution, pass, 0, err);
    if (!record || record_usable_blocks(record))
        return record != NULL;
    return abort_run(execution, record, pass->role == PASS_CANARY ? "the preflight failed" : "discovery failed", err);
}

/* Whether it never got as far as measuring, so that a canary could only fail in the same way. */
static bool met_no_kernel(const struct pass_record *record)
{
    return record->command.result.never_started ||
           (record->verdict.hopeless && record_status(record, record_first_block(record)) == STATUS_EMPTY);
}

/* If the pass stood in for the canary and gave nothing, the canary tells whether any other pass is worth trying. */
static bool settle_preflight(struct execution *execution, const struct pass *pass, struct pass_record *record,
                             struct error *err)
{
    struct schedule *schedule = execution->schedule;
    if (!schedule_stands_in(schedule, pass))
        return true;
    schedule->owes_preflight = false;
    bool ran_kernel =
        record->verdict.launches.count && record_status(record, record_first_block(record)) != STATUS_FAILED;
    /* Nor is a pass suspect that has shown some block to be impossible here. */
    bool is_settled = false;
    BLOCK_EACH (block, record->blocks)
        is_settled |= record_is_reusable(record, block);
    if (record_usable_blocks(record) || ran_kernel || is_settled)
        return true;
    if (met_no_kernel(record)) {
        schedule->account.preflight.failed_stand_in = record;
        return abort_run(execution, record, "the first pass failed", err);
    }
    if (trips_breaker(schedule, record))
        return true;
    if (!run_first_step(execution, schedule->remaining.passes.items, err))
        return false;
    if (!schedule->account.abort_reason)
        message_note("the program runs under the preflight, so what failed was the replay or the instrumentation");
    return true;
}

static void take_repeat(struct account *account, block_set blocks, struct pass_record *record, long wanted)
{
    BLOCK_EACH (block, blocks) {
        struct block_account *entry = &account->blocks[block];
        const char *reason = record->verdict.blocks[block].reason;
        bool usable = status_is_usable(record_status(record, block));
        record_list_add(usable ? &entry->samples : &entry->attempts, record);
        if (!usable && !entry->shortfall)
            entry->shortfall =
                xasprintf("repeat %ld of %ld gave no data: %s", record->repeat + 1, wanted, reason ? reason : "");
    }
}

/* Follow-ups run next. One that a waiting pass will make anyway joins that pass. */
static void queue_follow_ups(struct schedule *schedule, size_t at, const struct verdict *verdict)
{
    struct plan *queue = &schedule->remaining;
    AUTO_PLAN more = {0};
    schedule->request->backend->follow_up(schedule->job, &queue->passes.items[at], verdict, &more);
    size_t place = at + 1;
    block_set failed = queue->passes.items[at].blocks;
    VECTOR_EACH (pass, &more.passes) {
        schedule->account.split |= pass->blocks != failed ? pass->blocks : 0;
        size_t twin = place;
        while (twin < queue->passes.count && (queue->passes.items[twin].role != pass->role ||
                                              !text_equal(queue->passes.items[twin].metric, pass->metric)))
            twin++;
        if (twin < queue->passes.count && !schedule->job->separate_passes) {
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

static bool run_measurement(struct execution *execution, size_t at, struct error *err)
{
    struct schedule *schedule = execution->schedule;
    const struct pass *pass = &schedule->remaining.passes.items[at];
    long wanted = pass->gives_samples ? schedule->request->run.repeat : 1;
    struct pass_record *first = obtain(execution, pass, 0, err);
    if (!first || !settle_preflight(execution, pass, first, err))
        return false;
    if (schedule->account.abort_reason)
        return true;
    const struct pass_record *last = first;
    for (long repeat = 1; last && !trips_breaker(schedule, last) && record_usable_blocks(first) && repeat < wanted;
         repeat++) {
        struct pass_record *record = obtain(execution, pass, repeat, err);
        if ((last = record))
            take_repeat(&schedule->account, record_usable_blocks(first) & pass->blocks, record, wanted);
    }
    if (!last)
        return false;
    if (trips_breaker(schedule, last))
        return abort_run(execution, last, "the circuit breaker tripped", err);
    if (schedule->request->backend->follow_up && is_worth_more(first) &&
        record_list_has(&schedule->account.new_records, first))
        queue_follow_ups(schedule, at, &first->verdict);
    return true;
}

static bool run_pass(struct execution *execution, size_t at, struct error *err)
{
    const struct pass *pass = &execution->schedule->remaining.passes.items[at];
    if (pass->role == PASS_CANARY || pass->role == PASS_DISCOVERY)
        return run_first_step(execution, pass, err);
    if (pass->role == PASS_CENSUS)
        return obtain(execution, pass, 0, err) != NULL;
    return run_measurement(execution, at, err);
}

static bool run_passes(struct execution *execution, struct error *err)
{
    struct schedule *schedule = execution->schedule;
    for (size_t at = 0; at < schedule->remaining.passes.count && !schedule->account.abort_reason; at++) {
        struct pass *pass = &schedule->remaining.passes.items[at];
        if (!schedule_settle(schedule, pass))
            continue;
        if (pass->role != PASS_COPY && !start(execution, err))
            return false;
        if (schedule_needs_pass(schedule, pass) && !run_pass(execution, at, err))
            return false;
    }
    return true;
}

bool execute(struct schedule *schedule, struct dependencies *dependencies, struct workspace *workspace,
             struct error *err)
{
    struct execution execution = {.schedule = schedule, .dependencies = dependencies, .workspace = workspace};
    schedule->account.provenance = json_object();
    bool ran = run_passes(&execution, err);
    device_lock_release(&execution.devices);
    if (!ran && schedule->account.run_count) {
        struct error ignored;
        if (err->kind == ERROR_INTERRUPTED)
            interruption_describe(schedule->request->backend, &schedule->account, &workspace->journal, err);
        AUTO_FREE char *reason = secret_redact(err->message);
        write_state(&execution, RUN_ABORTED, reason, &ignored);
        workspace_save_hashes(workspace);
    }
    return ran;
}
