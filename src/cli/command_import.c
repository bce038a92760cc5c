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

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct import_options *options = arguments->options;
    if (arguments->operands.count != 1 || !options->output || !*options->output)
        return fail(err, ERROR_USAGE, "usage: msopprof-collect import %s", arguments->command->usage);
    if (!import_result(arguments->operands.items[0], options->output, options->profiler, err))
        return false;
    message_note("imported into %s", options->output);
    return true;
}

const struct command import_command = {
    .name = "import",
    .usage = "RESULT --output DIR",
    .summary = "Copies a profiler's own output into a collection.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct import_options),
    .run = run,
};
