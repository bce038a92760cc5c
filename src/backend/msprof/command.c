/* The command for one pass. */
#include "backend/msprof/msprof.h"

#include "backend/launcher.h"
#include "backend/msprof/toolkit.h"
#include "base/environment.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { FILTER_LIMIT_BYTES = 1022 };

/* The profiler matches raw symbols by their start, so a plain name needs its mangled spellings beside it. */
static void add_spellings(struct strbuf *out, const char *name)
{
    AUTO_STRVEC scopes = {0};
    strvec_split(&scopes, name, ":");
    if (scopes.count > 1) {
        strbuf_add_item(out, "|", "_ZN");
        VECTOR_EACH (scope, &scopes)
            strbuf_format(out, "%zu%s", strlen(*scope), *scope);
        return;
    }
    strbuf_add_item(out, "|", name);
    if (strchr(name, '*') || text_starts_with(name, "_Z"))
        return;
    /* A function at file scope; then one in a namespace, whose name ends the scopes or takes template arguments. */
    size_t length = strlen(name);
    strbuf_format(out, "|_Z%zu%s|_ZN*%zu%sE*|_ZN*%zu%sI*", length, name, length, name, length, name);
}

char *msprof_translate_filter(const char *filter)
{
    AUTO_STRVEC names = {0};
    AUTO_STRBUF wide = {0};
    strvec_split(&names, filter, "|");
    VECTOR_EACH (name, &names)
        add_spellings(&wide, *name);
    return wide.length <= FILTER_LIMIT_BYTES ? strbuf_detach(&wide) : xstrdup(filter);
}

bool msprof_check_filter(const char *filter, struct error *err)
{
    AUTO_FREE char *wide = msprof_translate_filter(filter);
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

static long launch_count_for(const struct job *job, const struct pass *pass)
{
    long count = job->capture->launch_count;
    /* The canary needs one launch, unless its list of kernels is all that was asked for. */
    if (count < 1 || (pass->blocks == BLOCK_BIT(BLOCK_DISCOVERY) && job->requested))
        return 1;
    return count < MSPROF_LAUNCH_COUNT_LIMIT ? count : MSPROF_LAUNCH_COUNT_LIMIT;
}

static void add_options(const struct job *job, const struct pass *pass, struct strvec *argv)
{
    const struct msprof_options *options = job->options;
    const struct capture *capture = job->capture;
    AUTO_FREE char *filter = capture->kernel_name ? msprof_translate_filter(capture->kernel_name) : NULL;
    if (offer_has_option(job->offer, "launch-count"))
        add_number(argv, "launch-count", launch_count_for(job, pass));
    add_text(argv, "kernel-name", filter);
    if (metrics_hold(pass->metric, "InstrTimeline") && offer_has_option(job->offer, "instr-timeline-pipe"))
        add_text(argv, "instr-timeline-pipe", options->instr_timeline_pipe);
    add_number(argv, "launch-skip-before-match", capture->launch_skip);
    if (pass->role == PASS_MEASURE) {
        add_text(argv, "replay-mode", capture->replay_mode);
        add_number(argv, "warm-up", capture->warm_up);
    }
    /* The canary too: a program that never ends by itself would otherwise fail it. */
    if (pass->role == PASS_MEASURE || text_equal(options->kill, "on"))
        add_text(argv, "kill", options->kill);
    add_text(argv, "mstx", options->mstx);
    add_text(argv, "mstx-include", options->mstx_include);
    if (options->simulator || metrics_hold(pass->metric, "TimelineDetail")) {
        add_text(argv, "dump", options->simulator || offer_has_option(job->offer, "dump") ? options->dump : NULL);
        add_text(argv, "core-id", options->core_id);
    }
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
    toolkit_start_command(job->profiler, options->simulator, &out->argv);
    add_text(&out->argv, "aic-metrics", pass->metric);
    add_text(&out->argv, "output", run_folder);
    add_options(job, pass, &out->argv);
    adjust_environment(job, &out->environment);
    /* The profiler joins the program and its arguments with spaces, and splits them again. */
    launcher_add_command(&out->argv, job->program.path, job->program.arguments);
    return true;
}
