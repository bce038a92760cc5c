/* Finds the profiler, asks what it offers for the chip that it sees, and writes each pass's command. */
#include "backend/msprof/msprof.h"

#include "backend/kit/launcher.h"
#include "backend/kit/tool.h"
#include "backend/msprof/causes.h"
#include "backend/msprof/toolkit.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { HELP_TIMEOUT_SECONDS = 20, FILTER_LIMIT_BYTES = 1022 };
/* The profiler knows a symbol of 255 bytes or more by its start, "_" and a hash. */
enum { LONG_SYMBOL_BYTES = 255, LONG_SYMBOL_START_BYTES = 72 };

bool msprof_is_front_end(const char *profiler)
{
    return !text_starts_with(path_name(profiler), "msopprof");
}

bool msprof_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err)
{
    const struct msprof_options *options = job->options;
    const char *search_path = environment_get(job->environment, "PATH");
    if (!requested && options && !text_equal(options->msprof, "msprof"))
        requested = options->msprof;
    AUTO_FREE char *worker = toolkit_find_worker(environment_get(job->environment, "ASCEND_TOOLKIT_HOME"));
    *path = requested ? NULL : path_find_program("msprof", search_path);
    if (!requested && !*path)
        *path = path_find_program("msopprof", search_path);
    if (!requested && !*path)
        *path = STEAL(&worker);
    if (!*path && !tool_locate(job->environment, requested, "msprof", REMEDY_TOOLKIT, path, err))
        return false;
    if (worker && msprof_is_front_end(*path))
        strvec_push(companions, worker);
    return true;
}

void msprof_start_command(const char *profiler, bool simulator, struct strvec *argv)
{
    strvec_push(argv, profiler);
    if (msprof_is_front_end(profiler))
        strvec_push(argv, "op");
    if (simulator)
        strvec_push(argv, "simulator");
}

const char *offer_spelling(const struct offer *offer, const char *name)
{
    VECTOR_EACH (metric, &offer->metrics)
        if (strcasecmp(*metric, name) == 0)
            return *metric;
    return NULL;
}

static const char known_metrics[] = "ArithmeticUtilization,L2Cache,Memory,MemoryL0,MemoryUB,PipeUtilization,"
                                    "ResourceConflictRatio,BasicInfo,Default,Occupancy,Roofline,MemoryDetail,Source,"
                                    "KernelScale,PCSampling,PipeTimeline,InstrTimeline,TimelineDetail";

/* Prose such as `PATH:default` and references such as `<TIMELINEDETAIL>` are not offers: a real name has both cases. */
static void consider_metric(struct offer *offer, const char *word)
{
    bool is_name = isupper((unsigned char)word[0]) && strpbrk(word, "abcdefghijklmnopqrstuvwxyz");
    is_name |= strpbrk(word + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && islower((unsigned char)word[0]);
    if (is_name && metrics_hold(known_metrics, word) && !offer_spelling(offer, word))
        strvec_push(&offer->metrics, word);
}

static void read_help(struct offer *offer)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    for (const char *at = offer->help_text; *(at += strcspn(at, letters));) {
        AUTO_FREE char *word = xstrndup(at, strspn(at, letters));
        /* `--aic-metrics=NAME` is how the help refers to a metric, offered or not, while describing another option. */
        bool is_reference = at > offer->help_text && at[-1] == '=' && !strchr("|/,", at[strlen(word)]);
        if (text_starts_with(word, "--") && isalpha((unsigned char)word[2]))
            strvec_push_unique(&offer->options, word);
        else if (!is_reference)
            consider_metric(offer, word);
        at += strlen(word);
    }
}

