/* Which passes give the blocks that are wanted, in the fewest runs that leave the figures unchanged. */
#include "backend/msprof/msprof.h"

#include "backend/kit/census.h"
#include "backend/msprof/findings.h"
#include "backend/msprof/read/folders.h"
#include "backend/msprof/toolkit.h"
#include "base/text.h"

#include <string.h>

enum { SIMULATOR_TIMEOUT_SECONDS = 3600 };

#define BIT(name) BLOCK_BIT(BLOCK_##name)
#define SIMULATOR_BLOCKS (TRACE_BLOCKS | BIT(SOURCE) | BIT(RAW_DATA))
#define SIMULATOR_METRICS "PipeUtilization,ResourceConflictRatio"

/* The block's first candidate that is offered, after `tried` if that is not NULL. Some differ only in letter case. */
static const char *next_candidate(const struct job *job, enum block block, const char *tried)
{
    bool is_past = !tried;
    for (const char *const *metric = msprof_backend.metric_candidates[block]; metric && *metric; metric++) {
        const char *spelling = offer_spelling(job->offer, *metric);
        if (tried && strcasecmp(tried, *metric) == 0)
            is_past = true;
        else if (is_past && offer_has_metrics(job->offer, *metric))
            return spelling ? spelling : *metric;
    }
    return NULL;
}

/* For a release with no `Default`: the counter metrics one by one. */
static void add_counter_bundle(const struct job *job, struct strvec *metrics)
{
    for (enum csv_kind kind = 0; kind < CSV_COUNTER_COUNT; kind++)
        if (offer_has_metrics(job->offer, csv_kind_names[kind]))
            strvec_push_unique(metrics, csv_kind_names[kind]);
}

static void add_metrics(const struct job *job, enum block block, struct strvec *metrics)
{
    const char *candidate = job->timing_only ? next_candidate(job, BLOCK_DISCOVERY, NULL) : NULL;
    candidate = candidate ? candidate : next_candidate(job, block, NULL);
    if (candidate)
        strvec_push_unique(metrics, candidate);
    else if (block == BLOCK_RAW_DATA || block == BLOCK_MEMORY_DETAIL)
        add_counter_bundle(job, metrics);
}

static char *metrics_for(const struct job *job, block_set blocks)
{
    static const enum block order[] = {BLOCK_RAW_DATA, BLOCK_DETAILS,    BLOCK_ROOFLINE, BLOCK_MEMORY_DETAIL,
                                       BLOCK_SOURCE,   BLOCK_WARP_STALL, BLOCK_TIMELINE};
    AUTO_STRVEC metrics = {0};
    for (size_t i = 0; i < ARRAY_SIZE(order); i++)
        if (blocks & BLOCK_BIT(order[i]))
            add_metrics(job, order[i], &metrics);
    BLOCK_EACH (block, blocks)
        add_metrics(job, block, &metrics);
    return strvec_join(&metrics, ",");
}

static bool is_offered(const struct job *job, enum block block)
{
    AUTO_FREE char *metrics = metrics_for(job, BLOCK_BIT(block));
    return *metrics;
}

/* A user of a 950, the only chip with these metrics, saw MemoryDetail halve the duration. On a 910B2 it made 160.40 us
 * of 160.34. */
bool msprof_instrumentation_skews(const struct job *job)
{
    const struct msprof_options *options = job->options;
    return !options->simulator && (is_offered(job, BLOCK_TIMELINE) || is_offered(job, BLOCK_WARP_STALL));
}

/* The blocks that instrument the kernel, and yet could share the counters' pass. */
static block_set riding_blocks(const struct job *job)
{
    return BIT(SOURCE) | (offer_has_metrics(job->offer, "MemoryDetail") ? BIT(MEMORY_DETAIL) : 0);
}

/* Those of them that must not: they would spoil its duration, or be done again with each repeat. */
static block_set blocks_kept_from_samples(const struct job *job)
{
    return job->repeats || msprof_instrumentation_skews(job) ? riding_blocks(job) : 0;
}

block_set msprof_more_blocks(const struct job *job)
{
    const struct msprof_options *options = job->options;
    block_set kept = blocks_kept_from_samples(job);
    bool has_samples = job->requested & COUNTER_BLOCKS & ~kept;
    return !options->simulator && !has_samples && (job->requested & kept) ? BIT(RAW_DATA) : 0;
}

