#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "output/html/report.h"

#include <limits.h>

struct report_request {
    char *output;
    char *baseline;
    struct strvec limits;
    char *kernel_name;
    long launch;
    char *profiler;
    struct declaration declared;
};

static const struct option_row rows[] = {
    OPTION_TEXT("output", struct report_request, output, "FILE.html", "the page to write", .letter = 'o'),
    OPTION_TEXT("baseline", struct report_request, baseline, "BASE", "also draw what changed since this result"),
    OPTION_LIST("limit", struct report_request, limits, "RULE", "show this limit's outcome; only `compare` gates"),
    OPTION_TEXT("kernel-name", struct report_request, kernel_name, "GLOB", "only the kernels that match"),
    OPTION_INTEGER("launch", struct report_request, launch, "N", 0, LONG_MAX,
                   "open on this launch, and be sure to hold its detail"),
    OPTION_TEXT("profiler", struct report_request, profiler, "PATH", "the profiler, if it is needed to read RESULT"),
    DECLARATION_ROWS(struct report_request),
    {0},
};

/* `-o` followed by a slip of the tab key must not replace a result. */
static bool check_output(const char *output, struct error *err)
{
    if (!output || !*output)
        return fail(err, ERROR_USAGE, "say where the page goes: -o FILE.html");
    if (path_is_folder(output))
        return fail(err, ERROR_INPUT, "%s is a folder; name the page itself, such as -o report.html", output);
    if (path_is_file(output) && !text_matches(output, "*.[hH][tT][mM]") &&
        !text_matches(output, "*.[hH][tT][mM][lL]") && !text_starts_with(output, "/dev/"))
        return fail(err, ERROR_INPUT, "%s exists and is not an .html file, so it is left alone; choose another name",
                    output);
    return true;
}

static bool write_page(const struct report_request *request, const char *result_path, struct error *err)
{
    AUTO_RULES rules = {0};
    AUTO_RESULTS current = {0};
    AUTO_RESULTS base = {0};
    const struct result_options reading = {.profiler = request->profiler, .declared = &request->declared};
    if (!rule_parse_all(&request->limits, &rules, err) || !result_open_one(result_path, &reading, &current, err) ||
        (request->baseline && !result_open_one(request->baseline, &reading, &base, err)))
        return false;

    const struct result *result = current.results.items;
    const struct result *baseline = base.results.items;
    struct report_options options = {.kernel_glob = request->kernel_name,
                                     .launch_chosen = request->launch != OPTION_UNSET,
                                     .launch_index = request->launch};
    AUTO_COMPARISON comparison = {0};
    if (baseline || rules.count) {
        comparison_make(&comparison, baseline ? baseline->profile : NULL, result->profile, &rules);
        comparison.base_label = baseline ? baseline->label : "none";
        comparison.current_label = result->label;
        comparison.kernel_glob = request->kernel_name;
        options.comparison = &comparison;
        if (baseline && !comparison.comparable)
            message_warning("%s", comparison.headline);
    }
    return report_write(request->output, result, &options, err);
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct report_request *request = arguments->options;
    if (arguments->operands.count != 1)
        return fail(err, ERROR_USAGE, "name one result: msopprof-collect report %s", arguments->command->usage);
    if (!check_output(request->output, err) || !write_page(request, arguments->operands.items[0], err))
        return false;
    message_note("wrote %s", request->output);
    return true;
}

const struct command report_command = {
    .name = "report",
    .usage = "RESULT -o FILE.html [--baseline BASE]",
    .summary = "Writes one self-contained HTML page about a result.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct report_request),
    .run = run,
};
