/* A pass's verdict, from its log and its parsed files. */
#include "backend/msprof/judge.h"

#include "backend/kit/census.h"
#include "backend/kit/doubt.h"
#include "backend/msprof/causes.h"
#include "backend/msprof/core_counts.h"
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* One block, over all launches. */
struct block_score {
    size_t usable_count;
    size_t failing_count; /* not counting launches that cannot have the block */
    enum block_status status;
    char *reason; /* these two are from the first launch that was not ok */
    bool damaged;
    bool may_change; /* some launch fell short for a cause that another run might not have */
};

struct hearing {
    const struct job *job;
    const struct pass *pass;
    struct verdict *verdict;
    struct msprof_findings *findings;
    struct msprof_log log;
    struct block_score scores[BLOCK_COUNT];
    size_t launch_count;
    size_t kept_count;                   /* of those, the ones that are in the profile */
    const struct symptom *program_fault; /* the program failed, and the request forgives that */
};

static void hearing_release(struct hearing *hearing)
{
    msprof_log_release(&hearing->log);
    BLOCK_EACH (block, BLOCK_ALL)
        free(hearing->scores[block].reason);
}

static void describe_launch(struct verdict *verdict, block_set blocks, const struct parsed_launch *launch)
{
    json_auto_t *csv_files = blocks ? launch_csv_files(launch) : NULL;
    BLOCK_EACH (block, blocks) {
        struct block_verdict *described = &verdict->blocks[block];
        json_decref(described->coverage);
        json_decref(described->artifacts);
        described->coverage = block == BLOCK_DISCOVERY ? NULL : block_coverage(block, launch, csv_files);
        described->artifacts = block_artifacts(block, launch, csv_files);
    }
}

/* BasicInfo times one round, and writes no counter. */
static bool only_times(const struct hearing *hearing)
{
    return hearing->job && hearing->job->timing_only && metrics_hold(hearing->pass->metric, "BasicInfo");
}

/* Returns whether this launch stands for the block: the first usable one does, or else the very first. */
static bool score_launch(struct hearing *hearing, enum block block, const struct parsed_launch *launch)
{
    struct block_score *score = &hearing->scores[block];
    struct block_assessment assessment = block_assess(only_times(hearing) ? BLOCK_DISCOVERY : block, launch);
    bool usable = status_is_usable(assessment.status);
    if (assessment.damage) {
        /* What we collected can be collected again. What a user brought cannot, so its sound part is kept. */
        usable &= !hearing->job;
        assessment = (struct block_assessment){usable ? STATUS_PARTIAL : STATUS_FAILED, assessment.damage,
                                               assessment.damage, false};
    }
    bool stands_for_block = usable ? !score->usable_count : !hearing->launch_count;
    score->usable_count += usable;
    score->damaged |= assessment.damage != NULL;
    score->may_change |= assessment.status != STATUS_OK && !assessment.is_final;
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
    return stands_for_block;
}

static void raise_flag(enum finding_flag *flag, enum finding_flag earlier, bool value)
{
    *flag = value || *flag == FLAG_TRUE || earlier == FLAG_TRUE ? FLAG_TRUE : FLAG_FALSE;
}

static void note_board_launch(struct hearing *hearing, const struct parsed_launch *launch)
{
    static const struct msprof_findings none;
    const struct job *job = hearing->job;
    const struct msprof_findings *earlier = job ? job->findings : &none;
    struct msprof_findings *findings = hearing->findings;
    enum simt simt = launch->board->basics.simt;
    raise_flag(&findings->simt, earlier->simt, simt == SIMT_YES);
    /* The canary sees the first launch only, which says nothing about the others. */
    if (hearing->pass->blocks != BLOCK_BIT(BLOCK_DISCOVERY) || !job || job->capture->launch_count <= 1)
        raise_flag(&findings->simt_known, earlier->simt_known, simt != SIMT_UNKNOWN);
    if (!findings->operator_type)
        string_replace(&findings->operator_type, launch->kernel->type);
}

