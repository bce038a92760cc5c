#include "cli/command.h"
#include "suite/suite.h"

static const struct option_row rows[] = {
    OPTION_TEXT("all", struct suite_request, all, "DIR", "run every case whose file is in this folder"),
    OPTION_FLAG("accept", struct suite_request, accept, "write each case's baseline, and do not gate"),
    OPTION_CHOICE("measurement-tag", struct suite_request, measurement_tag, "CTestMeasurement|DartMeasurement",
                  "also print the figures as CTest reads them"),
    OPTION_FLAG("worker", struct suite_request, worker, "measure one case for another run, which builds and gates it"),
    OPTION_INTEGER("device", struct suite_request, device, "N", 0, 1 << 16, "the worker's device"),
    {0},
};

static void suite_request_release(struct suite_request *request)
{
    options_release(rows, request);
    strvec_release(&request->case_files);
}

static bool run(const struct command *command, const struct strvec *words, struct error *err)
{
    AUTO(suite_request_release) struct suite_request request = {0};
    options_init(rows, &request);
    const struct option_group groups[] = {{"Options", rows, &request}, {0}};
    if (command_help(command, groups, words))
        return true;
    if (!options_parse(groups, words, &request.case_files, err))
        return false;
    if (!request.all == !request.case_files.count || (request.worker && request.case_files.count != 1))
        return fail(err, ERROR_USAGE, "name the cases: run %s", command->usage);
    return suite_run(&request, err);
}

const struct command run_command = {"run", "CASE_FILE... | --all DIR",
                                    "Profile cases of msopprof_collect(); the CMake targets call this.", run};
