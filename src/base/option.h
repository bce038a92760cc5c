/* Command-line options as rows. Parsing, defaults, help, release and the record of what was given all read them.
 *
 * `--flag value` and `--flag=value` both work, and so does any unambiguous prefix of a name. The last occurrence wins,
 * except for lists. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

#include <jansson.h>
#include <limits.h>

enum option_kind {
    OPTION_KIND_FLAG,    /* bool */
    OPTION_KIND_SWITCH,  /* bool, true unless --no-NAME is given */
    OPTION_KIND_TEXT,    /* char *, NULL when not given */
    OPTION_KIND_INTEGER, /* long, OPTION_UNSET when not given */
    OPTION_KIND_LIST,    /* struct strvec */
};

#define OPTION_UNSET (-1L)
#define OPTION_ALL LONG_MAX

struct option_row {
    const char *name; /* without the dashes; NULL ends the table */
    enum option_kind kind;
    size_t offset;
    const char *placeholder;
    const char *help;
    const char *fallback; /* the default, as a user would type it */
    const char *choices;  /* "auto|on|off" */
    long minimum;
    long maximum;
    bool takes_all; /* an integer that may be `all`, which is OPTION_ALL */
    char letter;    /* a short form, such as -o */
    bool yields;    /* a prefix that also fits a row without this mark means that row, so old scripts keep working */
    bool no_reuse_effect; /* its value does not change what a pass measures */
};

/* Further fields go last, by name: `OPTION_TEXT(..., "help", .fallback = "auto")`. */
#define OPTION_ROW(kind_, value_type, name_, type, field, placeholder_, ...)                                           \
    {                                                                                                                  \
        .name = (name_), .kind = (kind_),                                                                              \
        .offset = _Generic(((type *)0)->field, value_type /* NOLINT */                                                 \
                           : offsetof(type, field)),                                                                   \
        .placeholder = (placeholder_), .help = __VA_ARGS__                                                             \
    }
#define OPTION_FLAG(name, type, field, ...) OPTION_ROW(OPTION_KIND_FLAG, bool, name, type, field, NULL, __VA_ARGS__)
#define OPTION_SWITCH(name, type, field, ...) OPTION_ROW(OPTION_KIND_SWITCH, bool, name, type, field, NULL, __VA_ARGS__)
#define OPTION_TEXT(name, type, field, placeholder, ...)                                                               \
    OPTION_ROW(OPTION_KIND_TEXT, char *, name, type, field, placeholder, __VA_ARGS__)
#define OPTION_CHOICE(name, type, field, choices_, ...)                                                                \
    OPTION_ROW(OPTION_KIND_TEXT, char *, name, type, field, choices_, __VA_ARGS__, .choices = (choices_))
#define OPTION_INTEGER(name, type, field, placeholder, minimum_, maximum_, ...)                                        \
    OPTION_ROW(OPTION_KIND_INTEGER, long, name, type, field, placeholder, __VA_ARGS__, .minimum = (minimum_),          \
               .maximum = (maximum_))
#define OPTION_LIST(name, type, field, placeholder, ...)                                                               \
    OPTION_ROW(OPTION_KIND_LIST, struct strvec, name, type, field, placeholder, __VA_ARGS__)

/* Rows and the struct they describe. Lists of groups end with a zeroed one. */
struct option_group {
    const char *title; /* a heading in the help */
    const struct option_row *rows;
    void *values;
};

/* `values` must be zeroed. */
void options_init(const struct option_row *rows, void *values);
void options_release(const struct option_row *rows, void *values);
/* Words that are not options go to `operands`; with NULL there, they are an error. Failures are ERROR_USAGE. */
bool options_parse(const struct option_group *groups, const struct strvec *words, struct strvec *operands,
                   struct error *err);
void options_print_help(FILE *stream, const struct option_group *groups);
/* The values that differ from their defaults, keyed by name with `_` for `-`. */
json_t *options_to_json(const struct option_row *rows, const void *values, bool only_reuse_effects);
