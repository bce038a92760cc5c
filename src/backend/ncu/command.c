/* What ncu offers, the capture command, and the pages that are stored beside its report. */
#include "backend/ncu/ncu.h"

#include "backend/kit/tool.h"
#include "backend/ncu/program.h"
#include "backend/ncu/read/read.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>
#include <sys/param.h>

bool ncu_locate(const struct job *job, const char *requested, char **path, struct strvec *companions, struct error *err)
{
    if (!ncu_find_program(job->environment, requested, path, err))
        return false;
    /* `ncu` is a script that is the same in every version. */
    AUTO_FREE char *folder = ncu_install_folder(*path);
    AUTO_FREE char *targets = path_resolve(folder, "target");
    AUTO_STRVEC names = {0};
    struct error ignored;
    tree_list_names(targets, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *program = xasprintf("%s/%s/ncu", targets, *name);
        if (path_is_file(program))
            strvec_push(companions, program);
    }
    return true;
}

/* The identifier is the first cell of each row after the header. */
static bool list_identifiers(const struct job *job, const char *option, const char *prefix, struct strvec *out,
                             struct error *err)
{
    AUTO_STRBUF answer = {0};
    if (!ncu_ask(job, TEXT_LIST(option, "--csv"), &answer, err))
        return false;
    AUTO_STRVEC rows = {0};
    strvec_split(&rows, strbuf_text(&answer), "\r\n");
    VECTOR_EACH (row, &rows)
        if (**row == '"' && !text_starts_with(*row, "\"Identifier\""))
            strvec_format(out, "%s%.*s", prefix, (int)strcspn(*row + 1, "\""), *row + 1);
    return out->count || fail(err, ERROR_INPUT,
                              "`%s %s` lists nothing; name the ncu of a whole Nsight Compute "
                              "installation with --profiler",
                              job->profiler, option);
}

bool ncu_probe(const struct job *job, struct offer *out, struct error *err)
{
    AUTO_STRBUF version = {0};
    if (!ncu_ask(job, TEXT_LIST("--version"), &version, err))
        return fail_within(err, "Nsight Compute 2023.1 or later is needed");
    if (!strstr(strbuf_text(&version), "Nsight Compute"))
        return fail(err, ERROR_INPUT, "%s is not NVIDIA Nsight Compute; name the right ncu with --profiler",
                    job->profiler);
    out->help_text = strbuf_detach(&version);
    return list_identifiers(job, "--list-sections", "", &out->metrics, err) &&
           list_identifiers(job, "--list-sets", NCU_SET_PREFIX, &out->options, err);
}

static char *regex_of_globs(const char *globs)
{
    AUTO_STRBUF regex = {0};
    strbuf_add(&regex, "regex:^(");
    for (const char *at = globs; *at; at++) {
        if (*at == '*' || *at == '?')
            strbuf_add(&regex, *at == '*' ? ".*" : ".");
        else
            strbuf_format(&regex, "%s%c", strchr(".+^$\\{}", *at) ? "\\" : "", *at);
    }
    strbuf_add(&regex, ")$");
    return strbuf_detach(&regex);
}

/* A signature, as `kernels` prints it, is matched whole, and so is a regular expression searched for in it. Anything
 * else is the bare function's name or a pattern of it. */
static void add_kernel_filter(struct strvec *argv, const char *filter)
{
    bool sees_signature = text_starts_with(filter, "regex:") || strchr(filter, '(');
    strvec_push_all(argv, "--kernel-name-base", sees_signature ? "demangled" : "function", "--kernel-name", NULL);
    strvec_take(argv, !sees_signature && strpbrk(filter, "*?|") ? regex_of_globs(filter) : xstrdup(filter));
}

static void add_count(struct strvec *argv, const char *option, long count)
{
    if (count <= 0)
        return;
    strvec_push(argv, option);
    strvec_format(argv, "%ld", count);
}

static void add_selection(struct strvec *argv, const char *metric)
{
    AUTO_STRVEC sections = {0};
    strvec_split(&sections, metric, ",");
    VECTOR_EACH (section, &sections) {
        bool is_set = text_starts_with(*section, NCU_SET_PREFIX);
        strvec_push_all(argv, is_set ? "--set" : "--section", *section + (is_set ? strlen(NCU_SET_PREFIX) : 0), NULL);
    }
    if (!strvec_contains(&sections, "SpeedOfLight"))
        strvec_push_all(argv, "--metrics", "gpu__time_duration.sum", NULL);
}