static bool fail_help(const struct job *job, const struct offer *offer, const char *ending, struct error *err)
{
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, offer->help_text);
    const struct symptom *symptom = msprof_log_find(&log, SYMPTOM_HOPELESS, BLOCK_ALL);
    if (symptom) {
        AUTO_FREE char *reason = causes_explain(job, &log, symptom);
        return fail(err, ERROR_INPUT, "%s cannot profile: %s", job->profiler, reason);
    }
    AUTO_FREE char *said = secret_redact(offer->help_text + strspn(offer->help_text, "\n "));
    size_t length = strcspn(said, "\n");
    return fail(err, ERROR_INPUT,
                "the help of %s lists no --aic-metrics and --output (it %s, saying \"%.*s\"); " REMEDY_TOOLKIT
                ", or name its msprof or msopprof with --profiler",
                job->profiler, ending, length < 200 ? (int)length : 200, said);
}

bool msprof_probe(const struct job *job, struct offer *out, struct error *err)
{
    const struct msprof_options *options = job->options;
    bool simulator = options && options->simulator;
    AUTO_STRVEC argv = {0};
    msprof_start_command(job->profiler, simulator, &argv);
    struct process_spec spec = {
        .argv = &argv, .environment = job->environment, .timeout_seconds = HELP_TIMEOUT_SECONDS};
    AUTO_TOOL_ANSWER answer = {0};
    if (!tool_ask(spec, TEXT_LIST("--help"), &answer, err))
        return false;
    out->help_text = xasprintf("%s\n%s", answer.output, answer.errors);
    read_help(out);
    /* Neither list would be right for a later run on the board. */
    out->provisional = simulator || offer_lacks_driver(out);
    return (offer_has_option(out, "aic-metrics") && offer_has_option(out, "output")) ||
           fail_help(job, out, answer.ending, err);
}

bool offer_has_metrics(const struct offer *offer, const char *metrics)
{
    AUTO_STRVEC names = {0};
    strvec_split(&names, metrics, ",");
    VECTOR_EACH (name, &names)
        if (!offer_spelling(offer, *name))
            return false;
    return true;
}

bool offer_has_option(const struct offer *offer, const char *name)
{
    AUTO_FREE char *option = xasprintf("--%s", name);
    return strvec_contains(&offer->options, option);
}

bool offer_lacks_driver(const struct offer *offer)
{
    return offer->help_text && strstr(offer->help_text, "libascend_hal.so");
}

bool metrics_hold(const char *metrics, const char *name)
{
    AUTO_STRVEC names = {0};
    strvec_split(&names, metrics ? metrics : "", ",");
    VECTOR_EACH (held, &names)
        if (strcasecmp(*held, name) == 0)
            return true;
    return false;
}

/* The profiler matches raw symbols by their start, so a plain name needs its mangled spellings beside it. */
static void add_spellings(struct strvec *out, const char *name)
{
    AUTO_STRVEC scopes = {0};
    strvec_split(&scopes, name, ":");
    if (scopes.count > 1) {
        AUTO_STRBUF outer = {0};
        const char *own = scopes.items[scopes.count - 1];
        for (size_t i = 0; i + 1 < scopes.count; i++)
            strbuf_format(&outer, "%zu%s", strlen(scopes.items[i]), scopes.items[i]);
        strvec_format(out, "_ZN%s%zu%s", outer.data, strlen(own), own);
        strvec_format(out, "_ZN%sL%zu%s", outer.data, strlen(own), own);
        return;
    }
    strvec_push(out, name);
    if (strchr(name, '*') || text_starts_with(name, "_Z"))
        return;
    /* A function at file scope, and a static one; then one in a namespace, whose name ends the scopes or takes template
     * arguments. */
    strvec_format(out, "_Z%zu%s", strlen(name), name);
    strvec_format(out, "_ZL%zu%s", strlen(name), name);
    strvec_format(out, "_ZN*%zu%sE*", strlen(name), name);
    strvec_format(out, "_ZN*%zu%sI*", strlen(name), name);
}

