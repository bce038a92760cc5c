#include "history/store.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "history/conditions.h"
#include "profile/summary.h"

#include <stdlib.h>
#include <string.h>

enum { SUMMARY_LIMIT_BYTES = 256 << 20 };

char *history_folder_of(const struct build_tree *tree)
{
    const char *named = getenv("MSOPPROF_HISTORY");
    if (named && *named)
        return path_resolve(tree->source_root, named);
    /* A case may have taken the name. */
    AUTO_FREE char *rival = path_join(tree->folder, "history.case");
    return path_join(tree->results_folder, path_exists(rival) ? "_history" : "history");
}

static char *summary_path(const char *folder, const char *id)
{
    return xasprintf("%s/summaries/%.2s/%s.json", folder, id, id);
}

static bool read_summary(const char *path, const char *id, struct strbuf *out, struct error *err)
{
    return file_read(path, SUMMARY_LIMIT_BYTES, out, err) &&
           (text_starts_with(hash_bytes(strbuf_text(out), out->length).hex, id) ||
            fail(err, ERROR_INPUT, "%s is damaged: its content does not match its name", path));
}

bool history_open_summary(const char *folder, const struct history_point *point, struct profile **out,
                          struct error *err)
{
    AUTO_FREE char *path = summary_path(folder, point->summary);
    AUTO_STRBUF text = {0};
    json_auto_t *summary = NULL;
    return read_summary(path, point->summary, &text, err) &&
           (!out || (json_read_bytes(text.data, text.length, path, &summary, err) &&
                     summary_to_profile(summary, path, out, err)));
}

bool history_add_point(const char *folder, const char *name, const char *conditions, const struct profile *profile,
                       const char *summary, json_t *points, struct error *err)
{
    AUTO_FREE char *id = xstrndup(hash_bytes(summary, strlen(summary)).hex, HISTORY_ID_DIGITS);
    AUTO_FREE char *path = summary_path(folder, id);
    AUTO_STRBUF kept = {0};
    struct error absent;
    if (!read_summary(path, id, &kept, &absent) &&
        !(tree_create_parent(path, err) && file_write(path, summary, strlen(summary), err)))
        return false;
    const struct metric *total = profile_total(profile);
    struct spread spread = metric_spread(total);
    json_array_append_new(points,
                          json_pack("{so so so so so so sI sb ss so}", "case", json_text(name), "metric",
                                    json_text(total->name), "unit", json_text(total->unit), "value",
                                    json_quantity(spread.median), "min", json_quantity(spread.minimum), "max",
                                    json_quantity(spread.maximum), "repeats", (json_int_t)total->samples.count, "exact",
                                    profile->exact, "summary", id, "conditions", conditions_to_json(conditions)));
    return true;
}

static void add_points(struct strbuf *out, const json_t *points)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        AUTO_FREE char *line = json_dumps(json_array_get(points, i), JSON_COMPACT | JSON_REAL_PRECISION(15));
        strbuf_format(out, "%s\n%s", i ? "," : "", line);
    }
}

char *history_points_path(const char *folder, const struct history_origin *origin, const json_t *points)
{
    AUTO_STRBUF text = {0};
    strbuf_add(&text, origin->uncommitted ? "uncommitted" : "committed");
    add_points(&text, points);
    return xasprintf("%s/" HISTORY_POINTS "/%.2s/%s-%.16s.json", folder, origin->commit, origin->commit,
                     hash_bytes(text.data, text.length).hex);
}

bool history_write_points(const char *path, const struct history_origin *origin, const json_t *points,
                          struct error *err)
{
    json_auto_t *head =
        json_pack("{ss ss sb so sI sI sf}", "schema", HISTORY_SCHEMA, "commit", origin->commit, "uncommitted",
                  origin->uncommitted, "subject", json_text(origin->subject), "committed",
                  (json_int_t)origin->committed, "depth", (json_int_t)origin->depth, "recorded", origin->recorded);
    AUTO_FREE char *line = json_dumps(head, JSON_COMPACT | JSON_REAL_PRECISION(13));
    AUTO_STRBUF text = {0};
    strbuf_format(&text, "%.*s,\"points\":[", (int)strlen(line) - 1, line);
    add_points(&text, points);
    strbuf_add(&text, "\n]}\n");
    return tree_create_parent(path, err) && file_write(path, text.data, text.length, err);
}

bool history_point_outranks(const struct history_point *point, const struct history_point *other)
{
    if (point->repeats != other->repeats && !(point->exact && other->exact))
        return point->repeats > other->repeats;
    if (point->origin->recorded != other->origin->recorded)
        return point->origin->recorded > other->origin->recorded;
    return strcmp(point->summary, other->summary) > 0;
}

const struct history_point *history_find(const struct history *history, const char *commit, const char *name,
                                         const char *conditions)
{
    const struct history_point *best = NULL;
    VECTOR_EACH (point, &history->points)
        if (text_equal(point->origin->commit, commit) && !point->origin->uncommitted && text_equal(point->name, name) &&
            text_equal(point->conditions, conditions) && (!best || history_point_outranks(point, best)))
            best = point;
    return best;
}

void history_release(struct history *history)
{
    free(history->folder);
    free(history->points.items);
    intern_release(&history->texts);
    arena_release(&history->arena);
    *history = (struct history){0};
}
