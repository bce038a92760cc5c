#include "backend/msprof/judge.h"

#include "backend/msprof/blocks.h"
#include "backend/msprof/findings.h"
#include "backend/msprof/log.h"
#include "backend/msprof/memory_info.h"
#include "backend/msprof/options.h"
#include "backend/msprof/survey.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* One block, over all launches. */
struct score {
    size_t usable_count;
    size_t failing_count; /* not counting launches that cannot have the block */
    enum block_status status;
    char *reason; /* these two are from the first launch that was not ok */
    bool damaged;
};

struct hearing {
    const struct job *job;
    const struct pass *pass;
    struct verdict *verdict;
    struct log log;
    struct score scores[BLOCK_COUNT];
    size_t launch_count;
    block_set mendable;
};

static void hearing_release(struct hearing *hearing)
{
    log_release(&hearing->log);
    BLOCK_EACH (block, BLOCK_ALL)
        free(hearing->scores[block].reason);
}

static void describe_launch(struct block_verdict *verdict, enum block block, const struct launch_reading *launch)
{
    json_decref(verdict->coverage);
    json_decref(verdict->artifacts);
    verdict->coverage = block == BLOCK_DISCOVERY ? NULL : block_coverage(block, launch);
    verdict->artifacts = block_artifacts(block, launch);
}

static void score_launch(struct hearing *hearing, enum block block, const struct launch_reading *launch)
{
    struct score *score = &hearing->scores[block];
    struct assessment assessment = block_assess(block, launch);
    bool usable = status_is_usable(assessment.status);
    if (assessment.damage) {
        /* What we collected can be collected again. What a user brought cannot, so its sound part is kept. */
        usable &= !hearing->job;
        assessment = (struct assessment){usable ? STATUS_PARTIAL : STATUS_FAILED, assessment.damage, assessment.damage};
    }
    if (usable ? !score->usable_count : !hearing->launch_count)
        describe_launch(&hearing->verdict->blocks[block], block, launch);
    score->usable_count += usable;
    score->damaged |= assessment.damage != NULL;
    bool failing = assessment.status != STATUS_OK && assessment.status != STATUS_UNAVAILABLE;
    if (assessment.status != STATUS_OK && !score->failing_count) {
        free(score->reason);
        score->status = assessment.status;
        score->reason =
            launch->place.symbol[0] && failing && !assessment.damage
                ? xasprintf("launch %ld of %s: %s", launch->place.index, launch->place.symbol, assessment.reason)
                : xstrdup(assessment.reason);
    }
    score->failing_count += failing;
}

static void hear_launch(const struct launch_reading *launch, void *context)
{
    struct hearing *hearing = context;
    BLOCK_EACH (block, hearing->pass->blocks & PROFILED_BLOCKS)
        score_launch(hearing, block, launch);
    hearing->launch_count++;
    const struct kernel *kernel = launch->kernel;
    if (!kernel)
        return;
    verdict_add_launch(hearing->verdict, launch->place.device, kernel->symbol ? kernel->symbol : kernel->name,
                       launch->place.index, launch->path);
    findings_add_launch(hearing->job, hearing->pass, launch, hearing->verdict->findings.values);
}

static void set_status(struct hearing *hearing, block_set blocks, enum block_status status, char *owned_reason)
{
    verdict_set(hearing->verdict, blocks, status, "%s", owned_reason);
    free(owned_reason);
}

/* The reason if the log or the exit says that the run as a whole failed; else NULL. */
static char *find_failure(struct hearing *hearing, const struct process_result *process)
{
    const struct log *log = &hearing->log;
    const struct msprof_options *options = hearing->job ? hearing->job->options : NULL;
    bool forgives_program = options && text_equal(options->kill, "on");
    const struct phrase *phrase = log_find(log, EFFECT_BIT(EFFECT_REFUSES), BLOCK_ALL);
    hearing->verdict->hopeless = phrase != NULL;
    if (!phrase && process->timed_out) {
        AUTO_FREE char *end = process_describe_end(process);
        return xasprintf("the profiler %s; shrink the case, or raise --timeout or --block-timeout", end);
    }
    if (!phrase)
        phrase = log_find(log, EFFECT_BIT(EFFECT_FAILS) | (forgives_program ? 0 : EFFECT_BIT(EFFECT_STOPS)), BLOCK_ALL);
    if (phrase) {
        /* An instrumented launch can break the program's own check of its results. */
        if (phrase->effect == EFFECT_STOPS && phrase->tag)
            hearing->mendable = BLOCK_ALL;
        return log_explain(log, phrase);
    }
    if (log->finished && !process->return_code)
        return NULL;
    hearing->mendable = BLOCK_ALL;
    AUTO_FREE char *end = process->return_code ? process_describe_end(process)
                                               : xstrdup("died before the end of its analysis, and its log was lost");
    return xasprintf("the profiler %s, so its files cannot be trusted; try --separate-passes, or another CANN release",
                     end);
}