static char *translate_filter(const char *filter)
{
    AUTO_STRVEC names = {0};
    AUTO_STRBUF wide = {0};
    strvec_split(&names, filter, "|");
    AUTO_STRVEC spellings = {0};
    VECTOR_EACH (name, &names)
        add_spellings(&spellings, *name);
    VECTOR_EACH (spelling, &spellings) {
        size_t plain_bytes = strcspn(*spelling, "*");
        if (plain_bytes < LONG_SYMBOL_BYTES)
            strbuf_add_item(&wide, "|", *spelling);
        if (plain_bytes > LONG_SYMBOL_START_BYTES)
            strbuf_format(&wide, "%s%.*s_", wide.length ? "|" : "", LONG_SYMBOL_START_BYTES, *spelling);
    }
    return wide.length <= FILTER_LIMIT_BYTES ? strbuf_detach(&wide) : xstrdup(filter);
}

bool msprof_check_filter(const char *filter, struct error *err)
{
    AUTO_FREE char *wide = translate_filter(filter);
    if (!*wide || strlen(wide) > FILTER_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "--kernel-name must have a name, and at most %d bytes", FILTER_LIMIT_BYTES);
    for (const char *at = wide; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_*|", *at))
            return fail(err, ERROR_INPUT,
                        "--kernel-name %s: the profiler takes only letters, digits, _ and *, with | between names; "
                        "`msopprof-collect kernels` lists the names",
                        filter);
    return true;
}

bool msprof_filter_takes(const char *filter, const char *symbol)
{
    if (!filter)
        return true;
    AUTO_FREE char *wide = translate_filter(filter);
    AUTO_STRVEC names = {0};
    strvec_split(&names, wide, "|");
    VECTOR_EACH (name, &names)
        if (text_starts_with(symbol, *name) || text_matches(symbol, *name))
            return true;
    return false;
}

static void add_text(struct strvec *argv, const char *name, const char *value)
{
    if (value)
        strvec_format(argv, "--%s=%s", name, value);
}

static void add_number(struct strvec *argv, const char *name, long value)
{
    if (value != OPTION_UNSET)
        strvec_format(argv, "--%s=%ld", name, value);
}

long msprof_launch_count(const struct job *job, const struct pass *pass)
{
    long count = job->capture->launch_count;
    /* The canary needs one launch, unless its list of kernels is all that was asked for. */
    if (count < 1 || (pass->blocks == BLOCK_BIT(BLOCK_DISCOVERY) && job->requested))
        return 1;
    return count < MSPROF_LAUNCH_COUNT_LIMIT ? count : MSPROF_LAUNCH_COUNT_LIMIT;
}

static const char *pipes_of(const struct job *job, const struct pass *pass)
{
    const struct msprof_options *options = job->options;
    bool traces = metrics_hold(pass->metric, "InstrTimeline") && offer_has_option(job->offer, "instr-timeline-pipe");
    return traces ? options->instr_timeline_pipe : NULL;
}

static bool simulates(const struct job *job, const struct pass *pass)
{
    const struct msprof_options *options = job->options;
    return pass->role != PASS_CENSUS && (options->simulator || metrics_hold(pass->metric, "TimelineDetail"));
}

/* The profiler's options end at the first word after `op` and `simulator` that is none. */
static const char *given_value(const struct strvec *argv, const char *prefix)
{
    bool is_among_options = false;
    VECTOR_EACH (word, argv) {
        if (text_starts_with(*word, prefix))
            return *word + strlen(prefix);
        if (is_among_options && !text_starts_with(*word, "--"))
            break;
        is_among_options = text_starts_with(*word, "--");
    }
    return NULL;
}

bool msprof_still_serves(const struct job *job, const struct pass *earlier, const struct strvec *argv)
{
    const struct msprof_options *options = job->options;
    /* The first release took the duration from such a pass. */
    if (earlier->gives_samples && msprof_instrumentation_skews(job) &&
        (metrics_hold(earlier->metric, "MemoryDetail") || metrics_hold(earlier->metric, "Source")))
        return false;
    return text_equal(given_value(argv, "--instr-timeline-pipe="), pipes_of(job, earlier)) &&
           text_equal(given_value(argv, "--core-id="), simulates(job, earlier) ? options->core_id : NULL);
}

/* On its own, a timeline is replayed for all the counters too: six rounds, where BasicInfo takes one. */
static void add_metrics(const struct job *job, const struct pass *pass, struct strvec *argv)
{
    bool only_traces = metrics_hold("PipeTimeline,InstrTimeline", pass->metric);
    const char *carrier = only_traces ? offer_spelling(job->offer, "BasicInfo") : NULL;
    strvec_format(argv, "--aic-metrics=%s%s%s", pass->metric, carrier ? "," : "", carrier ? carrier : "");
}

static void add_options(const struct job *job, const struct pass *pass, struct strvec *argv)
{
    const struct msprof_options *options = job->options;
    const struct capture *capture = job->capture;
    AUTO_FREE char *filter = capture->kernel_name ? translate_filter(capture->kernel_name) : NULL;
    if (offer_has_option(job->offer, "launch-count"))
        add_number(argv, "launch-count", msprof_launch_count(job, pass));
    add_text(argv, "kernel-name", filter);
    add_text(argv, "instr-timeline-pipe", pipes_of(job, pass));
    add_number(argv, "launch-skip-before-match", capture->launch_skip);
    /* The canary too: kernel replay copies all device memory, for which the program may have left no room. */
    add_text(argv, "replay-mode", capture->replay_mode);
    if (pass->role == PASS_MEASURE)
        add_number(argv, "warm-up", capture->warm_up);
    /* The canary too: a program that never ends by itself would otherwise fail it. */
    if (pass->role == PASS_MEASURE || text_equal(options->kill, "on"))
        add_text(argv, "kill", options->kill);
    add_text(argv, "mstx", options->mstx);
    add_text(argv, "mstx-include", options->mstx_include);
    if (simulates(job, pass)) {
        add_text(argv, "dump", options->simulator || offer_has_option(job->offer, "dump") ? options->dump : NULL);
        add_text(argv, "core-id", options->core_id);
    }
    /* With --config the profiler refuses it, and takes the simulator that is on LD_LIBRARY_PATH. */
    add_text(argv, "soc-version", options->config ? NULL : options->soc_version);
    add_number(argv, "timeout", options->simulator_timeout_minutes);
}

/* A filter that matches nothing has every launch logged, and none replayed. */
static void add_census_options(const struct msprof_options *options, struct strvec *argv)
{
    add_text(argv, "kernel-name", "msopprof_collect_counts_launches");
    add_text(argv, "mstx", options->mstx);
    add_text(argv, "mstx-include", options->mstx_include);
    add_text(argv, "soc-version", options->soc_version);
}

static void adjust_environment(const struct job *job, struct strvec *environment)
{
    const struct msprof_options *options = job->options;
    /* Higher levels hide the lines that tell a finished run from a dead one. */
    const char *level = environment_get(environment, "MSOPT_LOG_LEVEL");
    if (level && !text_equal(level, "0"))
        environment_set(environment, "MSOPT_LOG_LEVEL", "1");
    AUTO_FREE char *libraries =
        options->soc_version ? toolkit_simulator_libraries(environment, options->soc_version) : NULL;
    if (libraries)
        environment_prepend(environment, "LD_LIBRARY_PATH", libraries);
}

bool msprof_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                   UNUSED const char *aside_folder, struct invocation *out, UNUSED struct error *err)
{
    const struct msprof_options *options = job->options;
    msprof_start_command(job->profiler, options->simulator, &out->argv);
    add_metrics(job, pass, &out->argv);
    add_text(&out->argv, "output", run_folder);
    bool counts = pass->role == PASS_CENSUS;
    if (counts)
        add_census_options(options, &out->argv);
    else
        add_options(job, pass, &out->argv);
    adjust_environment(job, &out->environment);
    if (options->config) {
        AUTO_FREE char *config = path_resolve(job->operator_root, options->config);
        add_text(&out->argv, "config", config);
        return true;
    }
    /* The profiler joins the program and its arguments with spaces, and splits them again. It writes its log a
     * buffer at a time, so the program's output would land in the middle of a line that must be counted. */
    launcher_add_command(&out->argv, job->program.path, job->program.arguments, counts);
    return true;
}
