/* A pass's files as a profile with one kernel: the whole program, or the named functions. */
#include "backend/perf/read/read.h"

#include "base/json.h"

#include <math.h>

const char *const perf_absent_features[] = {
    "occupancy",       "roofline",     "timeline",      "warp-stall", "instruction-timeline",
    "timeline-detail", "kernel-scale", "onchip-memory", NULL};

/* With fewer, the estimate may be out by a third. */
enum { FEWEST_KERNEL_SAMPLES = 35 };
/* A part of a figure, beyond which what disturbs it is worth telling. */
static const double NOTABLE_PART = 0.1;
static const double NOTABLE_ERROR_PCT = 3;
/* Even an idle processor takes a moment to wake. */
static const double WAKE_UP_US = 200;
/* Cold caches alone can add this much to a first run. */
static const double COLD_START_US = 200e3;

static void warn_of_timing(const struct timings *timed, struct profile *profile)
{
    struct estimate wall = timings_median(timed, TIMING_WALL);
    if (wall.error_pct > NOTABLE_ERROR_PCT)
        profile_warn(profile, "the program's time did not become steady, so a small difference means nothing (see "
                              "duration_error_pct); raise --perf-seconds, or use a quieter machine");
    if (timings_median(timed, TIMING_QUEUED).value > NOTABLE_PART * wall.value + WAKE_UP_US)
        profile_warn(profile, "the program had to wait for a processor, which lengthens its time: the machine is busy, "
                              "or the program has more threads than there are processors");
    if (timed->first_wall_us > 3 * wall.value + COLD_START_US)
        profile_warn(profile, "the first run took far longer than the timed ones; if it leaves something behind that "
                              "spares them work, such as a cache, they do not measure that work");
}

static void record_program(const struct timings *timed, struct profile *profile)
{
    metric_list *metrics = &profile->metrics;
    metric_record(profile, metrics, "wall_time_us", timings_median(timed, TIMING_WALL).value);
    metric_record(profile, metrics, "cpu_time_us", timings_median(timed, TIMING_CPU).value);
    metric_record(profile, metrics, "peak_memory_bytes", timings_median(timed, TIMING_PEAK).value);
    metric_record(profile, metrics, "timed_runs", (double)timed->runs.count);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        metric_record(profile, metrics, counter_metrics[i], timed->counts[i]);
}

static void measure_program(const struct timings *timed, struct profile *profile, measure_list *measures)
{
    struct estimate wall = timings_median(timed, TIMING_WALL);
    measure_record(profile, measures, "duration_us", wall.value);
    measure_record(profile, measures, "duration_error_pct", wall.error_pct);
    measure_record(profile, measures, "cpu_time_us", timings_median(timed, TIMING_CPU).value);
    measure_record(profile, measures, "queued_time_us", timings_median(timed, TIMING_QUEUED).value);
    /* Sleep is in every run. What only some have, such as the stopwatch's own wait for a processor, is noise. */
    measure_record(profile, measures, "sleep_time_us", timings_least(timed, TIMING_ASLEEP));
    measure_record(profile, measures, "peak_memory_bytes", timings_median(timed, TIMING_PEAK).value);
}

static void doubt_function(const struct timed_pass *pass, struct profile *profile)
{
    const struct sample_tally *tally = &pass->tally;
    if (tally->selected < FEWEST_KERNEL_SAMPLES)
        profile_doubt(profile,
                      "too few samples fell in %s to tell its time; give it more of the program's work, raise "
                      "--perf-samples, or leave --kernel-name out to time the whole program",
                      pass->kernel_name);
    else if (tally->delegated > NOTABLE_PART * tally->selected)
        profile_doubt(profile,
                      "other threads or processes may work for %s while it waits, and that time is not in its "
                      "figure; name the function that they run, or leave --kernel-name out to time the whole "
                      "program",
                      pass->kernel_name);
    else if (tally->cut_short > NOTABLE_PART * tally->selected)
        profile_doubt(profile,
                      "many stacks could not be followed, so work that %s calls may be missing from its figure; "
                      "name the functions that do the work too, as in 'a|b', or leave --kernel-name out to "
                      "time the whole program",
                      pass->kernel_name);
}