/* The one block whose pass --repeat repeats. It depends on the request alone, not on what is left to collect. */
static block_set sample_block(const struct job *job)
{
    static const enum block order[] = {BLOCK_RAW_DATA, BLOCK_MEMORY_DETAIL, BLOCK_ROOFLINE, BLOCK_DETAILS,
                                       BLOCK_SOURCE};
    const struct msprof_options *options = job->options;
    block_set simulated = job->requested & SIMULATOR_BLOCKS;
    if (options->simulator)
        return simulated == BIT(SOURCE) ? simulated : simulated & ~BIT(SOURCE);
    for (size_t i = 0; i < ARRAY_SIZE(order); i++)
        if ((job->requested & ~blocks_kept_from_samples(job) & BLOCK_BIT(order[i])) && is_offered(job, order[i]))
            return BLOCK_BIT(order[i]);
    return 0;
}

static void add_pass(const struct job *job, struct plan *plan, block_set blocks, const char *metrics)
{
    const struct msprof_options *options = job->options;
    const struct msprof_findings *findings = job->findings;
    if (!blocks)
        return;
    AUTO_FREE char *usual = metrics ? NULL : metrics_for(job, blocks);
    struct pass *pass = plan_add_pass(plan, PASS_MEASURE, blocks, metrics ? metrics : usual);
    pass->gives_samples = (blocks & sample_block(job)) != 0;
    if (options->simulator)
        pass->timeout_floor_seconds = SIMULATOR_TIMEOUT_SECONDS;
    /* The analysis starts when the simulation is stopped. */
    if (options->simulator_timeout_minutes > 0)
        pass->timeout_floor_seconds += 60 * options->simulator_timeout_minutes;
    if ((blocks & BIT(WARP_STALL)) && text_equal(options->simt, "auto"))
        string_replace(&pass->condition, "warp_stall is dropped unless an earlier pass finds a SIMT kernel");
    if ((blocks & BIT(KERNEL_SCALE)) && !findings->markers.detected)
        string_replace(&pass->condition, "the kernel must have MetricsProfStart and MetricsProfStop marks");
}

/* Each block gets a run of its own, but for those that the very same run would serve. */
static void add_separate_passes(const struct job *job, struct plan *plan, block_set blocks)
{
    const struct msprof_options *options = job->options;
    block_set with_suite = blocks & (BIT(ROOFLINE) | (options->independent_default ? 0 : BIT(MEMORY_DETAIL)));
    with_suite &= ~blocks_kept_from_samples(job);
    block_set carrier = with_suite & BIT(MEMORY_DETAIL) ? BIT(MEMORY_DETAIL) : with_suite;
    block_set rider = carrier ? blocks & BIT(RAW_DATA) : 0;
    blocks &= ~rider;
    BLOCK_EACH (block, blocks) {
        AUTO_FREE char *metrics = metrics_for(job, BLOCK_BIT(block));
        block_set served = BLOCK_BIT(block) | (BLOCK_BIT(block) == carrier ? rider : 0);
        if (block == BLOCK_INSTRUCTION_TIMELINE && metrics_hold(metrics, "TimelineDetail"))
            served |= blocks & BIT(TIMELINE_DETAIL);
        add_pass(job, plan, served, metrics);
        blocks &= ~served;
    }
}

static void add_merged_passes(const struct job *job, struct plan *plan, block_set blocks)
{
    const struct msprof_options *options = job->options;
    /* Sampling maps stalls to lines, so it goes with whichever build has them. */
    block_set rebuilt = job->lines_apart ? blocks & SOURCE_BLOCKS : 0;
    block_set alone = job->kept_apart & blocks;
    block_set independent = options->independent_default ? blocks & ~alone & BIT(MEMORY_DETAIL) : 0;
    block_set shared = blocks & ~(rebuilt | alone | independent);
    /* Sampling and the timeline launch the kernel before the counter rounds without restoring memory. */
    block_set instrumented = shared & (BIT(WARP_STALL) | BIT(TIMELINE) | blocks_kept_from_samples(job));
    block_set counters = shared & ~instrumented & (COUNTER_BLOCKS | BIT(SOURCE));
    add_pass(job, plan, counters, NULL);
    add_separate_passes(job, plan, alone & COUNTER_BLOCKS);
    add_pass(job, plan, independent, NULL);
    add_pass(job, plan, rebuilt & ~alone, NULL);
    add_pass(job, plan, instrumented, NULL);
    add_separate_passes(job, plan, (shared & ~(counters | instrumented)) | (alone & ~(block_set)COUNTER_BLOCKS));
}

static void refuse_unoffered(const struct job *job, struct plan *plan, enum block block)
{
    const char *metric = msprof_backend.metric_candidates[block][0];
    if (offer_lacks_driver(job->offer))
        plan_refuse(plan, BLOCK_BIT(block), "the profiler found no driver, so it does not offer %s; " REMEDY_DRIVER,
                    metric);
    else
        plan_refuse(plan, BLOCK_BIT(block), "the profiler does not offer %s on this chip and release%s%s", metric,
                    is_offered(job, BLOCK_DETAILS) || toolkit_sees_device() ? "" : ", or because " NO_DEVICE,
                    BLOCK_BIT(block) & TRACE_BLOCKS ? "; --simulator gives a timeline" : "");
}

