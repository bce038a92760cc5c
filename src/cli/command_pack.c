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

static void pack_request_release(struct pack_request *request)
{
    options_release(rows, request);
}

static bool run(const struct command *command, const struct strvec *words, struct error *err)
{
    AUTO(pack_request_release) struct pack_request request = {0};
    options_init(rows, &request);
    const struct option_group groups[] = {{"Options", rows, &request}, {0}};
    if (command_help(command, groups, words))
        return true;
    AUTO_STRVEC operands = {0};
    if (!options_parse(groups, words, &operands, err))
        return false;
    if (operands.count != 1 || !request.output)
        return fail(err, ERROR_USAGE, "name one collection and its archive: pack %s", command->usage);

    struct pack_options options = {.with_dumps = request.with != NULL, .without_source = request.without != NULL};
    struct pack_outcome outcome;
    if (!result_pack(operands.items[0], request.output, &options, &outcome, err))
        return false;
    message_note("%s: %zu files packed, %zu left out", request.output, outcome.packed_count, outcome.left_out_count);
    return true;
}

const struct command pack_command = {"pack", "DIR -o FILE [--with dumps] [--without source]",
                                     "Pack a collection as a reproducible archive.", run};