static void measure_function(const struct timed_pass *pass, struct profile *profile, measure_list *measures)
{
    const struct sample_tally *tally = &pass->tally;
    struct estimate cpu = timings_median(&pass->timed, TIMING_CPU);
    struct estimate wall = timings_median(&pass->timed, TIMING_WALL);
    double sample_us = timed_pass_sample_us(pass);
    double own_us = tally->selected * sample_us;
    double share = own_us / cpu.value;
    /* The binomial error, which stays above 0 when every sample agrees. */
    double error_pct = 100 * 1.96 * sqrt((1 - share + 1 / tally->selected) / tally->selected);
    measure_record(profile, measures, "duration_us",
                   round(10 * fmin(own_us / fmax(tally->threads, 1), wall.value)) / 10);
    measure_record(profile, measures, "duration_error_pct", hypot(error_pct, cpu.error_pct));
    measure_record(profile, measures, "cpu_share_pct", 100 * share);
    measure_record(profile, measures, "cpu_share_error_pct", share * error_pct);
    measure_record(profile, measures, "cpu_time_us", round(10 * own_us) / 10);
    doubt_function(pass, profile);
    /* Starting a process takes the system about this long, and no function is to blame for that. */
    const double start_us = 3000;
    double queued_us = fmax(timings_median(&pass->timed, TIMING_QUEUED).value, 0);
    double whole_us = fmax(wall.value - queued_us, cpu.value);
    if (whole_us - tally->total * sample_us > start_us + 2 * NOTABLE_PART * whole_us)
        profile_warn(profile,
                     "much of the program's time goes to waiting or to the system, and none of that is in the "
                     "figure of %s; leave --kernel-name out to time the whole program",
                     pass->kernel_name);
}

static void add_costs(const struct timed_pass *pass, bool wants_lines, struct profile *profile, struct kernel *kernel)
{
    struct arena *arena = &profile->arena;
    double sample_us = timed_pass_sample_us(pass);
    VECTOR_EACH (function, &pass->tally.functions)
        *ARENA_PUSH(arena, &kernel->functions) =
            (struct function_cost){.name = arena_copy(arena, function->name),
                                   .calls = NAN,
                                   .cost = function->own * sample_us,
                                   .inclusive_cost = function->inclusive * sample_us};
    if (!wants_lines)
        return;
    VECTOR_EACH (line, &pass->tally.lines)
        *ARENA_PUSH(arena, &kernel->lines) =
            (struct line_cost){arena_copy(arena, line->file), line->number, line->count * sample_us, NULL};
}

static void record_gaps(const struct timed_pass *pass, block_set blocks, struct profile *profile)
{
    for (const char *const *feature = perf_absent_features; *feature; feature++)
        json_put_text(profile->gaps, *feature, GAP_NO_DEVICE);
    bool has_counters = false;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        has_counters |= !isnan(pass->timed.counts[i]);
    if (!has_counters && (blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL)))
        json_put_text(profile->gaps, "cache", GAP_NO_COUNTERS);
    const char *no_lines = pass->unsampled ? pass->unsampled : pass->tally.lines_gap;
    if ((blocks & BLOCK_BIT(BLOCK_SOURCE)) && !pass->tally.lines.count)
        json_put_text(profile->gaps, "source", no_lines ? no_lines : "no lines were sampled");
    if (pass->unsampled && pass->kernel_name)
        profile_warn(profile, "the time is the whole program's, not that of %s, because %s", pass->kernel_name,
                     pass->unsampled);
    else if (pass->unsampled)
        profile_warn(profile, "there are times but no functions, because %s", pass->unsampled);
}

bool perf_read_pass(const struct timed_pass *pass, const struct native *native, struct profile *profile,
                    struct error *err)
{
    bool is_function = pass->kernel_name && pass->has_samples;
    if (!pass->timed.runs.count || (is_function && pass->tally.selected == 0))
        return fail(err, ERROR_INPUT, "%s holds no time; profile again", native->path);
    profile->main_metric = "duration_us";
    profile->line_cost_unit = "us";
    json_object_update(profile->conditions, pass->conditions);
    json_put_text(profile->conditions, "mode", is_function ? "sampled function" : "whole program");
    struct kernel *kernel = profile_kernel(profile, is_function ? pass->kernel_name : pass->program, NULL);
    kernel->type = is_function ? "function" : "program";
    struct launch *launch = kernel_add_launch(profile, kernel, 0, -1);
    if (timed_pass_has_time(pass) && is_function)
        measure_function(pass, profile, &launch->measures);
    else if (timed_pass_has_time(pass))
        measure_program(&pass->timed, profile, &launch->measures);
    bool wants_lines = native->blocks & BLOCK_BIT(BLOCK_SOURCE);
    *ARENA_PUSH(&profile->arena, &launch->sources) = (struct detail_source){
        .load = perf_load_detail, .path = arena_copy(&profile->arena, native->path), .number = wants_lines};
    add_costs(pass, wants_lines, profile, kernel);
    record_program(&pass->timed, profile);
    warn_of_timing(&pass->timed, profile);
    record_gaps(pass, native->blocks, profile);
    profile_count_launches(profile, kernel->name, NULL, 1);
    AUTO_FREE char *failure = timed_pass_describe_failure(pass);
    if (failure)
        profile_doubt(profile, "%s, so it may not have done all its work; to gate on it, make it pass", failure);
    return true;
}

bool perf_read(const struct native *native, struct profile *profile, struct error *err)
{
    AUTO_TIMED_PASS pass = {0};
    return timed_pass_read(native->path, &pass, err) && perf_read_pass(&pass, native, profile, err);
}
