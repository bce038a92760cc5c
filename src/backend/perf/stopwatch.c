#include "backend/perf/stopwatch.h"

#include "backend/perf/timed_run.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/option.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Periods are no round numbers, so as not to keep step with a timer of the program's. */
enum { SHORTEST_PERIOD_US = 97, USUAL_PERIOD_US = 499, SAMPLES_IN_A_SHORT_RUN = 10 };
/* A program that mostly waits gives its samples too slowly to be repeated until there are enough. */
enum { SLOWEST_SAMPLES_PER_SECOND = 500 };

struct stopwatch_options {
    char *folder;
    long seconds;
    long warm_up;
    bool counters;
    bool keeps_going;
    long samples;
    struct strvec sampler;
    long period_us;
};

static const struct option_row rows[] = {
    OPTION_TEXT("folder", struct stopwatch_options, folder, "DIR", "where the times are written"),
    OPTION_INTEGER("seconds", struct stopwatch_options, seconds, "SECONDS", 0, 3600,
                   "seek a steady median for so long; without it, the program runs once"),
    OPTION_INTEGER("warm-up", struct stopwatch_options, warm_up, "N", 0, INT_MAX, "runs before the timed ones"),
    OPTION_FLAG("counters", struct stopwatch_options, counters, "read the processor's counters in one more run"),
    OPTION_FLAG("keep-going", struct stopwatch_options, keeps_going, "time a program that fails"),
    OPTION_INTEGER("samples", struct stopwatch_options, samples, "N", 1, INT_MAX, "how many are wanted"),
    OPTION_LIST("sampler", struct stopwatch_options, sampler, "WORD", "a word of the command that samples"),
    OPTION_INTEGER("period-us", struct stopwatch_options, period_us, "N", 1, INT_MAX, "we run under that command"),
    {0},
};

struct stopwatch {
    struct stopwatch_options options;
    struct strvec program;
    struct timings timings;
    bool is_quiet; /* the log holds one run's output, and further runs add only the complaints of one that fails */
    int nowhere;
    int complaints;
};

static void stopwatch_release(struct stopwatch *stopwatch)
{
    options_release(rows, &stopwatch->options);
    strvec_release(&stopwatch->program);
    timings_release(&stopwatch->timings);
    auto_close(&stopwatch->nowhere);
    auto_close(&stopwatch->complaints);
}

void stopwatch_start_command(struct strvec *argv, const char *folder)
{
    strvec_take(argv, path_of_self());
    strvec_push_all(argv, "assist", "perf", NULL);
    strvec_format(argv, "--folder=%s", folder);
}

static bool is_stopped(const struct stopwatch *stopwatch)
{
    return stopwatch->timings.return_code && !stopwatch->options.keeps_going;
}

static bool run_once(struct stopwatch *stopwatch, const struct counter_event *events, struct timing *out,
                     struct error *err)
{
    struct timings *timings = &stopwatch->timings;
    bool quiet = stopwatch->is_quiet;
    const struct timed_run_spec spec = {stopwatch->program.items, quiet ? stopwatch->nowhere : STDOUT_FILENO,
                                        quiet ? stopwatch->complaints : STDERR_FILENO, events, timings->counts};
    int return_code = 0;
    if (ftruncate(stopwatch->complaints, 0) != 0 || lseek(stopwatch->complaints, 0, SEEK_SET) != 0)
        return fail_errno(err, "cannot keep the program's output");
    if (!timed_run(&spec, out, &return_code, err))
        return false;
    if (!quiet)
        timings->first_wall_us = out->wall_us;
    stopwatch->is_quiet = true;
    if (!return_code || timings->return_code)
        return true;
    timings->return_code = return_code;
    timings->failed_later = quiet;
    char text[4096];
    off_t length = lseek(stopwatch->complaints, 0, SEEK_END);
    ssize_t got = pread(stopwatch->complaints, text, sizeof(text),
                        length > (off_t)sizeof(text) ? length - (off_t)sizeof(text) : 0);
    fwrite(text, 1, got > 0 ? (size_t)got : 0, stderr);
    return true;
}

