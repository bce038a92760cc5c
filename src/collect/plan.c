#include "collect/plan.h"

#include "base/text.h"

bool plan_whole(const struct request *request, const struct job *job, struct plan *whole, struct error *err)
{
    plan_release(whole);
    const char *lines_failure = request->build.lines.failure;
    block_set lost = lines_failure ? job->requested & LINE_BLOCKS : 0;
    if (!request->backend->plan(job, (job->requested & ~lost) | DISCOVERY, whole, err))
        return false;
    if (lost)
        plan_refuse(whole, lost, "%s", lines_failure);
    bool has_canary = whole->passes.count && (whole->passes.items[0].blocks & DISCOVERY);
    return has_canary || !text_equal(request->run.preflight_mode, "on") ||
           fail(err, ERROR_INPUT, "--preflight-mode on, but %s offers no preflight here; use auto", job->profiler);
}

static const struct pass *pass_serving(const struct plan *plan, enum block block)
{
    VECTOR_EACH (pass, &plan->passes)
        if (pass->blocks & BLOCK_BIT(block))
            return pass;
    return NULL;
}

/* A repeat that was tried and gave nothing, unlike one that was never asked for. */
static struct pass_record *find_lost_repeat(const struct schedule *schedule, enum block block)
{
    VECTOR_EACH (record, &schedule->earlier.holding)
        if ((*record)->repeat && ((*record)->blocks & ~record_usable_blocks(*record) & BLOCK_BIT(block)))
            return *record;
    return NULL;
}

/* `pass` would serve the block, or is NULL if it was not asked for. Such a block keeps the repeats that it has. */
static bool reuse_block(struct schedule *schedule, enum block block, const struct pass *pass)
{
    struct pass_record *first = schedule_find_block(schedule, block, 0, NULL);
    if (!first || (pass && pass->role == PASS_COPY && !text_equal(first->subject.copied_file, pass->source_file)))
        return false;
    if (pass && pass->needs_metric && !text_equal(first->metric, pass->metric))
        return false;
    AUTO_RECORDS samples = {0};
    *VECTOR_PUSH(&samples) = first;
    long wanted = first->gives_samples && (!pass || pass->gives_samples) ? schedule->request->run.repeat : 1;
    for (long repeat = 1; repeat < wanted; repeat++) {
        struct pass_record *next = schedule_find_block(schedule, block, repeat, first);
        if (next)
            *VECTOR_PUSH(&samples) = next;
        else if (pass)
            return false;
    }

    struct block_account *entry = &schedule->account.blocks[block];
    record_list_extend(&entry->samples, &samples);
    *VECTOR_PUSH(&entry->attempts) = first;
    entry->reused = true;
    struct pass_record *lost = samples.count < (size_t)wanted ? find_lost_repeat(schedule, block) : NULL;
    if (lost) {
        *VECTOR_PUSH(&entry->attempts) = lost;
        entry->shortfall = xasprintf("only %zu of %ld repeats gave data", samples.count, wanted);
    }
    if (first->role == PASS_CANARY) {
        schedule->account.preflight.record = first;
        schedule->account.preflight.reused = true;
    }
    schedule_list_block(schedule, block);
    schedule_learn(schedule, first);
    return true;
}

/* Returns the requested blocks that a pass must still give. */
static block_set reuse_blocks(struct schedule *schedule, const struct plan *whole)
{
    block_set requested = schedule->choice->blocks;
    block_set missing = 0;
    BLOCK_EACH (block, BLOCK_ALL) {
        const struct pass *pass = pass_serving(whole, block);
        /* What was not asked for stays if it still holds, even when all that was asked for is measured afresh. */
        if (!((requested | DISCOVERY) & BLOCK_BIT(block)))
            reuse_block(schedule, block, NULL);
        else if (pass && (schedule->account.no_reuse_reason || !reuse_block(schedule, block, pass)))
            missing |= requested & BLOCK_BIT(block);
        if (requested & BLOCK_BIT(block))
            schedule_list_block(schedule, block);
    }
    return missing;
}

/* An offer that was read without the device lacks metrics, so the preflight must say whether there is a device. */
static bool doubts_refusals(const struct job *job, const struct plan *whole)
{
    BLOCK_EACH (block, job->requested & ~BLOCK_BIT(BLOCK_ONCHIP_MEMORY))
        if (whole->unavailable[block])
            return job->offer->provisional && pass_serving(whole, BLOCK_DISCOVERY);
    return false;
}

/* After a measurement, only that can tell whether the census is needed. */
static void plan_census(struct schedule *schedule, bool measures)
{
    const struct backend *backend = schedule->request->backend;
    if (!schedule->job->counts_launches || !backend->plan_census || (!measures && !schedule_needs_census(schedule)))
        return;
    backend->plan_census(schedule->job, &schedule->remaining);
    schedule->account.no_census = STEAL(&schedule->remaining.unavailable[BLOCK_DISCOVERY]);
}

/* NULL if a measuring pass stands in for it. */
static const char *why_no_preflight(const struct schedule *schedule, bool profiles)
{
    if (!schedule->account.preflight.is_derived)
        return profiles ? "this profiler has none" : "no pass was needed";
    return text_equal(schedule->request->run.preflight_mode, "off") ? "--preflight-mode off" : NULL;
}

bool plan_remaining(struct schedule *schedule, const struct plan *whole, struct error *err)
{
    struct plan *remaining = &schedule->remaining;
    timeouts_record(&schedule->timeouts, &schedule->account);
    const struct pass *first_step = pass_serving(whole, BLOCK_DISCOVERY);
    schedule->account.preflight.is_derived = first_step && first_step->role == PASS_CANARY;
    block_set missing = reuse_blocks(schedule, whole);
    schedule_take_refusals(schedule, whole);
    bool profiles = doubts_refusals(schedule->job, whole);
    if ((missing || profiles) && !schedule->request->backend->plan(schedule->job, missing | DISCOVERY, remaining, err))
        return false;

    schedule_take_refusals(schedule, remaining);
    VECTOR_EACH (pass, &remaining->passes)
        if (schedule_settle(schedule, pass) && pass->role == PASS_MEASURE && (pass->blocks & ~DISCOVERY))
            profiles = true;
    /* The first step is not run for its own sake. */
    bool any = false;
    VECTOR_EACH (pass, &remaining->passes) {
        if (!profiles && pass->role != PASS_COPY)
            pass->blocks = 0;
        any |= pass->blocks != 0;
    }
    if (!any)
        plan_release(remaining);
    plan_census(schedule, profiles);
    /* With no pass to run, whichever stands in for it is an earlier one. */
    if (!schedule->account.preflight.record)
        schedule->account.preflight.reused = !profiles;
    schedule->account.preflight.skipped = why_no_preflight(schedule, profiles);
    return true;
}
