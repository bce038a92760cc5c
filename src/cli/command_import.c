#include "base/message.h"
#include "cli/command.h"
#include "collect/import.h"

struct import_options {
    char *output;
    char *profiler;
};

static const struct option_row rows[] = {
    OPTION_TEXT("output", struct import_options, output, "DIR", "the collection to write (required)", .letter = 'o'),
    OPTION_TEXT("profiler", struct import_options, profiler, "PATH", "the profiler, for output that only it can read"),
    {0},
};

static void release_options(struct import_options *options)
{
    options_release(rows, options);
}

static bool run(const struct command *command, const struct strvec *words, struct error *err)
{
    AUTO(release_options) struct import_options options = {0};
    const struct option_group groups[] = {{NULL, rows, &options}, {0}};
    AUTO_STRVEC sources = {0};
    if (command_help(command, groups, words))
        return true;
    if (!options_parse(groups, words, &sources, err))
        return false;
    if (sources.count != 1 || !options.output || !*options.output)
        return fail(err, ERROR_USAGE, "usage: msopprof-collect import %s", command->usage);
    if (!import_result(sources.items[0], options.output, options.profiler, err))
        return false;
    message_note("imported into %s", options.output);
    return true;
}

const struct command import_command = {"import", "RESULT --output DIR",
                                       "Copies a profiler's own output into a collection.", run};
