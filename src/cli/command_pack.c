#include "base/message.h"
#include "cli/command.h"
#include "result/result_pack.h"

struct pack_request {
    char *output;
    char *with;
    char *without;
};

static const struct option_row rows[] = {
    OPTION_TEXT("output", struct pack_request, output, "FILE", "the archive: .tar.zst, .tar.gz or .zip", .letter = 'o'),
    OPTION_CHOICE("with", struct pack_request, with, "dumps", "also pack raw dumps and device binaries"),
    OPTION_CHOICE("without", struct pack_request, without, "source", "leave out every file that holds source text"),
    {0},
};

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct pack_request *request = arguments->options;
    if (arguments->operands.count != 1 || !request->output)
        return fail(err, ERROR_USAGE, "name one collection and its archive: pack %s", arguments->command->usage);

    struct pack_options options = {.with_dumps = request->with != NULL, .without_source = request->without != NULL};
    struct pack_outcome outcome;
    if (!result_pack(arguments->operands.items[0], request->output, &options, &outcome, err))
        return false;
    message_note("%s: %zu files packed, %zu left out", request->output, outcome.packed_count, outcome.left_out_count);
    return true;
}

const struct command pack_command = {
    .name = "pack",
    .usage = "DIR -o FILE [--with dumps] [--without source]",
    .summary = "Packs a collection as a reproducible archive.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct pack_request),
    .run = run,
};
