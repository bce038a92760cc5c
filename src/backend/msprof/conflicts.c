/* What the profiler would refuse, found before it is run. */
#include "backend/msprof/msprof.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LAUNCH_SKIP_LIMIT = 1000,
    WARM_UP_LIMIT = 500,
    CORE_LIMIT = 49,
    NAMES_LIMIT_BYTES = 1022,
    CORES_LIMIT_BYTES = 200,
    PIPES_LIMIT_BYTES = 199,
    OUTPUT_LIMIT_BYTES = 2048 - 128, /* the profiler's limit, less our folders below the root */
    FRONT_END_WORD_LIMIT = 512 - 24, /* likewise, less our options */
};

static bool is_word(const char *text)
{
    for (; *text; text++)
        if (!isalnum((unsigned char)*text) && *text != '_')
            return false;
    return true;
}

static bool is_core(const char *text)
{
    long core = 0;
    return !text[strspn(text, "0123456789")] && text_to_long(text, &core) && core <= CORE_LIMIT;
}

static bool is_pipe(const char *text)
{
    return metrics_hold("cube,fixp,vector,mte1,mte2,mte3", text);
}

static bool check_items(const char *flag, const char *list, size_t limit_bytes, bool (*is_valid)(const char *),
                        const char *expected, struct error *err)
{
    if (!list)
        return true;
    AUTO_STRVEC items = {0};
    strvec_split(&items, list, "|");
    bool valid = items.count && strlen(list) <= limit_bytes && !strstr(list, "||") && list[0] != '|' &&
                 !text_ends_with(list, "|");
    VECTOR_EACH (item, &items)
        valid &= is_valid(*item);
    return valid || fail(err, ERROR_INPUT, "--%s takes %s joined by |, in at most %zu bytes, not \"%s\"", flag,
                         expected, limit_bytes, list);
}

static bool check_limit(const char *flag, long value, long limit, struct error *err)
{
    return value <= limit ||
           fail(err, ERROR_USAGE, "--%s is at most %ld for this profiler, not %ld", flag, limit, value);
}

static bool check_values(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    const struct capture *capture = job->capture;
    static const char *const modes[] = {"kernel", "application", "range", NULL};
    if (capture->replay_mode && !text_matches_any(capture->replay_mode, modes))
        return fail(err, ERROR_USAGE, "--replay-mode takes kernel, application or range, not \"%s\"",
                    capture->replay_mode);
    return (!capture->kernel_name || msprof_check_filter(capture->kernel_name, err)) &&
           check_limit("launch-skip-before-match", capture->launch_skip, LAUNCH_SKIP_LIMIT, err) &&
           check_limit("warm-up", capture->warm_up, WARM_UP_LIMIT, err) &&
           check_items("mstx-include", options->mstx_include, NAMES_LIMIT_BYTES, is_word,
                       "names of letters, digits and _", err) &&
           check_items("core-id", options->core_id, CORES_LIMIT_BYTES, is_core, "numbers from 0 to 49", err) &&
           check_items("instr-timeline-pipe", options->instr_timeline_pipe, PIPES_LIMIT_BYTES, is_pipe,
                       "cube, fixp, vector, mte1, mte2 or mte3", err);
}

