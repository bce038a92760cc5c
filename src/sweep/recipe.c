#include "sweep/recipe.h"

#include "base/text.h"

#include <string.h>

static bool takes_values(const char *key)
{
    return text_matches_any(key, TEXT_LIST("ARGS", "ENVIRONMENT", "INPUTS", "SETUP", "VERIFY", "PASS_REGEX", "VARIANT",
                                           "DEFINITIONS", "KERNEL_NAME", "WORKING_DIRECTORY", "COLLECTOR_ARGS")) ||
           (text_starts_with(key, "--") && !text_equal(key, "--operator-path"));
}

static void add_option(struct records *recipe, const struct option_row *row, const void *field)
{
    AUTO_FREE char *flag = xasprintf("--%s%s", row->kind == OPTION_KIND_SWITCH ? "no-" : "", row->name);
    if (row->kind == OPTION_KIND_LIST) {
        records_add_all(recipe, flag, field);
    } else if (row->kind == OPTION_KIND_TEXT) {
        const char *text = *(char *const *)field;
        if (text && !text_equal(text, row->fallback))
            records_add(recipe, flag, text);
    } else if (row->kind == OPTION_KIND_INTEGER) {
        long number = *(const long *)field;
        AUTO_FREE char *text = number == OPTION_ALL ? xstrdup("all") : xasprintf("%ld", number);
        if (number != OPTION_UNSET && !text_equal(text, row->fallback))
            records_add(recipe, flag, text);
    } else if (*(const bool *)field == (row->kind == OPTION_KIND_FLAG)) {
        records_add(recipe, RECIPE_FLAG, flag);
    }
}

void recipe_add_request(struct records *recipe, const struct request *request)
{
    for (const struct option_group *group = request->groups; group->rows; group++)
        for (const struct option_row *row = group->rows; row->name; row++)
            if (!text_matches_any(row->name, TEXT_LIST("output", "operator-path", "flops", "bytes", "reuse-existing",
                                                       "clean", "dry-run", "preset", "feature")))
                add_option(recipe, row, (const char *)group->values + row->offset);
}

void recipe_list_flags(const struct records *recipe, struct strvec *out)
{
    VECTOR_EACH (record, &recipe->list) {
        if (text_starts_with(record->key, "--"))
            strvec_format(out, "%s=%s", record->key, record->value);
        else if (text_equal(record->key, RECIPE_FLAG))
            strvec_push(out, record->value);
    }
}

/* The length of the name in the @NAME@ at `text`; 0 if none starts there. */
static size_t placeholder_length(const char *text)
{
    size_t length = *text == '@' ? expression_name_length(text + 1) : 0;
    return length && text[length + 1] == '@' ? length : 0;
}

void recipe_list_names(const struct records *recipe, struct strvec *out)
{
    VECTOR_EACH (record, &recipe->list)
        for (const char *at = record->value; takes_values(record->key) && *at; at++)
            if (placeholder_length(at))
                strvec_take(out, xstrndup(at + 1, placeholder_length(at)));
}

/* Appends `text` with each @NAME@ replaced, and marks the names that it met. Returns the first that is unknown. */
static const char *substitute(const char *text, const struct strvec *names, const char *const *values, bool *used,
                              struct strbuf *out)
{
    while (*text) {
        size_t length = placeholder_length(text);
        if (!length) {
            size_t escaped = *text == '@' ? placeholder_length(text + 1) : 0;
            strbuf_add_bytes(out, text + (escaped > 0), escaped ? escaped + 2 : 1);
            text += escaped ? escaped + 3 : 1;
            continue;
        }
        size_t name = 0;
        while (name < names->count &&
               (strlen(names->items[name]) != length || memcmp(names->items[name], text + 1, length) != 0))
            name++;
        if (name == names->count)
            return text;
        used[name] = true;
        strbuf_add(out, values[name]);
        text += length + 2;
    }
    return NULL;
}

static bool is_in_expression(const struct space *space, size_t name)
{
    const struct expression *const expressions[] = {space->where, space->flops, space->bytes};
    bool found = false;
    for (size_t i = 0; i < ARRAY_SIZE(expressions); i++)
        found |= expressions[i] && expression_uses(expressions[i], name);
    return found;
}

bool recipe_check(const struct records *recipe, const struct space *space, struct error *err)
{
    bool used[GRID_AXIS_LIMIT] = {0};
    const struct strvec *names = &space->names;
    AUTO_FREE char *known = strvec_join(names, ", ");
    VECTOR_EACH (record, &recipe->list) {
        AUTO_STRBUF ignored = {0};
        const char *unknown = takes_values(record->key)
                                  ? substitute(record->value, names, (const char *const *)names->items, used, &ignored)
                                  : NULL;
        int length = unknown ? (int)placeholder_length(unknown) + 2 : 0;
        if (unknown)
            return fail(err, ERROR_INPUT,
                        "%s: \"%.500s\": unknown name %.*s; the names are %s. To keep it as text, write @%.*s",
                        record->key, record->value, length, unknown, known, length, unknown);
    }
    /* A swept one may only describe the shape. A tuned one that reaches no program would be tuned on noise. */
    for (size_t i = 0; i < names->count; i++) {
        const char *keyword = i < space->column_count  ? "PARAMETERS_FROM"
                              : i < space->swept_count ? "PARAMETER"
                                                       : "TUNE";
        if (!used[i] && (i >= space->swept_count || !is_in_expression(space, i)))
            return fail(err, ERROR_INPUT, "%s: nothing uses %s; pass it to the program as @%s@, or remove it",
                        space_place(space, keyword), names->items[i], names->items[i]);
    }
    return true;
}

void recipe_fill(const struct records *recipe, const struct space *space, struct point point, struct records *out)
{
    struct point_values values = space_values(space, point);
    bool used[GRID_AXIS_LIMIT];
    VECTOR_EACH (record, &recipe->list) {
        AUTO_STRBUF text = {0};
        bool filled = takes_values(record->key) && !substitute(record->value, &space->names, values.texts, used, &text);
        records_add(out, record->key, filled ? strbuf_text(&text) : record->value);
    }
}
