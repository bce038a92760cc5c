#include "cli/command.h"

#include "base/text.h"

#define COMMAND(name) extern const struct command name##_command;
#include "commands.inc"
#undef COMMAND

const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
    NULL,
};

bool command_help(const struct command *command, const struct option_group *groups, const struct strvec *words)
{
    VECTOR_EACH (word, words) {
        if (text_equal(*word, "--"))
            break;
        if (text_equal(*word, "-h") || text_equal(*word, "--help")) {
            printf("Usage: msopprof-collect %s %s\n\n%s\n", command->name, command->usage,
                   command->summary ? command->summary : "For internal use.");
            options_print_help(stdout, groups);
            return true;
        }
    }
    return false;
}