static bool check_offered(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    const struct capture *capture = job->capture;
    const struct {
        const char *name;
        bool given;
        bool needs_board; /* an environment profile may hold the board's help */
    } flags[] = {
        {"kernel-name", capture->kernel_name, false},
        {"launch-count", capture->launch_count > 1, false},
        {"launch-skip-before-match", capture->launch_skip != OPTION_UNSET, true},
        {"replay-mode", capture->replay_mode, true},
        {"warm-up", capture->warm_up != OPTION_UNSET, true},
        {"kill", options->kill, true},
        {"mstx", options->mstx, false},
        {"mstx-include", options->mstx_include, false},
        {"dump", text_equal(options->dump, "on"), false},
        {"core-id", options->core_id, false},
        {"config", options->config, false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
        if (flags[i].given &&
            (options->simulator ? flags[i].needs_board : !offer_has_option(job->offer, flags[i].name)))
            return fail(err, ERROR_INPUT, "the profiler does not offer --%s %s; drop it", flags[i].name,
                        options->simulator               ? "on the simulator"
                        : offer_lacks_driver(job->offer) ? "while it finds no driver"
                                                         : "on this chip and release");
    return true;
}

static bool check_pairs(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    bool uses_ranges = text_equal(options->mstx, "on");
    if (options->soc_version && !options->simulator)
        return fail(err, ERROR_INPUT, "--soc-version chooses a simulator; add --simulator, or drop it");
    if (options->simulator_timeout_minutes != OPTION_UNSET && !options->simulator)
        return fail(err, ERROR_INPUT, "--simulator-timeout needs --simulator; on a device, use --timeout");
    if (options->config && job->capture->kernel_name)
        return fail(err, ERROR_INPUT, "--config names its one kernel; drop --kernel-name");
    if (options->mstx_include && !uses_ranges)
        return fail(err, ERROR_INPUT, "--mstx-include needs --mstx on");
    if (options->simulator && text_equal(options->dump, "on") && options->soc_version &&
        !text_starts_with(options->soc_version, "Ascend910"))
        return fail(err, ERROR_INPUT, "--dump on works only for A2 and A3 chips, not %s", options->soc_version);
    if (!text_equal(job->capture->replay_mode, "range"))
        return true;
    if (!uses_ranges)
        return fail(err, ERROR_INPUT, "--replay-mode range needs --mstx on");
    return offer_has_metrics(job->offer, "Occupancy") || offer_lacks_driver(job->offer) ||
           fail(err, ERROR_INPUT, "--replay-mode range needs an A2, A3 or 950 chip; use kernel or application");
}

static bool check_command(const struct job *job, struct error *err)
{
    const char *output = job->output_root;
    if (output && (strpbrk(output, "\n\r\t\f\b\v\x7f") || strlen(output) > OUTPUT_LIMIT_BYTES))
        return fail(err, ERROR_INPUT,
                    "the profiler refuses an output path with a control character or over %d bytes; choose another "
                    "--output",
                    OUTPUT_LIMIT_BYTES);
    if (job->program.arguments && job->program.arguments->count > FRONT_END_WORD_LIMIT &&
        msprof_is_front_end(job->profiler))
        return fail(err, ERROR_INPUT, "`msprof op` cannot pass more than %d arguments; use --msprof msopprof",
                    FRONT_END_WORD_LIMIT);
    return true;
}

bool msprof_check_request(const struct job *job, struct error *err)
{
    return check_values(job, err) && check_offered(job, err) && check_pairs(job, err) && check_command(job, err);
}

bool msprof_check_metrics(const struct job *job, const char *metrics, struct error *err)
{
    static const struct {
        const char *metric;
        const char *mode;
        bool only_newer_950;
        const char *features;
    } rules[] = {
        {"TimelineDetail", "application", false, "instruction-timeline and timeline-detail"},
        {"TimelineDetail", "range", false, "instruction-timeline and timeline-detail"},
        {"MemoryDetail", "range", false, "details and the memory features (occupancy and raw-data work)"},
        {"Source", "range", false, "source"},
        {"Roofline", "range", true, "roofline"},
        {"PCSampling", "range", true, "warp-stall"},
        {"PipeTimeline", "range", true, "timeline"},
        {"InstrTimeline", "range", true, "instruction-timeline"},
    };
    bool is_newer_950 = offer_has_metrics(job->offer, "InstrTimeline");
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
        if (text_equal(job->capture->replay_mode, rules[i].mode) && metrics_hold(metrics, rules[i].metric) &&
            (is_newer_950 || !rules[i].only_newer_950))
            return fail(err, ERROR_INPUT,
                        "the profiler refuses %s with --replay-mode %s; use --replay-mode kernel, or choose features "
                        "without %s",
                        rules[i].metric, rules[i].mode, rules[i].features);
    return true;
}