static bool wants_another(const struct stopwatch *stopwatch, double elapsed_seconds)
{
    const struct stopwatch_options *options = &stopwatch->options;
    const struct timings *timings = &stopwatch->timings;
    if (!timings->runs.count)
        return true;
    if (options->period_us != OPTION_UNSET)
        return timings_sum(timings, TIMING_CPU) < (double)options->samples * (double)options->period_us &&
               elapsed_seconds < (double)options->samples / SLOWEST_SAMPLES_PER_SECOND;
    return options->seconds != OPTION_UNSET && timings_need_more(timings, elapsed_seconds, (double)options->seconds);
}

static bool run_all(struct stopwatch *stopwatch, struct error *err)
{
    struct timing untimed;
    for (long i = 0; i < stopwatch->options.warm_up && !is_stopped(stopwatch); i++)
        if (!run_once(stopwatch, NULL, &untimed, err))
            return false;
    double started = clock_seconds();
    while (!is_stopped(stopwatch) && wants_another(stopwatch, clock_seconds() - started))
        if (!run_once(stopwatch, NULL, VECTOR_PUSH(&stopwatch->timings.runs), err))
            return false;
    /* In a virtual machine the counters slow each switch of task, so that run is not timed. */
    return is_stopped(stopwatch) || !stopwatch->options.counters || !counters_exist() ||
           run_once(stopwatch, hardware_events, &untimed, err);
}

/* Sampling starts afresh with each process, so a short one needs a short period for its phases to be told apart. A long
 * one needs a long period, or its stacks would fill the disk. */
static long choose_period_us(const struct stopwatch *stopwatch)
{
    double cpu_us = timings_median(&stopwatch->timings, TIMING_CPU).value;
    double period = fmin(fmax(cpu_us / SAMPLES_IN_A_SHORT_RUN, SHORTEST_PERIOD_US), USUAL_PERIOD_US);
    period = fmax(period, cpu_us / (2 * (double)stopwatch->options.samples));
    /* Above this rate the kernel drops samples without counting them. */
    AUTO_STRBUF text = {0};
    struct error ignored;
    double rate = 0;
    if (file_read("/proc/sys/kernel/perf_event_max_sample_rate", 64, &text, &ignored) &&
        text_to_double(strbuf_text(&text), &rate) && rate > 0)
        period = fmax(period, 2e6 / rate);
    return lround(period) | 1;
}

static bool become_sampler(const struct stopwatch *stopwatch, struct error *err)
{
    const struct stopwatch_options *options = &stopwatch->options;
    long period_us = choose_period_us(stopwatch);
    AUTO_STRVEC argv = {0};
    strvec_extend(&argv, &options->sampler);
    strvec_format(&argv, "--count=%ld000", period_us);
    strvec_push(&argv, "--");
    stopwatch_start_command(&argv, options->folder);
    strvec_format(&argv, "--samples=%ld", options->samples);
    strvec_format(&argv, "--period-us=%ld", period_us);
    strvec_push_all(&argv, options->keeps_going ? "--keep-going" : NULL, NULL);
    strvec_push(&argv, "--");
    strvec_extend(&argv, &stopwatch->program);
    execv(argv.items[0], argv.items);
    return fail_errno(err, "cannot run %s", argv.items[0]);
}

bool stopwatch_main(const struct strvec *words, struct error *err)
{
    AUTO(stopwatch_release)
    struct stopwatch stopwatch = {.timings = timings_empty(),
                                  .nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC),
                                  .complaints = memfd_create("complaints", MFD_CLOEXEC)};
    const struct stopwatch_options *options = &stopwatch.options;
    options_init(rows, &stopwatch.options);
    if (!options_parse((const struct option_group[]){{NULL, rows, &stopwatch.options}, {0}}, words, &stopwatch.program,
                       err))
        return false;
    if (!options->folder || !stopwatch.program.count)
        return fail(err, ERROR_USAGE, "the stopwatch needs --folder and a program");
    bool is_sampled = options->period_us != OPTION_UNSET;
    if (is_sampled) {
        prctl(PR_SET_NAME, STOPWATCH_PROCESS_NAME);
        stopwatch.is_quiet = true;
        stopwatch.timings.period_us = (double)options->period_us;
    }
    AUTO_FREE char *path = path_join(options->folder, is_sampled ? SAMPLED_TIMES_FILE : TIMES_FILE);
    if (!run_all(&stopwatch, err) || !timings_write(&stopwatch.timings, path, err))
        return false;
    return !options->sampler.count || is_stopped(&stopwatch) || become_sampler(&stopwatch, err);
}
