#include "base/json.h"
#include "cli/command.h"
#include "cmake_tree/rebuild.h"
#include "suite/document.h"
#include "sweep/targets.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct run_options {
    struct suite_request request;
    char *build;
    char *configuration;
    struct strvec globs;
    char *preset;
    char *against;
    bool fresh;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_TEXT("build", struct run_options, build, "DIR", "a configured CMake build folder, to build and then profile",
                .yields = true),
    OPTION_TEXT("config", struct run_options, configuration, "NAME", "the configuration, where a tree has several"),
    OPTION_LIST("case", struct run_options, globs, "GLOB", "only the cases and sweeps that match"),
    OPTION_TEXT("preset", struct run_options, preset, "NAME",
                "collect this for every case: timing, fast, core, standard, complete or deep"),
    OPTION_TEXT("against", struct run_options, against, "REVISION", "measure this commit too, and gate against it",
                .yields = true),
    OPTION_FLAG("fresh", struct run_options, fresh, "measure again what is up to date"),
    OPTION_CHOICE("format", struct run_options, format, "text|json", "with json, the text goes to standard error",
                  .fallback = "text"),
    OPTION_TEXT("all", struct run_options, request.all, "DIR", "run every case whose file is in this folder"),
    OPTION_TEXT("built-for", struct run_options, request.built_for, "NAME,...",
                "the other cases' programs must be built first"),
    OPTION_FLAG("accept", struct run_options, request.accept, "write each case's baseline, and do not gate"),
    OPTION_CHOICE("measurement-tag", struct run_options, request.measurement_tag, "CTestMeasurement|DartMeasurement",
                  "also print the figures as CTest reads them"),
    OPTION_FLAG("worker", struct run_options, request.worker,
                "measure one case for another run, which builds and gates it"),
    OPTION_TEXT("device", struct run_options, request.device, "N", "the worker's device"),
    OPTION_INTEGER("repeat", struct run_options, request.repeat, "N", 1, 1000,
                   "measure N times, whatever the case says"),
    {0},
};

/* These flags stand for variables, which is how workers get them too. */
static void set_variables(const struct run_options *options)
{
    AUTO_FREE char *globs = options->globs.count ? strvec_join(&options->globs, ",") : NULL;
    const char *const variables[][2] = {
        {"MSOPPROF_CASES", globs},
        {"MSOPPROF_PRESET", options->preset},
        {"MSOPPROF_AGAINST", options->against},
        {"MSOPPROF_FRESH", options->fresh ? "1" : NULL},
    };
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
        if (variables[i][1])
            setenv(variables[i][0], variables[i][1], 1);
}

static bool run_cases(const struct run_options *options, struct suite_request request, struct error *err)
{
    AUTO_REBUILT rebuilt = {0};
    if (options->build) {
        if (!rebuild_tree(options->build, options->configuration, &rebuilt, err))
            return false;
        request.all = rebuilt.folder;
        request.built_for = rebuilt.built_for;
    }
    /* Only now, since the build may configure the project again, which would keep the choice of cases. */
    set_variables(options);
    return targets_run(&request, err);
}

/* Whatever the run and its children print goes to standard error meanwhile. */
static bool run_for_json(const struct run_options *options, struct suite_request request, struct error *err)
{
    AUTO_CLOSE int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    if (output < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return fail_errno(err, "cannot set standard output aside");
    json_auto_t *document = run_document_new();
    request.document = document;
    bool done = run_cases(options, request, err);
    fflush(stdout);
    clearerr(stdout);
    if (dup2(output, STDOUT_FILENO) < 0)
        return fail_errno(err, "cannot restore standard output");
    if (!done && err->kind == ERROR_INTERRUPTED)
        return false;
    run_document_finish(document, done ? &(struct error){0} : err);
    json_print(stdout, document);
    return done;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct run_options *options = arguments->options;
    struct suite_request request = options->request;
    request.case_files = arguments->operands;
    if (!!options->build + !!request.all + !!request.case_files.count != 1 ||
        (request.worker && request.case_files.count != 1))
        return fail(err, ERROR_USAGE, "name the cases: run %s", arguments->command->usage);
    if ((options->configuration && !options->build) || (options->globs.count && request.case_files.count))
        return fail(err, ERROR_USAGE, "--config goes with --build, and --case with --build or --all");
    if (request.all && rebuild_is_waiting())
        return rebuild_hand_back(request.built_for, err);
    return (arguments->format == FORMAT_JSON ? run_for_json : run_cases)(options, request, err);
}

const struct command run_command = {
    .name = "run",
    .usage = "--build DIR | --all DIR | CASE_FILE...",
    .summary = "Profiles the cases of msopprof_collect() and msopprof_sweep(); the CMake targets call this.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct run_options),
    .run = run,
};