static void refuse_impossible(const struct job *job, block_set wanted, struct plan *plan)
{
    const struct msprof_options *options = job->options;
    const struct msprof_findings *findings = job->findings;
    if (job->lines == LINES_ABSENT)
        plan_refuse(plan, wanted & SOURCE_BLOCKS, "the kernel has no line table; " REMEDY_LINES);
    if (text_equal(options->simt, "off"))
        plan_refuse(plan, wanted & BIT(WARP_STALL), "--simt is off");
    if (text_equal(options->kernel_scale, "off"))
        plan_refuse(plan, wanted & BIT(KERNEL_SCALE), "--kernel-scale is off");
    else if (!findings->markers.detected && !job->dry_run)
        plan_refuse(plan, wanted & BIT(KERNEL_SCALE),
                    "no MetricsProfStart and MetricsProfStop marks were found; add them around the code to measure, or "
                    "pass --kernel-scale on");
    if (options->simulator)
        plan_refuse(plan, wanted & ~SIMULATOR_BLOCKS,
                    "the simulator has no hardware counters; run on a device for this");
    else
        BLOCK_EACH (block, wanted)
            if (!is_offered(job, block))
                refuse_unoffered(job, plan, block);
}

static bool plan_discovery(const struct job *job, block_set wanted, struct plan *plan, struct error *err)
{
    const struct msprof_options *options = job->options;
    if (!(wanted & BIT(DISCOVERY)))
        return true;
    /* A listing captures launches only if the profiler cannot count them. */
    if (!job->requested && job->capture->launch_skip <= 0)
        msprof_plan_census(job, plan);
    /* A simulation is too slow to make twice, unless the names are all that is asked for. */
    if (options->simulator && !job->requested)
        plan_add_pass(plan, PASS_DISCOVERY, BIT(DISCOVERY), SIMULATOR_METRICS)->timeout_floor_seconds =
            SIMULATOR_TIMEOUT_SECONDS;
    else if (!options->simulator && is_offered(job, BLOCK_DISCOVERY))
        plan_add_pass(plan, PASS_CANARY, BIT(DISCOVERY), next_candidate(job, BLOCK_DISCOVERY, NULL));
    else if (!job->requested && !plan->passes.count)
        return fail(
            err, ERROR_INPUT,
            "this profiler does not offer BasicInfo, so kernels cannot be discovered; use a newer CANN release");
    return true;
}

static void plan_memory_info(const struct job *job, struct plan *plan)
{
    const struct msprof_findings *findings = job->findings;
    if (findings->memory_info_file)
        plan_add_pass(plan, PASS_COPY, BIT(ONCHIP_MEMORY), NULL)->source_file = xstrdup(findings->memory_info_file);
    else
        plan_refuse(
            plan, BIT(ONCHIP_MEMORY),
            "the operator tree has no memory_info*.json, which the compiler writes; name one with --memory-info");
}

bool msprof_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    const struct msprof_options *options = job->options;
    if (!msprof_check_request(job, err) || !plan_discovery(job, wanted, out, err))
        return false;
    block_set blocks = wanted & PROFILED_BLOCKS & ~BIT(DISCOVERY);
    refuse_impossible(job, blocks, out);
    BLOCK_EACH (block, blocks)
        blocks &= out->unavailable[block] ? ~BLOCK_BIT(block) : BLOCK_ALL;
    if (options->simulator) {
        block_set rebuilt = job->lines_apart ? blocks & BIT(SOURCE) : 0;
        add_pass(job, out, blocks & ~rebuilt, SIMULATOR_METRICS);
        add_pass(job, out, rebuilt, SIMULATOR_METRICS);
    } else if (job->separate_passes) {
        add_separate_passes(job, out, blocks);
    } else {
        add_merged_passes(job, out, blocks);
    }
    VECTOR_EACH (pass, &out->passes)
        if (!msprof_check_metrics(job, pass->metric, err))
            return false;
    if (wanted & BIT(ONCHIP_MEMORY))
        plan_memory_info(job, out);
    return true;
}

