#include "backend/msprof/read/json_walk.h"

#include "backend/msprof/read/launch_data.h"
#include "base/text.h"

#include <math.h>

/* An unsigned 64-bit -1, which table cells use for no value. */
static const double WRAPPED_MINUS_ONE = 18446744073709551615.0;

bool scan_enter(struct json_scan *scan, enum json_token kind)
{
    enum json_token token = json_scan_next(scan);
    if (token != kind)
        json_scan_skip(scan, token);
    return token == kind;
}

bool scan_enter_member(struct json_scan *scan, const char *key, enum json_token kind)
{
    while (scan_next_key(scan)) {
        if (!json_scan_is(scan, key))
            json_scan_skip_next(scan);
        else if (scan_enter(scan, kind))
            return true;
    }
    return false;
}

bool scan_next_object(struct json_scan *scan)
{
    enum json_token token;
    while ((token = json_scan_next(scan)) > JSON_TOKEN_OBJECT)
        json_scan_skip(scan, token);
    return token == JSON_TOKEN_OBJECT;
}

static double as_figure(double value)
{
    return value >= 0 && value < WRAPPED_MINUS_ONE ? value : (double)NAN;
}

static double take_figure(struct json_scan *scan, enum json_token token)
{
    if (token == JSON_TOKEN_NUMBER || token == JSON_TOKEN_STRING)
        return as_figure(json_scan_number(scan));
    json_scan_skip(scan, token);
    return NAN;
}

double scan_figure(struct json_scan *scan)
{
    enum json_token token = json_scan_next(scan);
    if (token != JSON_TOKEN_ARRAY)
        return take_figure(scan, token);
    double sum = NAN;
    while ((token = json_scan_next(scan)) > JSON_TOKEN_END)
        sum = figure_add(sum, take_figure(scan, token));
    return sum;
}

const char *scan_text(struct json_scan *scan)
{
    enum json_token token = json_scan_next(scan);
    if (token == JSON_TOKEN_NUMBER || token == JSON_TOKEN_STRING)
        return json_scan_text(scan, NULL);
    json_scan_skip(scan, token);
    return "";
}

static const char *copy_token(struct json_scan *scan, struct arena *arena)
{
    size_t length = 0;
    const char *text = json_scan_text(scan, &length);
    return arena_copy_bytes(arena, text, length);
}

/* The scanner limits the depth. */
static struct json_node *read_value(struct json_scan *scan, enum json_token token, struct arena *arena)
{
    struct json_node *node = arena_allocate(arena, sizeof(*node));
    node->is_number = token == JSON_TOKEN_NUMBER;
    if (node->is_number || token == JSON_TOKEN_STRING)
        node->text = copy_token(scan, arena);
    if (token != JSON_TOKEN_OBJECT && token != JSON_TOKEN_ARRAY)
        return node;
    for (struct json_node **end = &node->first; (token = json_scan_next(scan)) > JSON_TOKEN_END; end = &(*end)->next) {
        const char *key = token == JSON_TOKEN_KEY ? copy_token(scan, arena) : NULL;
        *end = read_value(scan, key ? json_scan_next(scan) : token, arena);
        (*end)->key = key;
    }
    return node;
}

const struct json_node *node_read(struct json_scan *scan, struct arena *arena)
{
    return read_value(scan, json_scan_next(scan), arena);
}

const struct json_node *node_first(const struct json_node *parent)
{
    return parent ? parent->first : NULL;
}

const struct json_node *node_at(const struct json_node *parent, size_t index)
{
    NODE_EACH (child, parent)
        if (!index--)
            return child;
    return NULL;
}

const struct json_node *node_get(const struct json_node *object, const char *key)
{
    NODE_EACH (member, object)
        if (text_equal(member->key, key))
            return member;
    return NULL;
}

size_t node_count(const struct json_node *parent)
{
    size_t count = 0;
    NODE_EACH (child, parent)
        count++;
    return count;
}

const char *node_text(const struct json_node *node)
{
    return node && node->text && *node->text ? node->text : NULL;
}

double node_figure(const struct json_node *node)
{
    double value = NAN;
    return node_text(node) && text_to_double(node->text, &value) ? as_figure(value) : (double)NAN;
}
