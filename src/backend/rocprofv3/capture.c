/* What rocprofv3 offers, and the command that asks it for one trace. */
#include "backend/rocprofv3/rocprofv3.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { PROBE_TIMEOUT_SECONDS = 30 };

/* Each is asked for as --NAME-trace. `blocks` are those that want it when the user chooses none. */
static const struct {
    const char *name;
    block_set blocks;
} domain_rows[] = {
    {"kernel", BLOCK_ALL},
    {"memory-copy", ROCPROFV3_BLOCKS},
    {"hip-runtime", BLOCK_BIT(BLOCK_TIMELINE)},
    {"marker", BLOCK_BIT(BLOCK_TIMELINE)},
    {"hip", 0},
    {"hsa", 0},
    {"rccl", 0},
    {"memory-allocation", 0},
    {"scratch-memory", 0},
};

bool rocprofv3_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err)
{
    if (!backend_locate_program(job, requested, "rocprofv3", "install ROCm 6.2 or later and add its bin folder to PATH",
                                path, err))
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
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, job->profiler, "--help", NULL);
    struct process_spec spec = {
        .argv = &argv, .environment = job->environment, .timeout_seconds = PROBE_TIMEOUT_SECONDS};
    struct process_result result;
    AUTO_STRBUF help = {0};
    AUTO_STRBUF errors = {0};
    if (!process_capture(&spec, &result, &help, &errors, err))
        return false;
    if (result.return_code != 0) {
        AUTO_FREE char *end = process_describe_end(&result);
        return fail(err, ERROR_INPUT, "`%s --help` %s: %.500s; it needs python3 and a whole ROCm installation",
                    job->profiler, end, errors.data ? text_trim(errors.data) : "no message");
    }
    if (!strstr(strbuf_text(&help), "--kernel-trace") || !strstr(help.data, "pftrace"))
        return fail(err, ERROR_INPUT,
                    "%s does not offer --kernel-trace with pftrace output; it must be the rocprofv3 "
                    "of ROCm 6.2 or later",
                    job->profiler);
    for (size_t i = 0; i < ARRAY_SIZE(domain_rows); i++) {
        AUTO_FREE char *flag = xasprintf("--%s-trace", domain_rows[i].name);
        if (strstr(help.data, flag)) {
            strvec_push(&out->metrics, domain_rows[i].name);
            strvec_push(&out->options, flag);
        }
    }
    out->help_text = strbuf_detach(&help);
    return true;
}

const char *rocprofv3_why_unavailable(enum block block)
{
    if (block == BLOCK_ROOFLINE)
        return "a rocprofv3 trace holds times, not hardware counters";
    return "a rocprofv3 trace does not look inside kernels";
}

static bool choose_domains(const struct job *job, block_set blocks, struct strvec *out, struct error *err)
{
    const struct rocprofv3_options *options = job->options;
    AUTO_STRVEC named = {0};
    VECTOR_EACH (value, &options->domains)
        strvec_split(&named, *value, ", ");
    VECTOR_EACH (name, &named) {
        if (!strvec_contains(&job->offer->metrics, *name)) {
            AUTO_FREE char *offered = strvec_join(&job->offer->metrics, ", ");
            return fail(err, ERROR_INPUT, "this rocprofv3 has no trace domain \"%s\"; choose from %s", *name, offered);
        }
    }
    for (size_t i = 0; i < ARRAY_SIZE(domain_rows); i++) {
        const char *name = domain_rows[i].name;
        bool is_wanted = named.count ? domain_rows[i].blocks == BLOCK_ALL || strvec_contains(&named, name)
                                     : (domain_rows[i].blocks & blocks) != 0;
        if (is_wanted && strvec_contains(&job->offer->metrics, name))
            strvec_push(out, name);
    }
    return true;
}

static bool check_capture(const struct capture *capture, struct error *err)
{
    if (capture->replay_mode)
        return fail(err, ERROR_INPUT, "rocprofv3 traces one run and replays nothing; leave out --replay-mode");
    if (capture->op_type)
        return fail(err, ERROR_INPUT, "rocprofv3 knows no operator types; choose kernels with --kernel-name");
    json_auto_t *record = launch_filter_record(capture);
    AUTO_LAUNCH_FILTER filter = {0};
    return launch_filter_init(&filter, record, err);
}

bool rocprofv3_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    bool only_lists = wanted == BLOCK_BIT(BLOCK_DISCOVERY);
    block_set served = only_lists ? wanted : wanted & ROCPROFV3_BLOCKS;
    AUTO_STRVEC domains = {0};
    if (!check_capture(job->capture, err) || !choose_domains(job, served, &domains, err))
        return false;
    BLOCK_EACH (block, wanted & ~ROCPROFV3_BLOCKS & ~BLOCK_BIT(BLOCK_DISCOVERY))
        plan_refuse(out, BLOCK_BIT(block), "%s", rocprofv3_why_unavailable(block));
    if (served & BLOCK_BIT(BLOCK_MEMORY_DETAIL) && !strvec_contains(&domains, "memory-copy")) {
        served &= ~BLOCK_BIT(BLOCK_MEMORY_DETAIL);
        plan_refuse(out, BLOCK_BIT(BLOCK_MEMORY_DETAIL), "copies are not traced; add --trace-domain memory-copy");
    }
    AUTO_FREE char *metric = strvec_join(&domains, ",");
    if (served && !job->separate_passes)
        plan_add_pass(out, PASS_MEASURE, served, metric)->gives_samples = true;
    BLOCK_EACH (block, job->separate_passes ? served : 0)
        plan_add_pass(out, PASS_MEASURE, BLOCK_BIT(block), metric)->gives_samples = block == block_next(served, 0);
    return true;
}

/* They configure the tracer behind the command line's back: another format, another folder, counters. */
static void drop_inherited_settings(struct strvec *environment)
{
    for (size_t i = environment->count; i > 0; i--)
        if (text_starts_with(environment->items[i - 1], "ROCPROF_"))
            strvec_remove(environment, i - 1);
}

bool rocprofv3_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                      UNUSED const char *aside_folder, struct invocation *out, struct error *err)
{
    if (strchr(run_folder, '%'))
        return fail(err, ERROR_INPUT, "rocprofv3 would expand the %% in %s; choose an --output without one",
                    run_folder);
    strvec_push(&out->argv, job->profiler);
    AUTO_STRVEC domains = {0};
    strvec_split(&domains, pass->metric, ",");
    VECTOR_EACH (domain, &domains)
        strvec_format(&out->argv, "--%s-trace", *domain);
    strvec_push_all(&out->argv, "--output-format", "pftrace", "csv", "-d", run_folder, "-o", "run_%pid%", "--",
                    job->program.path, NULL);
    strvec_extend(&out->argv, job->program.arguments);
    drop_inherited_settings(&out->environment);
    return true;
}
