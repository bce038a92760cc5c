#include "cli/command.h"

#include "base/text.h"
#include "collect/request.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#define COMMAND(name) extern const struct command name##_command;
#include "commands.inc"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
};

static const char *const format_names[] = {
    [FORMAT_TEXT] = "text", [FORMAT_MARKDOWN] = "markdown", [FORMAT_JSON] = "json",
    [FORMAT_CSV] = "csv",   [FORMAT_JUNIT] = "junit",       [FORMAT_GITHUB_BENCHMARK] = "github-benchmark",
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        if (text_equal(commands[i]->name, name))
            return commands[i];
    return NULL;
}

static void print_commands(FILE *stream)
{
    fputs("msopprof-collect builds, profiles, checks and compares accelerator kernels.\n\n"
          "Commands (each takes --help; with flags alone, the command is collect):\n",
          stream);
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputc('\n', stream);
}

static bool is_help(const char *word)
{
    return text_equal(word, "-h") || text_equal(word, "--help");
}

static bool asks_for_help(const struct strvec *words)
{
    for (size_t i = 0; i < words->count && !text_equal(words->items[i], "--"); i++)
        if (is_help(words->items[i]))
            return true;
    return false;
}

/* `groups` must be zeroed. */
static void list_groups(const struct arguments *arguments, struct option_group groups[REQUEST_GROUP_LIMIT])
{
    const struct command *command = arguments->command;
    if (command->takes_request) {
        request_list_groups(arguments->request, &(struct option_group){"Output", command->rows, arguments->options},
                            groups);
        return;
    }
    groups[0] = (struct option_group){"Options", command->rows, arguments->options};
    if (command->environment.rows) {
        groups[1] = command->environment;
        groups[1].values = &arguments->request->environment;
        request_add_backend_groups(arguments->request, groups);
    }
}

const struct option_row *command_find_row(const char *command_name, const char *option_name)
{
    AUTO_REQUEST request = {0};
    request_init(&request);
    struct option_group groups[REQUEST_GROUP_LIMIT] = {0};
    list_groups(&(struct arguments){.command = find_command(command_name), .request = &request}, groups);
    for (const struct option_group *group = groups; group->rows; group++)
        for (const struct option_row *row = group->rows; row->name; row++)
            if (text_equal(row->name, option_name))
                return row;
    return NULL;
}

static enum format read_format(const struct option_row *row, const char *options)
{
    while (row && row->name && !text_equal(row->name, "format"))
        row++;
    if (!row || !row->name)
        return FORMAT_TEXT;
    const char *name = *(char *const *)(options + row->offset);
    if (!name)
        return isatty(STDOUT_FILENO) ? FORMAT_TEXT : FORMAT_JSON;
    size_t format = 0;
    while (format < ARRAY_SIZE(format_names) && !text_equal(format_names[format], name))
        format++;
    assert(format < ARRAY_SIZE(format_names));
    return (enum format)format;
}

struct page command_page(const struct arguments *arguments)
{
    return page_open(stdout, arguments->format == FORMAT_MARKDOWN ? PAGE_MARKDOWN : PAGE_TEXT);
}

static void arguments_release(struct arguments *arguments)
{
    options_release(arguments->command->rows, arguments->options);
    free(arguments->options);
    strvec_release(&arguments->operands);
}

static bool drive(const struct command *command, const struct strvec *words, struct error *err)
{
    AUTO_REQUEST request = {0};
    AUTO(arguments_release) struct arguments arguments = {.command = command};
    arguments.options = xcalloc(1, command->options_size_bytes);
    if (command->words == WORDS_VERBATIM) {
        strvec_extend(&arguments.operands, words);
        return command->run(&arguments, err);
    }
    options_init(command->rows, arguments.options);
    if (command->takes_request || command->environment.rows) {
        request_init(&request);
        arguments.request = &request;
    }
    if (command->set_defaults)
        command->set_defaults(&request);
    struct option_group groups[REQUEST_GROUP_LIMIT] = {0};
    list_groups(&arguments, groups);
    if (asks_for_help(words)) {
        printf("Usage: msopprof-collect %s %s\n\n%s\n", command->name, command->usage, command->summary);
        options_print_help(stdout, groups);
        return true;
    }
    if (!options_parse(groups, words, command->words == WORDS_OPERANDS ? &arguments.operands : NULL, err) ||
        (arguments.request && !request_choose_backend(&request, err)))
        return false;
    arguments.format = read_format(command->rows, arguments.options);
    return command->run(&arguments, err);
}

bool command_dispatch(const struct strvec *words, struct error *err)
{
    if (!words->count) {
        print_commands(stderr);
        return fail(err, ERROR_USAGE, "no command given");
    }
    const char *first = words->items[0];
    if (text_equal(first, "--version")) {
        puts("msopprof-collect " MSOPPROF_VERSION);
        return true;
    }
    if (is_help(first))
        print_commands(stdout);
    if (*first == '-')
        return drive(&collect_command, words, err);
    const struct command *command = find_command(first);
    if (!command) {
        print_commands(stderr);
        return fail(err, ERROR_USAGE, "unknown command \"%s\"", first);
    }
    return drive(command, &(struct strvec){.items = words->items + 1, .count = words->count - 1}, err);
}
