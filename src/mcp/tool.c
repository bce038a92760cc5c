#include "mcp/tool.h"

#include "base/json.h"
#include "base/text.h"

#include <assert.h>
#include <stdlib.h>

static const struct {
    const char *schema_type;
    const char *words;
} kinds[] = {
    [OPTION_KIND_FLAG] = {"boolean", "true or false"},     [OPTION_KIND_SWITCH] = {"boolean", "true or false"},
    [OPTION_KIND_TEXT] = {"string", "a string"},           [OPTION_KIND_INTEGER] = {"integer", "a whole number"},
    [OPTION_KIND_LIST] = {"array", "an array of strings"},
};

static const struct option_row *row_of(const struct toolbox *toolbox, const struct tool *tool,
                                       const struct tool_parameter *parameter)
{
    const struct option_row *row =
        parameter->operand ? parameter->operand : toolbox->find_row(tool->command, parameter->name);
    assert(row);
    return row;
}

static json_t *describe_row(const struct option_row *row)
{
    json_t *schema = json_pack("{ss}", "type", kinds[row->kind].schema_type);
    if (row->kind == OPTION_KIND_LIST)
        json_put(schema, "items", json_pack("{ss}", "type", "string"));
    if (row->choices) {
        AUTO_STRVEC choices = {0};
        strvec_split(&choices, row->choices, "|");
        json_put(schema, "enum", json_texts(&choices));
    }
    if (row->kind == OPTION_KIND_INTEGER) {
        json_put(schema, "minimum", json_integer(row->minimum));
        if (row->maximum <= INT_MAX)
            json_put(schema, "maximum", json_integer(row->maximum));
    }
    if (row->takes_all)
        schema = json_pack("{s[o {ss ss}]}", "anyOf", schema, "type", "string", "const", "all");
    AUTO_STRBUF text = {0};
    if (row->placeholder && !row->choices)
        strbuf_format(&text, "%s: ", row->placeholder);
    strbuf_add(&text, row->help);
    if (row->fallback)
        strbuf_format(&text, " (default: %s)", row->fallback);
    json_put_text(schema, "description", text.data);
    return schema;
}

static json_t *describe_tool(const struct toolbox *toolbox, const struct tool *tool)
{
    json_t *properties = json_object();
    json_t *required = json_array();
    for (const struct tool_parameter *parameter = tool->parameters; parameter->name; parameter++) {
        AUTO_FREE char *key = text_fold_name(parameter->name, '_');
        json_put(properties, key, describe_row(row_of(toolbox, tool, parameter)));
        if (parameter->is_required)
            json_array_append_new(required, json_text(key));
    }
    return json_pack("{ss ss s{ss so so sb} s{sb}}", "name", tool->name, "description", tool->description,
                     "inputSchema", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false, "annotations", "readOnlyHint", tool->is_read_only);
}

json_t *toolbox_describe(const struct toolbox *toolbox)
{
    json_t *tools = json_array();
    for (const struct tool *tool = toolbox->tools; tool->name; tool++)
        json_array_append_new(tools, describe_tool(toolbox, tool));
    return tools;
}

const struct tool *toolbox_find(const struct toolbox *toolbox, const char *name)
{
    for (const struct tool *tool = toolbox->tools; tool->name; tool++)
        if (text_equal(tool->name, name))
            return tool;
    return NULL;
}

static bool add_text(const struct option_row *row, const json_t *value, struct strvec *words)
{
    if (!json_is_string(value))
        return false;
    AUTO_FREE char *bytes = json_bytes(json_string_value(value));
    strvec_take(words, row->name ? xasprintf("--%s=%s", row->name, bytes) : STEAL(&bytes));
    return true;
}

/* False for a value of the wrong type. */
static bool add_value(const struct option_row *row, const json_t *value, struct strvec *words)
{
    switch (row->kind) {
    case OPTION_KIND_FLAG:
    case OPTION_KIND_SWITCH:
        if (json_is_true(value) || row->kind == OPTION_KIND_SWITCH)
            strvec_format(words, "--%s%s", json_is_true(value) ? "" : "no-", row->name);
        return json_is_boolean(value);
    case OPTION_KIND_TEXT:
        return add_text(row, value, words);
    case OPTION_KIND_INTEGER:
        if (json_is_integer(value))
            strvec_format(words, "--%s=%" JSON_INTEGER_FORMAT, row->name, json_integer_value(value));
        else if (json_is_real(value))
            strvec_format(words, "--%s=%.17g", row->name, json_real_value(value));
        return json_is_number(value) || (row->takes_all && add_text(row, value, words));
    case OPTION_KIND_LIST:
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!add_text(row, json_array_get(value, i), words))
                return false;
        return json_is_array(value);
    }
    return false;
}

static bool check_names(const struct tool *tool, json_t *arguments, struct error *err)
{
    AUTO_STRVEC keys = {0};
    for (const struct tool_parameter *parameter = tool->parameters; parameter->name; parameter++)
        strvec_take(&keys, text_fold_name(parameter->name, '_'));
    AUTO_FREE char *known = strvec_join(&keys, ", ");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (arguments, key, value)
        if (!strvec_contains(&keys, key))
            return fail(err, ERROR_USAGE, "%s has no argument \"%.100s\"; it takes %s", tool->name, key, known);
    return true;
}

bool tool_make_words(const struct toolbox *toolbox, const struct tool *tool, json_t *arguments, struct strvec *words,
                     struct error *err)
{
    if (!check_names(tool, arguments, err))
        return false;
    AUTO_STRVEC operands = {0};
    strvec_push_all(words, tool->command, tool->prints_run_document ? "--format=json" : "--format=text", NULL);
    for (const struct tool_parameter *parameter = tool->parameters; parameter->name; parameter++) {
        AUTO_FREE char *key = text_fold_name(parameter->name, '_');
        const struct option_row *row = row_of(toolbox, tool, parameter);
        const json_t *value = json_object_get(arguments, key);
        bool is_given = value && !json_is_null(value);
        if (!is_given && parameter->is_required)
            return fail(err, ERROR_USAGE, "%s needs the argument \"%s\": %s", tool->name, key, row->help);
        if (is_given && !add_value(row, value, parameter->operand && !parameter->is_raw ? &operands : words))
            return fail(err, ERROR_USAGE, "the argument \"%s\" must be %s", key, kinds[row->kind].words);
    }
    if (operands.count)
        strvec_push(words, "--");
    strvec_extend(words, &operands);
    return true;
}