void msprof_plan_census(const struct job *job, struct plan *out)
{
    const struct msprof_options *options = job->options;
    if (text_equal(options->kill, "on")) {
        plan_refuse(out, BIT(DISCOVERY), "--kill on stops the program before its end");
        return;
    }
    if (options->config) {
        plan_refuse(out, BIT(DISCOVERY), "--config has no program whose launches could be counted");
        return;
    }
    if (!options->simulator && !offer_has_option(job->offer, "kernel-name")) {
        plan_refuse(out, BIT(DISCOVERY), "this profiler has no --kernel-name; use a newer CANN release");
        return;
    }
    const char *metric = options->simulator ? SIMULATOR_METRICS : next_candidate(job, BLOCK_DISCOVERY, NULL);
    struct pass *pass = plan_add_pass(out, PASS_CENSUS, BIT(DISCOVERY), metric ? metric : "PipeUtilization");
    pass->timeout_floor_seconds = options->simulator ? SIMULATOR_TIMEOUT_SECONDS : CENSUS_TIMEOUT_SECONDS;
    pass->condition = xstrdup(CENSUS_CONDITION);
}

void msprof_settle(const struct job *job, struct pass *pass, struct plan *plan)
{
    const struct msprof_options *options = job->options;
    const struct msprof_findings *findings = job->findings;
    const char *type = job->capture->op_type;
    if (!(pass->blocks & BIT(WARP_STALL)) || !text_equal(options->simt, "auto") || (type && strcasestr(type, "simt")) ||
        findings->simt == FLAG_TRUE)
        return;
    /* Where the profiler does not say, a block that was asked for by name gets its chance. */
    bool is_known = findings->simt_known == FLAG_TRUE;
    if (!is_known && (findings->simt_known == FLAG_UNASKED || (job->named & BIT(WARP_STALL))))
        return;
    plan_refuse(plan, BIT(WARP_STALL), "%s; --simt on samples it anyway",
                is_known ? "the kernel is not a SIMT kernel, so it has no warps to stall"
                         : "nothing shows this to be a SIMT kernel");
    pass->blocks &= ~BIT(WARP_STALL);
    AUTO_FREE char *metrics = metrics_for(job, pass->blocks);
    string_replace(&pass->metric, metrics);
    string_replace(&pass->condition, NULL);
}

static bool is_candidate(enum block block, const char *metrics)
{
    for (const char *const *metric = msprof_backend.metric_candidates[block]; metric && *metric; metric++)
        if (strcasecmp(*metric, metrics) == 0)
            return true;
    return false;
}

/* Whether the run did the work of several. */
static bool is_merged(const struct pass *pass)
{
    BLOCK_EACH (block, pass->blocks)
        if (is_candidate(block, pass->metric))
            return false;
    return (pass->blocks & (pass->blocks - 1)) != 0;
}

static const char *find_fallback(const struct job *job, enum block block, const char *tried)
{
    struct error ignored = {0};
    const char *metrics = next_candidate(job, block, is_candidate(block, tried) ? tried : NULL);
    return metrics && msprof_check_metrics(job, metrics, &ignored) ? metrics : NULL;
}

/* Each step moves down a block's candidates, or takes a block out of another's run, so the steps come to an end. */
static void add_fallbacks(const struct job *job, const struct pass *pass, block_set missing, struct plan *out)
{
    BLOCK_EACH (block, missing) {
        const char *metrics = find_fallback(job, block, pass->metric);
        if (!metrics)
            continue;
        block_set served = 0;
        BLOCK_EACH (other, missing)
            served |= text_equal(find_fallback(job, other, pass->metric), metrics) ? BLOCK_BIT(other) : 0;
        add_pass(job, out, served, metrics);
        missing &= ~served;
    }
}

void msprof_follow_up(const struct job *job, const struct pass *pass, const struct verdict *verdict, struct plan *out)
{
    const struct msprof_options *options = job->options;
    if (pass->role != PASS_MEASURE || verdict->hopeless || options->simulator || job->timing_only)
        return;
    const struct msprof_findings *findings = verdict->findings.values;
    block_set missing = 0;
    block_set empty = 0;
    BLOCK_EACH (block, pass->blocks) {
        enum block_status status = verdict->blocks[block].status;
        missing |= status_is_usable(status) ? 0 : findings->mendable & BLOCK_BIT(block);
        empty |= status == STATUS_EMPTY ? BLOCK_BIT(block) : 0;
    }
    /* With no `Default`, these two blocks share the bundle of counters, and apart they would only repeat it. */
    bool is_bundle =
        !(pass->blocks & ~(BIT(RAW_DATA) | BIT(MEMORY_DETAIL))) && !offer_has_metrics(job->offer, "Default");
    if (is_bundle && is_merged(pass))
        return;
    if (is_merged(pass))
        add_separate_passes(job, out, missing);
    else
        /* MemoryDetail launches the kernel once more, which an in-place kernel's program may not survive. */
        add_fallbacks(job, pass, metrics_hold(pass->metric, "MemoryDetail") ? missing : missing & empty, out);
}
