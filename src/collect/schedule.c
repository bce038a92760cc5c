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
    if (record->blocks == DISCOVERY && record->command.ran)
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

bool schedule_needs_pass(struct schedule *schedule, struct pass *pass)
{
    const struct request *request = schedule->request;
    if (pass->role == PASS_CENSUS)
        return schedule_needs_census(schedule);
    if (pass->role != PASS_CANARY && pass->role != PASS_DISCOVERY)
        return true;
    const struct pass_record *known = account_record(&schedule->account, BLOCK_DISCOVERY);
    if (pass->role == PASS_DISCOVERY)
        return !known;
    if (!text_equal(request->run.preflight_mode, "off"))
        return !known || !is_fresh_canary(&request->run, known);
    schedule->account.preflight = (struct preflight_account){.skipped = "--preflight-mode off"};
    pass->role = PASS_DISCOVERY;
    return !known && !(request->capture.kernel_name && request->capture.op_type);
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

/* `served` is 0 for a pass of any kind. */
static struct pass_record *find_newest(const struct schedule *schedule, block_set needed, long repeat, block_set served,
                                       const char *metric)
{
    for (size_t i = schedule->earlier.holding.count; i--;) {
        struct pass_record *record = schedule->earlier.holding.items[i];
        bool fits = record->role != PASS_CENSUS && record->repeat == repeat &&
                    (!served || (record->blocks == served && text_equal(record->metric, metric)));
        BLOCK_EACH (block, needed)
            fits = fits && gave_block(schedule, record, block);
        if (fits)
            return record;
    }
    return NULL;
}

struct pass_record *schedule_find_block(const struct schedule *schedule, enum block block, long repeat,
                                        const struct pass_record *like)
{
    return find_newest(schedule, BLOCK_BIT(block), repeat, like ? like->blocks : 0, like ? like->metric : NULL);
}

struct pass_record *schedule_find_pass(const struct schedule *schedule, const struct pass *pass, long repeat)
{
    if (schedule->account.no_reuse_reason || pass->role != PASS_MEASURE)
        return NULL;
    return find_newest(schedule, pass->blocks, repeat, pass->blocks, pass->metric);
}

struct pass_record *schedule_new_record(struct schedule *schedule, struct journal *journal, const struct pass *pass,
                                        long repeat)
{
    AUTO_FREE char *name = v2_pass_name(schedule->job, schedule->request->backend, &schedule->account, pass, repeat);
    struct pass_record *record = pass_new_record(journal, pass, name, repeat);
    record->command.timeout_seconds = timeouts_of_pass(&schedule->timeouts, pass);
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
    if (record->role == PASS_CANARY)
        account->preflight = (struct preflight_account){.record = record};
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
