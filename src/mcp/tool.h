/* A tool is one of our own commands. Its input schema and its command line both follow from the command's rows. */
#pragma once

#include "base/option.h"

struct tool_parameter {
    const char *name; /* an option's, as its row spells it, or an operand's; NULL ends the list */
    bool is_required;
    /* An operand has no row in its command. This stands in: OPTION_KIND_TEXT, or OPTION_KIND_LIST for several. */
    const struct option_row *operand;
    bool is_raw; /* such an operand's words are flags, and so go before the `--` */
};

struct tool {
    const char *name; /* NULL ends the list */
    const char *description;
    const char *command;
    bool prints_run_document; /* it is run with --format json, and otherwise with --format text */
    bool is_read_only;
    const struct tool_parameter *parameters;
};

struct toolbox {
    const struct tool *tools;
    const struct option_row *(*find_row)(const char *command, const char *name);
    const char *instructions;
};

/* The array that tools/list gives. */
json_t *toolbox_describe(const struct toolbox *toolbox);
/* NULL if there is none. */
const struct tool *toolbox_find(const struct toolbox *toolbox, const char *name);
/* Appends the words that follow the program's name. `arguments` is an object or NULL. Only names and types are checked
 * here: the command judges the values, and none of them can be taken for an option. */
bool tool_make_words(const struct toolbox *toolbox, const struct tool *tool, json_t *arguments, struct strvec *words,
                     struct error *err);
