/* To add a command, create src/cli/command_NAME.c defining `NAME_command`; the build finds it. */
#pragma once

#include "base/option.h"

struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line; NULL hides the command */
    /* `words` follow the command's name. Data goes to stdout, which `main` flushes and checks. */
    bool (*run)(const struct command *command, const struct strvec *words, struct error *err);
};

/* Ends with NULL. */
extern const struct command *const commands[];

/* If `words` hold -h or --help, prints the command's help and returns true. */
bool command_help(const struct command *command, const struct option_group *groups, const struct strvec *words);