static void judge_nothing(struct hearing *hearing, const char *why)
{
    const struct log *log = &hearing->log;
    block_set blocks = hearing->pass->blocks;
    const struct phrase *phrase = log_find(log, EFFECT_BIT(EFFECT_MISSES) | EFFECT_BIT(EFFECT_EMPTIES), BLOCK_ALL);
    if (log->skipped_symbols.keys.count || (phrase && phrase->effect == EFFECT_MISSES)) {
        hearing->verdict->hopeless = !log->analysed_symbol;
        if (hearing->verdict->hopeless) {
            set_status(hearing, blocks, STATUS_EMPTY,
                       log_explain_miss(log, hearing->job ? hearing->job->capture->kernel_name : NULL));
            return;
        }
    }
    if (!phrase)
        hearing->mendable = blocks;
    set_status(hearing, blocks, STATUS_EMPTY,
               phrase         ? log_explain(log, phrase)
               : hearing->job ? xstrdup("the profiler reported success but wrote no result; check the space in the "
                                        "output folder, then run again or pass --retries")
                              : xstrdup(why));
}

static void judge_missing_block(struct hearing *hearing, enum block block)
{
    const struct score *score = &hearing->scores[block];
    block_set bit = BLOCK_BIT(block);
    bool simulates =
        (bit & SIMULATED_BLOCKS) && hearing->pass->metric && strcasestr(hearing->pass->metric, "TimelineDetail");
    unsigned effects = EFFECT_BIT(EFFECT_EXPLAINS) | (simulates ? EFFECT_BIT(EFFECT_PREVENTS) : 0);
    const struct phrase *phrase = score->status == STATUS_EMPTY ? log_find(&hearing->log, effects, bit) : NULL;
    bool prevented = phrase && phrase->effect == EFFECT_PREVENTS;
    if (phrase)
        set_status(hearing, bit, prevented ? STATUS_UNAVAILABLE : STATUS_EMPTY, log_explain(&hearing->log, phrase));
    else
        set_status(hearing, bit, score->status, xstrdup(score->reason));
    hearing->verdict->blocks[block].settled = simulates && (prevented || (!phrase && score->status == STATUS_EMPTY));
    if (!phrase && (score->status == STATUS_EMPTY || score->damaged))
        hearing->mendable |= bit;
}

static void judge_block(struct hearing *hearing, enum block block)
{
    const struct score *score = &hearing->scores[block];
    const struct log *log = &hearing->log;
    block_set bit = BLOCK_BIT(block);
    const struct phrase *spoils = log_find(log, EFFECT_BIT(EFFECT_SPOILS), bit);
    const struct phrase *limits = log_find(log, EFFECT_BIT(EFFECT_LIMITS), bit);
    if (spoils)
        set_status(hearing, bit, STATUS_FAILED, log_explain(log, spoils));
    else if (!score->usable_count)
        judge_missing_block(hearing, block);
    else if (score->failing_count)
        set_status(hearing, bit, STATUS_PARTIAL, xstrdup(score->reason));
    else if (limits)
        set_status(hearing, bit, STATUS_PARTIAL, log_explain(log, limits));
    else
        verdict_set(hearing->verdict, bit, STATUS_OK, NULL);
}

/* Nobody knows what an import's run asked for, so what it lacks is no failure. */
static void soften_import(struct hearing *hearing)
{
    struct verdict *verdict = hearing->verdict;
    block_set absent = BLOCK_BIT(BLOCK_KERNEL_SCALE) | BLOCK_BIT(BLOCK_ONCHIP_MEMORY);
    BLOCK_EACH (block, PROFILED_BLOCKS) {
        enum block_status status = verdict->blocks[block].status;
        bool no_roofline =
            block == BLOCK_ROOFLINE && !json_get_bool(verdict->blocks[block].coverage, "roofline_structure");
        if (status == STATUS_EMPTY || status == STATUS_UNAVAILABLE || (status == STATUS_PARTIAL && no_roofline))
            absent |= BLOCK_BIT(block);
    }
    verdict_set(verdict, absent & hearing->pass->blocks, STATUS_UNAVAILABLE, "the imported output does not have it");
}

