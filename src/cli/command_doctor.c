#include "base/json.h"
#include "cli/command.h"
#include "collect/toolkit/doctor.h"
#include "output/view/view.h"

struct doctor_options {
    char *output;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_TEXT("output", struct doctor_options, output, "DIR", "the folder to check for results", .fallback = "."),
    OPTION_CHOICE("format", struct doctor_options, format, "text|json", "what to print", .fallback = "text"),
    {0},
};

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct doctor_options *options = arguments->options;
    struct request *request = arguments->request;
    json_auto_t *findings = NULL;
    if (!doctor_examine(request, options->output, &findings, err))
        return false;
    AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
    if (arguments->format == FORMAT_JSON)
        json_print(stdout, findings);
    else
        view_checks(&page, findings);
    return json_get_bool(findings, "ok") ||
           fail(err, ERROR_INPUT, "collecting with %s would fail here; the fixes are listed%s", request->backend->name,
                request->environment.backend_name ? "" : ". To judge by another back end, pass --backend");
}

const struct command doctor_command = {
    .name = "doctor",
    .usage = "[--backend NAME] [OPTION...]",
    .summary = "Says what works on this machine, and how to fix what does not.",
    COMMAND_OPTIONS(rows, struct doctor_options),
    .environment = {"Profiler and environment", profiler_rows, NULL},
    .run = run,
};