static void hear_launch(const struct parsed_launch *launch, void *context)
{
    struct hearing *hearing = context;
    block_set stood_for = 0;
    BLOCK_EACH (block, hearing->pass->blocks & PROFILED_BLOCKS)
        stood_for |= score_launch(hearing, block, launch) ? BLOCK_BIT(block) : 0;
    describe_launch(hearing->verdict, stood_for, launch);
    hearing->launch_count++;
    const struct kernel *kernel = launch->kernel;
    if (!kernel)
        return;
    hearing->kept_count++;
    verdict_add_launch(hearing->verdict, launch->place.device, kernel->symbol ? kernel->symbol : kernel->name,
                       launch->place.index, launch->path);
    if (launch->board)
        note_board_launch(hearing, launch);
}

static void set_status(struct hearing *hearing, block_set blocks, enum block_status status, char *owned_reason)
{
    verdict_set(hearing->verdict, blocks, status, "%s", owned_reason);
    free(owned_reason);
}

/* The reason if the log or the exit says that the run as a whole failed; else NULL. */
static char *find_failure(struct hearing *hearing, const struct process_result *process)
{
    const struct msprof_log *log = &hearing->log;
    const struct msprof_options *options = hearing->job ? hearing->job->options : NULL;
    const struct symptom *stop = msprof_log_find(log, SYMPTOM_STOPS, BLOCK_ALL);
    bool by_itself = stop && stop->prefix;
    bool was_cut = options && options->simulator_timeout_minutes > 0 && msprof_log_shows(log, PHRASE_SIMULATOR_TIMEOUT);
    bool forgives_program =
        options && (was_cut || text_equal(options->kill, "on") || (by_itself && hearing->job->allow_program_failure));
    hearing->program_fault = forgives_program && (by_itself || was_cut) ? stop : NULL;
    const struct symptom *symptom = msprof_log_find(log, SYMPTOM_HOPELESS, BLOCK_ALL);
    hearing->verdict->hopeless = symptom != NULL;
    if (!symptom && process->timed_out) {
        if (options && options->simulator && options->simulator_timeout_minutes == OPTION_UNSET)
            hearing->verdict->timeout_remedy = "; --simulator-timeout MINUTES stops a simulation and keeps what it has";
        AUTO_FREE char *end = process_describe_end(process);
        return xasprintf("the profiler %s; shrink the case, or raise --timeout or --block-timeout", end);
    }
    if (!symptom)
        symptom = msprof_log_find(log, SYMPTOM_FAILS | (forgives_program ? 0 : SYMPTOM_STOPS), BLOCK_ALL);
    if (symptom) {
        hearing->verdict->hopeless |= (symptom->effect & SYMPTOM_HOPELESS) != 0;
        /* An instrumented launch can break the program's own check of its results. */
        if (symptom->effect == SYMPTOM_STOPS && symptom->prefix)
            hearing->findings->mendable = BLOCK_ALL;
        return causes_explain(hearing->job, log, symptom);
    }
    if (log->finished && !process->return_code)
        return NULL;
    hearing->findings->mendable = BLOCK_ALL;
    AUTO_FREE char *end = process->return_code ? process_describe_end(process)
                                               : xstrdup("died before the end of its analysis, and its log was lost");
    return xasprintf("the profiler %s, so its files cannot be trusted; try --separate-passes, or another CANN release",
                     end);
}

static void judge_nothing(struct hearing *hearing, const char *why)
{
    const struct msprof_log *log = &hearing->log;
    block_set blocks = hearing->pass->blocks;
    if (hearing->program_fault) {
        set_status(hearing, blocks, STATUS_FAILED, msprof_log_explain(log, hearing->program_fault));
        return;
    }
    const struct symptom *symptom = msprof_log_find(log, SYMPTOM_MISSES | SYMPTOM_EMPTIES, BLOCK_ALL);
    if (log->skipped_symbols.keys.count || (symptom && symptom->effect == SYMPTOM_MISSES)) {
        hearing->verdict->hopeless = !log->analysed_symbol;
        if (hearing->verdict->hopeless) {
            set_status(hearing, blocks, STATUS_EMPTY,
                       msprof_log_explain_miss(log, hearing->job ? hearing->job->capture->kernel_name : NULL));
            return;
        }
    }
    if (!symptom)
        hearing->findings->mendable = blocks;
    set_status(hearing, blocks, STATUS_EMPTY,
               symptom        ? msprof_log_explain(log, symptom)
               : hearing->job ? causes_explain_no_result(log)
                              : xstrdup(why));
}

