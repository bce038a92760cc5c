/* A command is one row, in a file of its own: create src/cli/command_NAME.c defining `NAME_command`, and the build
 * finds it. The driver prints its help, parses its words, names its format and releases what was parsed. */
#pragma once

#include "base/option.h"
#include "output/page/page.h"

/* What an option named "format" may list among its choices. */
enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CSV, FORMAT_JUNIT, FORMAT_GITHUB_BENCHMARK };

/* A command's words, parsed. */
struct arguments {
    const struct command *command;
    void *options; /* the struct that the command's rows describe */
    struct strvec operands;
    struct request *request; /* with its back end chosen; NULL unless the command takes a request's flags */
    enum format format;      /* where --format has no default and is not given: text on a terminal, else JSON */
};

enum command_words {
    WORDS_OPTIONS,  /* any other word is an error */
    WORDS_OPERANDS, /* options and operands */
    WORDS_VERBATIM, /* every word is an operand, even --help */
};

struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line; NULL hides the command */
    enum command_words words;
    const struct option_row *rows; /* may be NULL */
    size_t options_size_bytes;

    /* For a command that drives a profiler. It takes each back end's flags, and either all of a request's or only
     * these rows, which describe `struct environment_request`. */
    bool takes_request;
    struct option_group environment;
    void (*set_defaults)(struct request *request); /* may be NULL */

    /* Data goes to stdout, which `main` flushes and checks. */
    bool (*run)(const struct arguments *arguments, struct error *err);
};

/* In a command's row. */
#define COMMAND_OPTIONS(rows_, type) .rows = (rows_), .options_size_bytes = sizeof(type)

/* Standard output as a page: Markdown if that was asked for, and otherwise text. */
struct page command_page(const struct arguments *arguments);

/* The row of a command's option, or NULL. The command must exist. */
const struct option_row *command_find_row(const char *command_name, const char *option_name);

/* `words` are the program's, after its own name. */
bool command_dispatch(const struct strvec *words, struct error *err);
