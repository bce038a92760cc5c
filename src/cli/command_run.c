#include "cli/command.h"
#include "history/tracker.h"
#include "sweep/targets.h"

static const struct option_row rows[] = {
    OPTION_TEXT("all", struct suite_request, all, "DIR", "run every case whose file is in this folder"),
    OPTION_TEXT("built-for", struct suite_request, built_for, "NAME,...",
                "the other cases' programs must be built first"),
    OPTION_FLAG("accept", struct suite_request, accept, "write each case's baseline, and do not gate"),
    OPTION_CHOICE("measurement-tag", struct suite_request, measurement_tag, "CTestMeasurement|DartMeasurement",
                  "also print the figures as CTest reads them"),
    OPTION_FLAG("worker", struct suite_request, worker, "measure one case for another run, which builds and gates it"),
    OPTION_TEXT("device", struct suite_request, device, "N", "the worker's device"),
    OPTION_INTEGER("repeat", struct suite_request, repeat, "N", 1, 1000, "measure N times, whatever the case says"),
    {0},
};

static bool run(const struct arguments *arguments, struct error *err)
{
    struct suite_request request = *(const struct suite_request *)arguments->options;
    request.case_files = arguments->operands;
    if (!request.all == !request.case_files.count || (request.worker && request.case_files.count != 1))
        return fail(err, ERROR_USAGE, "name the cases: run %s", arguments->command->usage);
    return request.worker ? tracker_run(&request, err) : targets_run(&request, err);
}

const struct command run_command = {
    .name = "run",
    .usage = "CASE_FILE... | --all DIR",
    .summary = "Profile cases of msopprof_collect() and msopprof_sweep(); the CMake targets call this.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct suite_request),
    .run = run,
};