static void judge_missing_block(struct hearing *hearing, enum block block)
{
    const struct block_score *score = &hearing->scores[block];
    block_set bit = BLOCK_BIT(block);
    bool simulates =
        (bit & SIMULATED_BLOCKS) && hearing->pass->metric && strcasestr(hearing->pass->metric, "TimelineDetail");
    unsigned effects = SYMPTOM_EXPLAINS | (simulates ? SYMPTOM_PREVENTS : 0);
    const struct symptom *symptom = score->status == STATUS_EMPTY ? msprof_log_find(&hearing->log, effects, bit) : NULL;
    bool prevented = symptom && symptom->effect == SYMPTOM_PREVENTS;
    AUTO_FREE char *reason = symptom ? msprof_log_explain(&hearing->log, symptom) : xstrdup(score->reason);
    verdict_set(hearing->verdict, bit, prevented ? STATUS_UNAVAILABLE : score->status, "%s%s", reason,
                strstr(reason, "with -g") ? causes_lines_hint(hearing->job) : "");
    hearing->verdict->blocks[block].settled =
        !score->may_change || (simulates && (prevented || (!symptom && score->status == STATUS_EMPTY)));
    if (!symptom && (score->status == STATUS_EMPTY || score->damaged))
        hearing->findings->mendable |= bit;
}

