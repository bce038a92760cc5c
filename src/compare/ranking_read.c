/* A ranked table as a run recorded it, which alone knows how each case's steps and gate ended. */
#include "compare/ranking.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

static const char *text_of(struct arena *arena, const json_t *object, const char *key)
{
    AUTO_FREE char *text = json_get_bytes(object, key);
    return arena_copy(arena, text);
}

static size_t count_of(const json_t *object, const char *key)
{
    long count = json_get_long(object, key, 0);
    return count > 0 ? (size_t)count : 0;
}

static struct ranking_row read_row(struct arena *arena, const json_t *item)
{
    const json_t *limiter = json_object_get(item, "limiter");
    return (struct ranking_row){
        .about = {text_of(arena, item, "name"), text_of(arena, item, "group"), text_of(arena, item, "status"),
                  text_of(arena, item, "reason"), text_of(arena, item, "link"), json_get_bool(item, "failed")},
        .backend = text_of(arena, item, "backend"),
        .kernel = text_of(arena, item, "kernel"),
        .kernel_count = count_of(item, "kernel_count"),
        .metric = text_of(arena, item, "metric"),
        .unit = text_of(arena, item, "unit"),
        .spread = {json_get_double(item, "median"), json_get_double(item, "min"), json_get_double(item, "max")},
        .repeats = count_of(item, "repeats"),
        .spread_pct = json_get_double(item, "spread_pct"),
        .limiter = {text_of(arena, limiter, "unit"), json_get_double(limiter, "percent"),
                    text_of(arena, limiter, "verdict")},
        .rank = -1,
        .ratio = json_get_double(item, "ratio"),
    };
}

json_t *ranking_open(const char *path)
{
    struct error ignored = {0};
    json_auto_t *document = NULL;
    bool is_ranking = text_matches(path_name(path), "index*.json") && json_read_file(path, &document, &ignored) &&
                      text_equal(json_get_text(document, "schema"), RANKING_SCHEMA);
    return is_ranking ? STEAL(&document) : NULL;
}

bool ranking_add_recorded(struct ranking *ranking, const json_t *document, const char *name, struct error *err)
{
    const json_t *cases = json_object_get(document, "cases");
    if (!json_array_size(cases))
        return fail(err, ERROR_INPUT, "%s lists no case; build the profile target again", name);
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (cases, index, item) {
        if (!json_get_text(item, "name") || !json_get_text(item, "status"))
            return fail(err, ERROR_INPUT, "%s: cases[%zu] has no name or no status; build the profile target again",
                        name, index);
        if (json_get_text(item, "metric") && !json_is_number(json_object_get(item, "median")))
            return fail(err, ERROR_INPUT, "%s: cases[%zu].median is not a number; build the profile target again", name,
                        index);
        struct ranking_row row = read_row(&ranking->arena, item);
        *ARENA_PUSH(&ranking->arena, &ranking->rows) = row;
    }
    return true;
}
