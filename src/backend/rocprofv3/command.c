/* What rocprofv3 offers, and the command that asks it for one trace. */
#include "backend/rocprofv3/rocprofv3.h"

#include "backend/kit/tool.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { PROBE_TIMEOUT_SECONDS = 30 };

bool rocprofv3_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err)
{
    if (!tool_locate(job->environment, requested, "rocprofv3",
                     "install ROCm 6.2 or later and add its bin folder to PATH", path, err))
        return false;
    /* The program is a script; this library does the tracing. */
    AUTO_FREE char *script = path_resolve(NULL, *path);
    AUTO_FREE char *folder = path_parent(script);
    AUTO_FREE char *library = path_resolve(folder, "../lib/rocprofiler-sdk/librocprofiler-sdk-tool.so");
    if (path_is_file(library))
        strvec_push(companions, library);
    return true;
}

/* ROCm 6 has no --version, so the help text is all there is to go by. */
bool rocprofv3_probe(const struct job *job, struct offer *out, struct error *err)
{
    const struct process_spec spec = {.environment = job->environment, .timeout_seconds = PROBE_TIMEOUT_SECONDS};
    AUTO_TOOL_ANSWER help = {0};
    if (!tool_ask(spec, TEXT_LIST(job->profiler, "--help"), &help, err))
        return false;
    if (!help.succeeded)
        return fail(err, ERROR_INPUT, "`%s --help` %s: %.500s; it needs python3 and a whole ROCm installation",
                    job->profiler, help.ending, *help.errors ? text_trim(help.errors) : "no message");
    if (!strstr(help.output, "--kernel-trace") || !strstr(help.output, "--output-format"))
        return fail(err, ERROR_INPUT,
                    "%s does not offer --kernel-trace and --output-format; it must be the rocprofv3 "
                    "of ROCm 6.2 or later",
                    job->profiler);
    for (const struct trace_domain *domain = rocprofv3_domains; domain->name; domain++) {
        AUTO_FREE char *flag = xasprintf("--%s-trace", domain->name);
        if (strstr(help.output, flag)) {
            strvec_push(&out->metrics, domain->name);
            strvec_push(&out->options, flag);
        }
    }
    if (strstr(help.output, "--input"))
        strvec_push(&out->options, "-i");
    out->help_text = STEAL(&help.output);
    return true;
}

/* They configure the tracer behind the command line's back: another format, another folder, counters. */
static void drop_inherited_settings(struct strvec *environment)
{
    for (size_t i = environment->count; i > 0; i--)
        if (text_starts_with(environment->items[i - 1], "ROCPROF_"))
            strvec_remove(environment, i - 1);
}

/* Each line is one run: a chip counts only so much at once, and the two sizes need the same few counters. */
static bool add_counters(const struct job *job, const char *aside_folder, struct strvec *argv, struct error *err)
{
    static const char groups[] = "pmc: VALUBusy SALUBusy\n"
                                 "pmc: MemUnitBusy TCC_HIT_sum TCC_MISS_sum\n"
                                 "pmc: FETCH_SIZE\n"
                                 "pmc: WRITE_SIZE\n";
    AUTO_FREE char *path = path_join(aside_folder, "counters.txt");
    strvec_push_all(argv, "-i", path, NULL);
    return job->dry_run || file_write(path, groups, strlen(groups), err);
}

/* The database has the true times of kernels that overlap. The others are for viewers and scripts, while they last. */
static void add_formats(const struct offer *offer, struct strvec *argv)
{
    static const char *const formats[] = {"rocpd", "pftrace", "csv"};
    strvec_push(argv, "--output-format");
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (strstr(offer->help_text, formats[i]))
            strvec_push(argv, formats[i]);
}

bool rocprofv3_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                      struct invocation *out, struct error *err)
{
    strvec_push(&out->argv, job->profiler);
    AUTO_STRVEC domains = {0};
    strvec_split(&domains, pass->metric, ",");
    VECTOR_EACH (domain, &domains) {
        if (!text_equal(*domain, ROCPROFV3_COUNTERS))
            strvec_format(&out->argv, "--%s-trace", *domain);
        else if (!add_counters(job, aside_folder, &out->argv, err))
            return false;
    }
    add_formats(job->offer, &out->argv);
    strvec_push_all(&out->argv, "-d", run_folder, "-o", "run_%pid%", "--", job->program.path, NULL);
    strvec_extend(&out->argv, job->program.arguments);
    drop_inherited_settings(&out->environment);
    /* Else ROCm 7 spills into the program's working folder. */
    environment_set(&out->environment, "ROCPROF_TMPDIR", aside_folder);
    return true;
}
