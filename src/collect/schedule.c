#include "collect/schedule.h"

#include "base/clock.h"
#include "base/text.h"
#include "collect/pass.h"
#include "store/manifest.h"
#include "v2/entry.h"

void schedule_list_block(struct schedule *schedule, enum block block)
{
    struct strvec *requested_by = &schedule->account.blocks[block].requested_by;
    if (schedule->account.listed & BLOCK_BIT(block))
        return;
    schedule->account.listed |= BLOCK_BIT(block);
    if (block == BLOCK_DISCOVERY)
        strvec_push(requested_by, "collector");
    else if (schedule->choice->blocks & BLOCK_BIT(block))
        strvec_extend(requested_by, &schedule->choice->requested_by[block]);
    else
        manifest_requested_by(schedule->earlier.manifest, block, requested_by);
}

void schedule_learn(struct schedule *schedule, const struct pass_record *record)
{
    findings_load(&(struct findings){schedule->request->backend->findings, schedule->job->findings}, record->findings);
    bool stands_in = schedule->account.preflight.is_derived && !schedule->timeouts.observed_seconds;
    if (record->command.ran && (record->blocks == DISCOVERY || (stands_in && record_usable_blocks(record))))
        schedule->timeouts.observed_seconds = record->command.result.elapsed_seconds;
    timeouts_record(&schedule->timeouts, &schedule->account);
}

void schedule_take_refusals(struct schedule *schedule, const struct plan *plan)
{
    BLOCK_EACH (block, schedule->choice->blocks)
        if (plan->unavailable[block] && !account_record(&schedule->account, block))
            string_replace(&schedule->account.blocks[block].unavailable, plan->unavailable[block]);
}

bool schedule_settle(struct schedule *schedule, struct pass *pass)
{
    const struct backend *backend = schedule->request->backend;
    if (backend->settle && pass->blocks)
        backend->settle(schedule->job, pass, &schedule->remaining);
    schedule_take_refusals(schedule, &schedule->remaining);
    return pass->blocks != 0;
}

static bool is_fresh_canary(const struct run_request *run, const struct pass_record *record)
{
    const struct process_result *result = &record->command.result;
    double age = clock_epoch_seconds() - result->started_epoch_seconds - result->elapsed_seconds;
    return record->role == PASS_CANARY && run->preflight_cache_seconds > 0 && age >= 0 &&
           age <= (double)run->preflight_cache_seconds;
}

static bool has_data(const struct account *account)
{
    BLOCK_EACH (block, account->listed & ~DISCOVERY) {
        const struct pass_record *record = account_record(account, block);
        enum block_status status = record_status(record, block);
        if (record && record->role != PASS_COPY && (status_is_usable(status) || status == STATUS_PLANNED))
            return true;
    }
    return false;
}

bool schedule_needs_census(struct schedule *schedule)
{
    struct account *account = &schedule->account;
    if (account_census(account) || !has_data(account))
        return false;
    VECTOR_EACH (record, &schedule->earlier.holding)
        if (!account->no_reuse_reason && (*record)->role == PASS_CENSUS && record_is_reusable(*record, BLOCK_DISCOVERY))
            account->census = *record;
    return !account->census;
}

static bool has_measuring_pass(const struct plan *plan)
{
    VECTOR_EACH (pass, &plan->passes)
        if (pass->role == PASS_MEASURE && pass->blocks)
            return true;
    return false;
}

static bool needs_canary(struct schedule *schedule, const struct pass_record *known)
{
    const struct run_request *run = &schedule->request->run;
    bool measures = has_measuring_pass(&schedule->remaining);
    if (text_equal(run->preflight_mode, "off")) {
        schedule->account.preflight.record = NULL;
        return false;
    }
    if (known && is_fresh_canary(run, known))
        return false;
    /* Where the offer was read without the device, the canary will most likely fail, and it does so sooner. */
    schedule->owes_preflight =
        measures && !schedule->job->offer->provisional && text_equal(run->preflight_mode, "auto");
    if (schedule->owes_preflight) {
        schedule->account.preflight.record = NULL;
        schedule->account.preflight.reused = false;
    }
    return !schedule->owes_preflight;
}

bool schedule_needs_pass(struct schedule *schedule, const struct pass *pass)
{
    const struct pass_record *known = account_record(&schedule->account, BLOCK_DISCOVERY);
    if (pass->role == PASS_CENSUS)
        return schedule_needs_census(schedule);
    if (pass->role == PASS_CANARY)
        return needs_canary(schedule, known);
    return pass->role != PASS_DISCOVERY || !known;
}

bool schedule_stands_in(const struct schedule *schedule, const struct pass *pass)
{
    bool is_rebuilt = schedule->job->lines_apart && (pass->blocks & LINE_BLOCKS);
    return schedule->owes_preflight && pass->role == PASS_MEASURE && !is_rebuilt;
}

static bool gave_block(const struct schedule *schedule, const struct pass_record *record, enum block block)
{
    bool is_requested = schedule->choice->blocks & BLOCK_BIT(block);
    /* Lines can move while the code stays the same. A run that builds no line tables cannot tell, and keeps them. */
    if (is_requested && (LINE_BLOCKS & BLOCK_BIT(block)) &&
        !text_equal(record->subject.lines_id.hex, schedule->earlier.lines_id))
        return false;
    /* A block that was not asked for will not be measured again, so a part of it is better than none. */
    return record_is_reusable(record, block) ||
           (!is_requested && block != BLOCK_DISCOVERY && status_is_usable(record_status(record, block)));
}

