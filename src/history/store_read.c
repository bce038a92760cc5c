/* Reads the files of points. There may be hundreds of thousands of points, so they are scanned and never held as JSON.
 */
#include "history/store.h"

#include "base/file.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/json_scan.h"

#include <math.h>
#include <string.h>

enum { SHORTEST_HASH = 40, LONGEST_HASH = 64 };

struct points_reader {
    struct json_scan *scan;
    struct history *history;
    const char *glob;
    struct strbuf conditions;
    const char *lacking; /* the first key that is absent or wrong */
};

static void points_reader_release(struct points_reader *reader)
{
    json_scan_auto_free(&reader->scan);
    strbuf_release(&reader->conditions);
}

static const char *share(struct history *history, const char *text, size_t length)
{
    size_t index = intern_add(&history->texts, text, length);
    return history->texts.keys.items[index].bytes;
}

/* NULL for a value of another type. Valid until the next token. */
static const char *next_text(struct points_reader *reader)
{
    enum json_token token = json_scan_next(reader->scan);
    json_scan_skip(reader->scan, token);
    return token == JSON_TOKEN_STRING ? json_scan_text(reader->scan, NULL) : NULL;
}

static const char *next_shared(struct points_reader *reader)
{
    const char *text = next_text(reader);
    return text ? share(reader->history, text, strlen(text)) : NULL;
}

static double next_number(struct points_reader *reader)
{
    enum json_token token = json_scan_next(reader->scan);
    json_scan_skip(reader->scan, token);
    return token == JSON_TOKEN_NUMBER ? json_scan_number(reader->scan) : (double)NAN;
}

static long next_count(struct points_reader *reader)
{
    double number = next_number(reader);
    return number >= 0 && number < 1e15 ? (long)number : 0;
}

static bool next_flag(struct points_reader *reader)
{
    enum json_token token = json_scan_next(reader->scan);
    json_scan_skip(reader->scan, token);
    return token == JSON_TOKEN_TRUE;
}

static bool enter(struct points_reader *reader, enum json_token wanted)
{
    enum json_token token = json_scan_next(reader->scan);
    if (token != wanted)
        json_scan_skip(reader->scan, token);
    return token == wanted;
}

static const char *next_key(struct points_reader *reader)
{
    return json_scan_next(reader->scan) == JSON_TOKEN_KEY ? json_scan_text(reader->scan, NULL) : NULL;
}

static const char *next_conditions(struct points_reader *reader)
{
    struct strbuf *lines = &reader->conditions;
    if (!enter(reader, JSON_TOKEN_OBJECT))
        return NULL;
    strbuf_truncate(lines, 0);
    for (const char *key; (key = next_key(reader));) {
        strbuf_add_item(lines, "\n", key);
        strbuf_add_char(lines, '=');
        const char *value = next_text(reader);
        strbuf_add(lines, value ? value : "");
    }
    return share(reader->history, strbuf_text(lines), lines->length);
}

static bool is_hex(const char *text, size_t shortest, size_t longest)
{
    size_t length = text ? strspn(text, "0123456789abcdef") : 0;
    return text && length >= shortest && length <= longest && !text[length];
}

static void require(struct points_reader *reader, bool holds, const char *key)
{
    if (!holds && !reader->lacking)
        reader->lacking = key;
}

static void read_point_key(struct points_reader *reader, const char *key, struct history_point *point)
{
    if (!strcmp(key, "case"))
        point->name = next_shared(reader);
    else if (!strcmp(key, "metric"))
        point->metric = next_shared(reader);
    else if (!strcmp(key, "unit"))
        point->unit = next_shared(reader);
    else if (!strcmp(key, "value"))
        point->spread.median = next_number(reader);
    else if (!strcmp(key, "min"))
        point->spread.minimum = next_number(reader);
    else if (!strcmp(key, "max"))
        point->spread.maximum = next_number(reader);
    else if (!strcmp(key, "repeats"))
        point->repeats = next_count(reader);
    else if (!strcmp(key, "exact"))
        point->exact = next_flag(reader);
    else if (!strcmp(key, "summary"))
        point->summary = arena_copy(&reader->history->arena, next_text(reader));
    else if (!strcmp(key, "conditions"))
        point->conditions = next_conditions(reader);
    else
        json_scan_skip_next(reader->scan);
}