long ncu_launch_count(const struct capture *capture)
{
    return capture->launch_count > 0 ? MIN(capture->launch_count, LAUNCH_LIMIT) : 1;
}

static void add_capture_options(const struct job *job, const struct pass *pass, struct strvec *argv)
{
    const struct ncu_options *options = job->options;
    const struct capture *capture = job->capture;
    strvec_push_all(argv, "--replay-mode", capture->replay_mode ? capture->replay_mode : "kernel", NULL);
    if (options->cache_control)
        strvec_push_all(argv, "--cache-control", options->cache_control, NULL);
    if (options->clock_control)
        strvec_push_all(argv, "--clock-control", options->clock_control, NULL);
    if (capture->kernel_name)
        add_kernel_filter(argv, capture->kernel_name);
    add_count(argv, "--launch-skip-before-match", capture->launch_skip);
    add_count(argv, "--launch-skip", capture->warm_up);
    add_count(argv, "--launch-count", ncu_launch_count(capture));
    /* ncu refuses the option when it replays ranges. */
    if (pass->blocks & BLOCK_BIT(BLOCK_SOURCE) && !ncu_replays_ranges(capture))
        strvec_push_all(argv, "--import-source", "yes", NULL);
    add_selection(argv, pass->metric);
}

static void add_census_options(const struct capture *capture, const struct pass *pass, struct strvec *argv)
{
    strvec_push_all(argv, "--cache-control", "none", "--clock-control", "none", "--metrics", pass->metric, NULL);
    if (capture->kernel_name)
        add_kernel_filter(argv, capture->kernel_name);
    add_count(argv, "--launch-count", COUNTED_LAUNCH_LIMIT + 1);
}

bool ncu_invoke(const struct job *job, const struct pass *pass, const char *run_folder, UNUSED const char *aside_folder,
                struct invocation *out, UNUSED struct error *err)
{
    const struct ncu_options *options = job->options;
    struct strvec *argv = &out->argv;
    /* ncu 2026.1 expands macros such as %p in the report's name, but takes the log's name as it is. */
    AUTO_FREE char *folder = tool_escape_percent(run_folder);
    AUTO_FREE char *report = path_join(folder, options->compress ? REPORT_STEM ".ncu-repz" : REPORT_STEM ".ncu-rep");
    AUTO_FREE char *log = path_join(run_folder, REPORT_LOG);

    ncu_start_command(argv, job->profiler);
    strvec_push_all(argv, "--export", report, "--log-file", log, "--target-processes", "all", NULL);
    if (pass->role == PASS_CENSUS)
        add_census_options(job->capture, pass, argv);
    else
        add_capture_options(job, pass, argv);
    strvec_push_all(argv, "--", job->program.path, NULL);
    strvec_extend(argv, job->program.arguments);
    ncu_adjust_environment(&out->environment);
    return true;
}

/* Reads all that any output may ask for, which stores each page. What cannot be read is for `judge` to say, since it
 * also has the log. */
static bool store_pages(struct ncu_report *report, block_set blocks, struct error *err)
{
    AUTO_FREE char *file = ncu_report_find_file(report->location);
    if (!file)
        return true;
    report->keeps_pages = true;
    AUTO_PROFILE profile = profile_new(ncu_backend.name);
    struct ncu_reading reading = {0};
    if (!ncu_read_report(report, blocks, profile, &reading, err))
        return err->kind != ERROR_INTERRUPTED;
    VECTOR_EACH (view, &reading.studied) {
        AUTO_DETAIL detail = {.wanted = DETAIL_ALL};
        if (!ncu_study_launch(report, *view, &detail, err))
            return false;
    }
    return true;
}

bool ncu_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err)
{
    AUTO_NCU_REPORT report = {.location = run_folder, .profiler = job->profiler, .environment = job->environment};
    return pass->role == PASS_CENSUS || store_pages(&report, pass->blocks, err);
}

bool ncu_finish_import(const char *run_folder, const char *profiler, struct error *err)
{
    AUTO_NCU_REPORT report = {.location = run_folder, .profiler = profiler};
    return store_pages(&report, BLOCK_ALL, err);
}

/* Whether a report holds source text cannot be told without ncu, so each is taken to. */
enum file_class ncu_classify(UNUSED const char *path, const char *relative)
{
    return ncu_report_has_suffix(relative) || text_matches(path_name(relative), "launch_*_source*.csv") ? FILE_SOURCE
                                                                                                        : FILE_PLAIN;
}