static void judge_files(struct hearing *hearing, const struct run *run, struct profile *profile)
{
    struct verdict *verdict = hearing->verdict;
    block_set blocks = hearing->pass->blocks;
    const struct phrase *spoils = log_find(&hearing->log, EFFECT_BIT(EFFECT_SPOILS), blocks);
    findings_begin(hearing->job, &hearing->log, verdict->findings.values);
    struct native native = {.path = run->location,
                            .blocks = blocks & ~(spoils ? spoils->blocks : 0),
                            .findings = verdict->findings.values,
                            .found_in = run->found_in};
    struct error why = {0};
    reading_read(&native, profile, hear_launch, hearing, &why);
    if (!hearing->launch_count) {
        judge_nothing(hearing, why.message);
        return;
    }
    BLOCK_EACH (block, blocks & PROFILED_BLOCKS)
        judge_block(hearing, block);
    if (!hearing->job)
        soften_import(hearing);
    findings_finish(hearing->job, &hearing->log, profile, verdict->findings.values);
    json_object_update(verdict->gaps, profile->gaps);
}

static void judge_memory_info(const struct job *job, const struct pass *pass, const struct run *run,
                              struct verdict *verdict, struct profile *profile)
{
    struct block_verdict *block = &verdict->blocks[BLOCK_ONCHIP_MEMORY];
    struct error why = {0};
    verdict_set(verdict, pass->blocks, STATUS_UNAVAILABLE, "the imported file has only on-chip buffers");
    if (!memory_info_read(run->location, profile, &why)) {
        verdict_set(verdict, BLOCK_BIT(BLOCK_ONCHIP_MEMORY), STATUS_FAILED, "%s", why.message);
        return;
    }
    verdict_set(verdict, BLOCK_BIT(BLOCK_ONCHIP_MEMORY), STATUS_OK, NULL);
    long candidate_count = json_get_long(job ? job->findings : NULL, FINDING_MEMORY_INFO_COUNT, 1);
    block->coverage = json_pack("{sb sI}", "memory_info", 1, "candidate_count", (json_int_t)candidate_count);
    block->artifacts =
        json_pack("{sn sn s{} so}", "visualize_data", "trace", "csv", "memory_info", json_text(run->location));
}

static void close_hearing(struct hearing *hearing)
{
    struct verdict *verdict = hearing->verdict;
    json_t *mendable = json_array();
    BLOCK_EACH (block, hearing->pass->blocks & PROFILED_BLOCKS) {
        struct block_verdict *outcome = &verdict->blocks[block];
        if (block != BLOCK_DISCOVERY && (outcome->status == STATUS_FAILED || !outcome->coverage)) {
            json_t *base = block_coverage(block, NULL);
            if (outcome->coverage)
                json_object_update_existing(base, outcome->coverage);
            json_decref(outcome->coverage);
            outcome->coverage = base;
        }
        if (hearing->mendable & BLOCK_BIT(block))
            json_array_append_new(mendable, json_string(block_rows[block].id));
    }
    json_put(verdict->findings.values, FINDING_MENDABLE, mendable);
    VECTOR_EACH (warning, &hearing->log.warnings)
        verdict_add_warning(verdict, *warning, strlen(*warning));
}

void msprof_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile)
{
    if (pass->blocks == BLOCK_BIT(BLOCK_ONCHIP_MEMORY) ||
        text_matches(path_name(run->location), LAYOUT_MEMORY_INFO_GLOB)) {
        judge_memory_info(job, pass, run, verdict, profile);
        return;
    }
    AUTO(hearing_release) struct hearing hearing = {.job = job, .pass = pass, .verdict = verdict};
    log_read(&hearing.log, run->stdout_path);
    log_read(&hearing.log, run->stderr_path);
    char *failure = run->process ? find_failure(&hearing, run->process) : NULL;
    if (failure)
        set_status(&hearing, pass->blocks, STATUS_FAILED, failure);
    else
        judge_files(&hearing, run, profile);
    close_hearing(&hearing);
}
