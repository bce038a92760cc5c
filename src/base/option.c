#include "base/option.h"

#include "base/json.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct match {
    const struct option_row *row;
    void *field;
    bool negated;
};

static long default_integer(const struct option_row *row)
{
    return row->fallback ? strtol(row->fallback, NULL, 10) : OPTION_UNSET;
}

void options_init(const struct option_row *rows, void *values)
{
    for (const struct option_row *row = rows; row && row->name; row++) {
        void *field = (char *)values + row->offset;
        if (row->kind == OPTION_KIND_SWITCH)
            *(bool *)field = true;
        else if (row->kind == OPTION_KIND_INTEGER)
            *(long *)field = default_integer(row);
        else if (row->kind == OPTION_KIND_TEXT)
            string_replace(field, row->fallback);
    }
}

void options_release(const struct option_row *rows, void *values)
{
    for (const struct option_row *row = rows; row && row->name; row++) {
        void *field = (char *)values + row->offset;
        if (row->kind == OPTION_KIND_TEXT)
            string_replace(field, NULL);
        else if (row->kind == OPTION_KIND_LIST)
            strvec_release(field);
    }
}

/* 0 for no match; an exact name beats a prefix, which beats a prefix of a row that yields. */
static int match_quality(const struct option_row *row, bool negated, const char *word)
{
    if (word[1] != '-')
        return !negated && row->letter == word[1] && !word[2] ? 3 : 0;
    if (negated ? row->kind != OPTION_KIND_SWITCH : word[2] != *row->name)
        return 0;
    AUTO_FREE char *spelling = xasprintf("--%s%s", negated ? "no-" : "", row->name);
    if (!word[2] || !text_starts_with(spelling, word))
        return 0;
    return text_equal(spelling, word) ? 3 : row->yields ? 1 : 2;
}

static bool find_row(const struct option_group *groups, const char *word, struct match *out, struct error *err)
{
    int best = 0;
    AUTO_STRVEC rivals = {0};
    for (const struct option_group *group = groups; group->rows; group++) {
        for (const struct option_row *row = group->rows; row->name; row++) {
            for (int negated = 0; negated < 2; negated++) {
                int quality = match_quality(row, negated, word);
                if (!quality || quality < best)
                    continue;
                if (quality > best)
                    strvec_release(&rivals);
                best = quality;
                strvec_format(&rivals, "--%s%s", negated ? "no-" : "", row->name);
                *out = (struct match){row, (char *)group->values + row->offset, negated};
            }
        }
    }
    if (!best)
        return fail(err, ERROR_USAGE, "unknown option %s; --help lists the options", word);
    AUTO_FREE char *names = strvec_join(&rivals, ", ");
    return rivals.count == 1 || fail(err, ERROR_USAGE, "%s is ambiguous: it could be %s", word, names);
}

static bool store_value(const struct match *match, const char *value, struct error *err)
{
    const struct option_row *row = match->row;
    AUTO_STRVEC choices = {0};
    strvec_split(&choices, row->choices ? row->choices : "", "|");
    if (choices.count && !strvec_contains(&choices, value))
        return fail(err, ERROR_USAGE, "--%s takes %s, not \"%s\"", row->name, row->choices, value);

    long number = 0;
    if (row->kind == OPTION_KIND_LIST)
        strvec_push(match->field, value);
    else if (row->kind == OPTION_KIND_TEXT)
        string_replace(match->field, value);
    else if (row->takes_all && text_equal(value, "all"))
        *(long *)match->field = OPTION_ALL;
    else if (text_to_long(value, &number) && number >= row->minimum && number <= row->maximum)
        *(long *)match->field = number;
    else
        return fail(err, ERROR_USAGE, "--%s takes a whole number from %ld to %ld%s, not \"%s\"", row->name,
                    row->minimum, row->maximum, row->takes_all ? " or `all`" : "", value);
    return true;
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.' &&
           strcspn(word, "=") <= strcspn(word, " ");
}