static bool can_give(const struct schedule *schedule, const struct pass_record *record, block_set blocks, long repeat)
{
    const struct backend *backend = schedule->request->backend;
    if (record->role == PASS_CENSUS || record->repeat != repeat)
        return false;
    BLOCK_EACH (block, blocks)
        if (!gave_block(schedule, record, block))
            return false;
    const struct pass earlier = {.role = record->role,
                                 .blocks = record->blocks,
                                 .metric = record->metric,
                                 .gives_samples = record->gives_samples};
    return !backend->still_serves || backend->still_serves(schedule->job, &earlier, &record->command.argv);
}

/* A pass that was planned to run once may have carried more blocks than its repeats do. */
static bool repeats_pass(const struct pass_record *first, block_set blocks, const char *metric)
{
    return first->blocks == blocks ? text_equal(first->metric, metric)
                                   : first->gives_samples && !(blocks & ~first->blocks);
}

struct pass_record *schedule_find_block(const struct schedule *schedule, enum block block, long repeat,
                                        const struct pass_record *first)
{
    for (size_t i = schedule->earlier.holding.count; i--;) {
        struct pass_record *record = schedule->earlier.holding.items[i];
        if ((!first || repeats_pass(first, record->blocks, record->metric)) &&
            can_give(schedule, record, BLOCK_BIT(block), repeat))
            return record;
    }
    return NULL;
}

struct pass_record *schedule_find_pass(const struct schedule *schedule, const struct pass *pass, long repeat)
{
    if (schedule->account.no_reuse_reason || pass->role != PASS_MEASURE)
        return NULL;
    for (size_t i = schedule->earlier.holding.count; i--;) {
        struct pass_record *record = schedule->earlier.holding.items[i];
        bool may_be_wider = !repeat && pass->gives_samples;
        if ((may_be_wider || record->blocks == pass->blocks) && repeats_pass(record, pass->blocks, pass->metric) &&
            can_give(schedule, record, pass->blocks, repeat))
            return record;
    }
    return NULL;
}

struct pass_record *schedule_new_record(struct schedule *schedule, struct journal *journal, const struct pass *pass,
                                        long repeat)
{
    AUTO_FREE char *name = v2_pass_name(schedule->job, schedule->request->backend, &schedule->account, pass, repeat);
    struct pass_record *record = pass_new_record(journal, pass, name, repeat);
    /* With no run to go by, the program may be as slow as a preflight would have let it be. */
    struct timeouts timeouts = schedule->timeouts;
    if (schedule->account.preflight.is_derived && !timeouts.observed_seconds)
        timeouts.observed_seconds = (double)schedule->request->run.preflight_timeout_seconds;
    record->command.timeout_seconds = timeouts_of_pass(&timeouts, pass);
    return *VECTOR_PUSH(&schedule->account.new_records) = record;
}

/* The last attempt speaks for a block, unless an earlier one gave more. */
void schedule_take_attempt(struct schedule *schedule, struct pass_record *record)
{
    struct account *account = &schedule->account;
    if (record->role == PASS_CENSUS) {
        account->census = record;
        return;
    }
    BLOCK_EACH (block, record->blocks) {
        struct block_account *entry = &account->blocks[block];
        bool had_data = !entry->reused && status_is_usable(record_status(account_record(account, block), block));
        if (entry->reused)
            entry->attempts.count = 0;
        *VECTOR_PUSH(&entry->attempts) = record;
        if (!had_data || status_is_usable(record_status(record, block))) {
            entry->samples.count = 0;
            *VECTOR_PUSH(&entry->samples) = record;
            string_replace(&entry->shortfall, NULL);
        }
        entry->reused = false;
        schedule_list_block(schedule, block);
    }
    if (record->role == PASS_CANARY) {
        account->preflight.record = record;
        account->preflight.reused = false;
    }
    schedule_learn(schedule, record);
}

/* The reason of the first block that a profiler failed to give, if none gave any. */
static const char *why_nothing_came(const struct account *account, block_set requested)
{
    const char *reason = NULL;
    BLOCK_EACH (block, requested) {
        const struct pass_record *record = account_record(account, block);
        if (!record || !record->command.ran || record_ran_rebuilt(record))
            continue;
        if (status_is_usable(account_status(account, block)))
            return NULL;
        reason = reason ? reason : account_reason(account, block);
    }
    return reason;
}

void schedule_close(struct schedule *schedule)
{
    struct account *account = &schedule->account;
    const char *reason = why_nothing_came(account, schedule->choice->blocks);
    if (reason && !account->abort_reason && !schedule->job->dry_run)
        account->abort_reason = xasprintf("no pass gave usable data: %s", reason);
    /* Where the parts fail too, merging was not the cause. */
    BLOCK_EACH (block, account->split)
        if (status_is_usable(account_status(account, block)))
            account->kept_apart |= account->split;
    if (!account->abort_reason)
        return;
    block_set listed_before = manifest_facts(schedule->earlier.manifest).listed;
    BLOCK_EACH (block, BLOCK_ALL & ~DISCOVERY) {
        if (listed_before & BLOCK_BIT(block))
            schedule_list_block(schedule, block);
        if (!account->blocks[block].unavailable)
            account->blocks[block].unavailable = xasprintf("not run, because %s", account->abort_reason);
    }
    if (account_preflight_failed(account))
        account->listed &= ~DISCOVERY;
}

void schedule_release(struct schedule *schedule)
{
    record_list_release(&schedule->earlier.holding);
    plan_release(&schedule->remaining);
    account_release(&schedule->account);
}
