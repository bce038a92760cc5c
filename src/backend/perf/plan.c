/* One pass times the program and then samples it, so each repeat of a named kernel is a new estimate in both parts. */
#include "backend/perf/perf.h"

/* The program runs at least five times. */
enum { TIMEOUT_FLOOR_SECONDS = 1200 };

static bool check_request(const struct capture *capture, struct error *err)
{
    if (capture->replay_mode)
        return fail(err, ERROR_INPUT, "the perf back end replays nothing; leave --replay-mode out");
    if ((capture->launch_count > 1 && capture->launch_count != LAUNCH_COUNT_ALL) || capture->launch_skip > 0)
        return fail(err, ERROR_INPUT,
                    "the perf back end measures all of a run's calls together, so there are no launches to count or "
                    "skip; leave --launch-count (LAUNCH_COUNT) and --launch-skip-before-match out");
    return true;
}

static bool blocks_need_samples(const struct job *job, block_set blocks)
{
    return !perf_sampling_obstacle(job->offer) && (job->capture->kernel_name || (blocks & SAMPLED_BLOCKS));
}

bool perf_pass_samples(const struct job *job, const struct pass *pass)
{
    return blocks_need_samples(job, pass->blocks);
}

static void add_pass(const struct job *job, block_set blocks, bool gives_samples, struct plan *out)
{
    if (!blocks)
        return;
    const struct perf_options *options = job->options;
    struct pass *pass =
        plan_add_pass(out, PASS_MEASURE, blocks, blocks_need_samples(job, blocks) ? "time,cpu-clock" : "time");
    pass->gives_samples = gives_samples;
    pass->timeout_floor_seconds = TIMEOUT_FLOOR_SECONDS + options->seconds;
}

bool perf_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    if (!job->requested)
        return fail(err, ERROR_INPUT,
                    "the perf back end has no list of kernels; collect without --kernel-name, and `show` ranks the "
                    "functions that ran");
    if (!check_request(job->capture, err))
        return false;
    block_set timed = wanted & TIMED_BLOCKS;
    block_set source = wanted & BLOCK_BIT(BLOCK_SOURCE);
    plan_refuse(out, wanted & ~(timed | source | BLOCK_BIT(BLOCK_DISCOVERY)), GAP_NO_DEVICE);
    const char *obstacle = perf_sampling_obstacle(job->offer);
    if (source && (obstacle || job->lines == LINES_ABSENT)) {
        plan_refuse(out, source, "%s", obstacle ? obstacle : GAP_NO_LINES);
        source = 0;
    }
    add_pass(job, job->lines_apart ? timed : timed | source, true, out);
    add_pass(job, job->lines_apart ? source : 0, false, out);
    return true;
}