/* Reads the option at words[*at], moving `at` past a separate value. */
static bool parse_option(const struct option_group *groups, const struct strvec *words, size_t *at, struct error *err)
{
    const char *word = words->items[*at];
    const char *equals = strchr(word, '=');
    AUTO_FREE char *name = xstrndup(word, strcspn(word, "="));
    struct match match = {0};
    if (!find_row(groups, name, &match, err))
        return false;
    if (match.row->kind == OPTION_KIND_FLAG || match.row->kind == OPTION_KIND_SWITCH) {
        *(bool *)match.field = !match.negated;
        return !equals || fail(err, ERROR_USAGE, "--%s takes no value", match.row->name);
    }
    if (equals)
        return store_value(&match, equals + 1, err);
    if (*at + 1 == words->count || looks_like_option(words->items[*at + 1]))
        return fail(err, ERROR_USAGE, "--%s needs a value; write --%s=VALUE if the value starts with a dash",
                    match.row->name, match.row->name);
    return store_value(&match, words->items[++*at], err);
}

bool options_parse(const struct option_group *groups, const struct strvec *words, struct strvec *operands,
                   struct error *err)
{
    bool only_operands = false;
    for (size_t at = 0; at < words->count; at++) {
        const char *word = words->items[at];
        if (!only_operands && text_equal(word, "--"))
            only_operands = true;
        else if (!only_operands && looks_like_option(word)) {
            if (!parse_option(groups, words, &at, err))
                return false;
        } else if (operands)
            strvec_push(operands, word);
        else
            return fail(err, ERROR_USAGE, "unexpected word \"%s\"; --help lists the options", word);
    }
    return true;
}

static void print_row(FILE *stream, const struct option_row *row, const void *values)
{
    AUTO_STRBUF form = {0};
    if (row->letter)
        strbuf_format(&form, "-%c, ", row->letter);
    strbuf_format(&form, "--%s%s", row->kind == OPTION_KIND_SWITCH ? "[no-]" : "", row->name);
    if (row->placeholder)
        strbuf_format(&form, " %s", row->placeholder);
    fprintf(stream, form.length > 30 ? "  %s\n                                 " : "  %-30s ", form.data);
    fputs(row->help, stream);
    /* A command may have a default of its own for a row that it shares. */
    const char *own = row->fallback && row->kind == OPTION_KIND_TEXT && values
                          ? *(char *const *)((const char *)values + row->offset)
                          : NULL;
    if (row->fallback)
        fprintf(stream, " (default: %s)", own ? own : row->fallback);
    fputs(row->kind == OPTION_KIND_LIST ? " (repeatable)\n" : "\n", stream);
}

void options_print_help(FILE *stream, const struct option_group *groups)
{
    for (const struct option_group *group = groups; group->rows; group++) {
        if (group->rows->name)
            fprintf(stream, "\n%s:\n", group->title ? group->title : "Options");
        for (const struct option_row *row = group->rows; row->name; row++)
            print_row(stream, row, group->values);
    }
}

static json_t *given_value(const struct option_row *row, const void *field)
{
    switch (row->kind) {
    case OPTION_KIND_FLAG:
        return *(const bool *)field ? json_true() : NULL;
    case OPTION_KIND_SWITCH:
        return *(const bool *)field ? NULL : json_false();
    case OPTION_KIND_TEXT:
        return text_equal(*(char *const *)field, row->fallback) ? NULL : json_text(*(char *const *)field);
    case OPTION_KIND_INTEGER:
        if (*(const long *)field == OPTION_ALL)
            return json_text("all");
        return *(const long *)field == default_integer(row) ? NULL : json_integer(*(const long *)field);
    case OPTION_KIND_LIST:
        return ((const struct strvec *)field)->count ? json_texts(field) : NULL;
    }
    return NULL;
}

json_t *options_to_json(const struct option_row *rows, const void *values, bool only_reuse_effects)
{
    json_t *given = json_object();
    for (const struct option_row *row = rows; row && row->name; row++) {
        json_t *value =
            only_reuse_effects && row->no_reuse_effect ? NULL : given_value(row, (const char *)values + row->offset);
        AUTO_FREE char *key = text_fold_name(row->name, '_');
        if (value)
            json_put(given, key, value);
    }
    return given;
}
