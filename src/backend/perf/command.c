/* Finding perf, and the command of a pass. */
#include "backend/perf/perf.h"

#include "backend/kit/host.h"
#include "backend/kit/tool.h"
#include "backend/perf/stopwatch.h"
#include "base/environment.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"

#include <sched.h>
#include <string.h>

#define OBSTACLE_MARK "\ncannot sample: "

bool perf_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                 struct error *err)
{
    AUTO_FREE char *self = path_of_self();
    strvec_push(companions, self);
    /* An environment profile may remember that there was no perf. */
    if (requested && !text_equal(requested, self))
        return tool_locate(job->environment, requested, "perf", PERF_INSTALL_FIX, path, err);
    struct error ignored;
    if (!tool_locate(job->environment, NULL, "perf", PERF_INSTALL_FIX, path, &ignored))
        *path = STEAL(&self);
    return true;
}

json_t *perf_conditions(void)
{
    json_t *conditions = host_conditions();
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        json_put(conditions, "processors", json_integer(CPU_COUNT(&allowed)));
    return conditions;
}

/* Build ids would fill ~/.debug, and the watch for BPF programs adds a second to each recording. */
static void add_record_words(const struct job *job, const char *folder, struct strvec *argv)
{
    strvec_push_all(argv, job->profiler, "record", "--no-buildid", "--no-buildid-cache", "--no-bpf-event",
                    "--event=cpu-clock:u", NULL);
    strvec_format(argv, "--output=%s/" RECORDING_FILE, folder);
}

/* Leaves *obstacle NULL if perf can sample a program. */
static bool try_sampling(const struct job *job, char **obstacle, struct error *err)
{
    AUTO_SCRATCH char *folder = scratch_new(err);
    if (!folder)
        return false;
    AUTO_STRVEC argv = {0};
    add_record_words(job, folder, &argv);
    AUTO_TOOL_ANSWER answer = {0};
    if (!tool_ask((struct process_spec){.argv = &argv, .environment = job->environment},
                  TEXT_LIST("--", "/bin/sh", "-c", ":"), &answer, err))
        return false;
    AUTO_FREE char *recording = path_join(folder, RECORDING_FILE);
    if (!answer.succeeded || !path_is_file(recording))
        *obstacle = perf_explain_failure(answer.errors);
    return true;
}

/* Times in a shared folder must not be reused on another machine, so that is part of the profiler's identity. */
bool perf_probe(const struct job *job, struct offer *out, struct error *err)
{
    AUTO_FREE char *self = path_of_self();
    AUTO_FREE char *obstacle = NULL;
    if (text_equal(job->profiler, self))
        obstacle = xstrdup("perf is not on PATH; " PERF_INSTALL_FIX);
    else if (!try_sampling(job, &obstacle, err))
        return false;
    json_auto_t *conditions = perf_conditions();
    AUTO_FREE char *machine = json_to_text(conditions);
    out->help_text = xasprintf("%s%s%s", machine, obstacle ? OBSTACLE_MARK : "", obstacle ? obstacle : "");
    out->provisional = obstacle != NULL;
    strvec_push_all(&out->metrics, "time", obstacle ? NULL : "cpu-clock", NULL);
    return true;
}

const char *perf_sampling_obstacle(const struct offer *offer)
{
    const char *mark = offer->help_text ? strstr(offer->help_text, OBSTACLE_MARK) : NULL;
    return mark ? mark + strlen(OBSTACLE_MARK) : NULL;
}

static void add_sampler(const struct job *job, const char *run_folder, struct strvec *argv)
{
    const struct perf_options *options = job->options;
    AUTO_STRVEC sampler = {0};
    add_record_words(job, run_folder, &sampler);
    /* A kernel's cost includes its callees', and optimised code keeps no frame pointers. */
    if (job->capture->kernel_name)
        strvec_push(&sampler, "--call-graph=dwarf,8192");
    strvec_format(argv, "--samples=%ld", options->samples);
    VECTOR_EACH (word, &sampler)
        strvec_format(argv, "--sampler=%s", *word);
}

bool perf_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                 UNUSED const char *aside_folder, struct invocation *out, UNUSED struct error *err)
{
    const struct perf_options *options = job->options;
    struct strvec *argv = &out->argv;
    stopwatch_start_command(argv, run_folder);
    if (pass->gives_samples) {
        strvec_format(argv, "--seconds=%ld", options->seconds);
        strvec_format(argv, "--warm-up=%ld", job->capture->warm_up >= 0 ? job->capture->warm_up : 1);
    }
    if (pass->blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL))
        strvec_push(argv, "--counters");
    if (job->allow_program_failure)
        strvec_push(argv, "--keep-going");
    if (perf_pass_samples(job, pass))
        add_sampler(job, run_folder, argv);
    strvec_push_all(argv, "--", job->program.path, NULL);
    if (job->program.arguments)
        strvec_extend(argv, job->program.arguments);
    return true;
}
