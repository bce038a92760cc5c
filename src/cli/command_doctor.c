#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "collect/doctor.h"
#include "output/run_report.h"

struct doctor_options {
    char *output;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_TEXT("output", struct doctor_options, output, "DIR", "the folder to check for results", .fallback = "."),
    OPTION_CHOICE("format", struct doctor_options, format, "text|json", "what to print", .fallback = "text"),
    {0},
};

static void release_options(struct doctor_options *options)
{
    options_release(rows, options);
}

static bool run(const struct command *command, const struct strvec *words, struct error *err)
{
    AUTO(release_options) struct doctor_options options = {0};
    options_init(rows, &options);
    AUTO_REQUEST request;
    request_init(&request);
    struct option_group groups[REQUEST_GROUP_LIMIT] = {
        {"Options", rows, &options}, {"Profiler and environment", profiler_rows, &request.environment}};
    request_add_backend_groups(&request, groups);
    if (command_help(command, groups, words))
        return true;
    json_auto_t *findings = NULL;
    if (!options_parse(groups, words, NULL, err) || !request_choose_backend(&request, err) ||
        !doctor_examine(&request, options.output, &findings, err))
        return false;
    if (text_equal(options.format, "json"))
        json_print(stdout, findings);
    else
        run_report_print_checks(stdout, findings);
    return json_get_bool(findings, "ok") ||
           fail(err, ERROR_INPUT, "collecting with %s would fail here; the fixes are listed%s", request.backend->name,
                request.environment.backend_name ? "" : ". To judge by another back end, pass --backend");
}

const struct command doctor_command = {"doctor", "[--backend NAME] [OPTION...]",
                                       "Says what works on this machine, and how to fix what does not.", run};