static void judge_block(struct hearing *hearing, enum block block)
{
    const struct block_score *score = &hearing->scores[block];
    const struct msprof_log *log = &hearing->log;
    block_set bit = BLOCK_BIT(block);
    const struct symptom *spoils = msprof_log_find(log, SYMPTOM_SPOILS, bit);
    const struct symptom *limits = msprof_log_find(log, SYMPTOM_LIMITS, bit);
    if (!hearing->pass->gives_samples && limits == msprof_log_shows(log, PHRASE_WARM_CACHE))
        limits = NULL;
    if (spoils)
        set_status(hearing, bit, STATUS_FAILED, msprof_log_explain(log, spoils));
    else if (!score->usable_count)
        judge_missing_block(hearing, block);
    else if (score->failing_count)
        set_status(hearing, bit, STATUS_PARTIAL, xstrdup(score->reason));
    else if (limits)
        set_status(hearing, bit, STATUS_PARTIAL, msprof_log_explain(log, limits));
    else
        verdict_set(hearing->verdict, bit, STATUS_OK, NULL);
    if (score->usable_count && score->failing_count)
        hearing->verdict->blocks[block].settled = !spoils && !limits && !score->may_change;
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

/* What the reading needs to know, and the files do not say. */
static void note_circumstances(struct hearing *hearing)
{
    struct msprof_findings *findings = hearing->findings;
    findings->was_read = true;
    string_replace(&findings->captured_symbol, hearing->log.analysed_symbol);
    if (!hearing->job)
        return;
    const struct msprof_options *options = hearing->job->options;
    const struct capture *capture = hearing->job->capture;
    const struct msprof_findings *earlier = hearing->job->findings;
    findings->has_conditions = true;
    string_replace(&findings->profiler_version, earlier->profiler_version);
    if (!options->simulator) {
        /* Nobody has shown that this duration agrees with the counters pass's, so the two must not be compared. */
        findings->replay_mode = xasprintf("%s%s", capture->replay_mode ? capture->replay_mode : "kernel",
                                          only_times(hearing) ? " with the timing preset" : "");
        return;
    }
    string_replace(&findings->simulated_chip, options->soc_version);
    /* A single simulated launch leaves no name behind. */
    if (!findings->captured_symbol && capture->kernel_name && !strpbrk(capture->kernel_name, "*|"))
        findings->captured_symbol = xstrdup(capture->kernel_name);
}

/* --kill on excuses only an end that it can have caused. */
static void doubt_failed_program(struct hearing *hearing, struct profile *profile)
{
    const struct msprof_options *options = hearing->job->options;
    const struct pass *pass = hearing->pass;
    if (!hearing->program_fault ||
        (text_equal(options->kill, "on") && !captured_fewer_than_allowed(hearing->job, pass, profile)))
        return;
    AUTO_FREE char *end = msprof_log_explain(&hearing->log, hearing->program_fault);
    if (text_equal(hearing->program_fault->phrase, PHRASE_SIMULATOR_TIMEOUT)) {
        remarks_cut_simulation(pass, end, hearing->verdict, profile);
        return;
    }
    AUTO_FREE char *what = xstrndup(end, strcspn(end, ";"));
    doubt_program_failure(pass, what, hearing->verdict, profile);
}

static void conclude_capture(struct hearing *hearing, struct profile *profile)
{
    /* Counters that are given up may be measured again apart, which their doubts must not outlive. */
    bool keeps_counters = false;
    BLOCK_EACH (block, hearing->pass->blocks & ~SOURCE_BLOCKS)
        keeps_counters |= status_is_usable(hearing->verdict->blocks[block].status);
    if (!keeps_counters)
        profile->doubts.count = 0;
    remarks_pass_on(hearing->job, hearing->pass, &hearing->log, profile, hearing->findings);
    captured_announce(hearing->job, profile, hearing->findings);
    core_counts_record(hearing->job->environment, profile, hearing->findings);
    doubt_failed_program(hearing, profile);
    if (hearing->pass->gives_samples && hearing->kept_count < hearing->launch_count)
        profile_doubt(profile, "%zu of %zu captured launches have no figures; " REMEDY_IDLE,
                      hearing->launch_count - hearing->kept_count, hearing->launch_count);
    if (hearing->pass->gives_samples && hearing->kept_count == hearing->launch_count &&
        captured_all(hearing->job, hearing->pass, profile))
        census_count_captured(profile);
}

static void judge_files(struct hearing *hearing, const struct run *run, struct profile *profile)
{
    block_set blocks = hearing->pass->blocks;
    const struct symptom *spoils = msprof_log_find(&hearing->log, SYMPTOM_SPOILS, blocks);
    note_circumstances(hearing);
    struct native native = {.path = run->location,
                            .blocks = blocks & ~(spoils ? spoils->blocks : 0),
                            .findings = hearing->findings,
                            .found_in = run->found_in};
    struct error why = {0};
    AUTO_RESULT_READER reader = {.native = &native, .profile = profile, .visit = hear_launch, .context = hearing};
    result_reader_run(&reader, &why);
    if (!hearing->launch_count) {
        judge_nothing(hearing, why.message);
        return;
    }
    BLOCK_EACH (block, blocks & PROFILED_BLOCKS)
        judge_block(hearing, block);
    if (!hearing->job)
        soften_import(hearing);
    else if (profile->kernels.count)
        conclude_capture(hearing, profile);
}

static void judge_census(struct hearing *hearing, struct profile *profile)
{
    if (hearing->program_fault && !hearing->log.skipped_counts.count)
        judge_nothing(hearing, NULL);
    else
        captured_judge_census(hearing->job, &hearing->log, hearing->verdict, profile);
}

static void close_hearing(struct hearing *hearing)
{
    struct verdict *verdict = hearing->verdict;
    hearing->findings->was_judged = true;
    hearing->findings->mendable &= hearing->pass->blocks & PROFILED_BLOCKS;
    BLOCK_EACH (block, hearing->pass->blocks & PROFILED_BLOCKS) {
        struct block_verdict *outcome = &verdict->blocks[block];
        if (block != BLOCK_DISCOVERY && (outcome->status == STATUS_FAILED || !outcome->coverage)) {
            json_t *base = block_coverage(block, NULL, NULL);
            if (outcome->coverage)
                json_object_update_existing(base, outcome->coverage);
            json_decref(outcome->coverage);
            outcome->coverage = base;
        }
    }
    VECTOR_EACH (warning, &hearing->log.warnings)
        verdict_add_warning(verdict, *warning, strlen(*warning));
}

void msprof_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile)
{
    if (memory_info_is_meant(run->location, pass->blocks)) {
        judge_memory_info(job, pass, run, verdict, profile);
        return;
    }
    AUTO(hearing_release)
    struct hearing hearing = {.job = job, .pass = pass, .verdict = verdict, .findings = verdict->findings.values};
    msprof_log_read(&hearing.log, run->stdout_path);
    msprof_log_read(&hearing.log, run->stderr_path);
    const char *refused = remarks_find_refused_metric(job, pass->metric, &hearing.log);
    char *failure = run->process && !refused ? find_failure(&hearing, run->process) : NULL;
    if (refused)
        remarks_refuse_metric(pass, refused, verdict);
    else if (failure)
        set_status(&hearing, pass->blocks, STATUS_FAILED, failure);
    else if (pass->role == PASS_CENSUS)
        judge_census(&hearing, profile);
    else
        judge_files(&hearing, run, profile);
    close_hearing(&hearing);
}