static void read_points(struct points_reader *reader, const struct history_origin *origin)
{
    enum json_token token;
    while ((token = json_scan_next(reader->scan)) == JSON_TOKEN_OBJECT) {
        struct history_point point = {origin, .spread = {NAN, NAN, NAN}};
        for (const char *key; (key = next_key(reader));)
            read_point_key(reader, key, &point);
        const struct spread *spread = &point.spread;
        require(reader, point.name, "case");
        require(reader, point.metric && point.unit, "metric");
        require(reader, spread->minimum >= 0 && spread->minimum <= spread->median && spread->median <= spread->maximum,
                "value");
        require(reader, point.repeats > 0, "repeats");
        require(reader, is_hex(point.summary, HISTORY_ID_DIGITS, HISTORY_ID_DIGITS), "summary");
        require(reader, point.conditions, "conditions");
        if (!reader->lacking && (!reader->glob || text_matches(point.name, reader->glob)))
            *VECTOR_PUSH(&reader->history->points) = point;
    }
    require(reader, token == JSON_TOKEN_END, "points");
}

/* Returns the schema, or NULL. */
static const char *read_document(struct points_reader *reader)
{
    struct arena *arena = &reader->history->arena;
    struct history_origin *origin = arena_allocate(arena, sizeof(*origin));
    const char *schema = NULL;
    bool has_points = false;
    bool entered = enter(reader, JSON_TOKEN_OBJECT);
    for (const char *key; entered && !reader->lacking && (key = next_key(reader));) {
        if (!strcmp(key, "schema")) {
            schema = next_shared(reader);
        } else if (!strcmp(key, "commit")) {
            origin->commit = arena_copy(arena, next_text(reader));
        } else if (!strcmp(key, "uncommitted")) {
            origin->uncommitted = next_flag(reader);
        } else if (!strcmp(key, "subject")) {
            const char *encoded = next_text(reader);
            AUTO_FREE char *subject = encoded ? json_bytes(encoded) : NULL;
            origin->subject = arena_copy(arena, subject);
        } else if (!strcmp(key, "committed")) {
            origin->committed = next_count(reader);
        } else if (!strcmp(key, "depth")) {
            origin->depth = next_count(reader);
        } else if (!strcmp(key, "recorded")) {
            origin->recorded = fmax(0, next_number(reader));
        } else if (strcmp(key, "points") != 0) {
            json_scan_skip_next(reader->scan);
        } else if ((has_points = enter(reader, JSON_TOKEN_ARRAY))) {
            read_points(reader, origin);
        }
    }
    require(reader, schema, "schema");
    require(reader, is_hex(origin->commit, SHORTEST_HASH, LONGEST_HASH), "commit");
    require(reader, origin->subject, "subject");
    require(reader, has_points, "points");
    return schema;
}

static bool read_file(const char *path, struct points_reader *reader, struct error *err)
{
    uint64_t size_bytes = 0;
    AUTO_CLOSE int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return false;
    reader->scan = json_scan_new(descriptor, 0, size_bytes, path);
    const char *schema = read_document(reader);
    if (!json_scan_finish(reader->scan, err))
        return false;
    if (schema && !text_equal(schema, HISTORY_SCHEMA))
        return fail(err, ERROR_INPUT, "%s is %.60s, and this version reads " HISTORY_SCHEMA, path, schema);
    return !reader->lacking || fail(err, ERROR_INPUT, "%s has no valid \"%s\"", path, reader->lacking);
}

bool history_read_file(const char *path, const char *glob, struct history *history, struct error *err)
{
    AUTO(points_reader_release) struct points_reader reader = {.history = history, .glob = glob};
    size_t count = history->points.count;
    bool is_whole = read_file(path, &reader, err);
    if (!is_whole)
        history->points.count = count;
    return is_whole;
}

void history_read(const char *folder, const char *glob, struct history *out)
{
    AUTO_FREE char *root = path_join(folder, HISTORY_POINTS);
    AUTO_STRVEC names = {0};
    struct error why = {0};
    string_replace(&out->folder, folder);
    if (path_exists(root) && !tree_list_files(root, &names, &why))
        message_warning("%s", why.message);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(root, *name);
        if (text_ends_with(*name, ".json") && !history_read_file(path, glob, out, &why))
            message_warning("passing over a file of the history: %s", why.message);
    }
}
