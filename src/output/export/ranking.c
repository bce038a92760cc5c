/* The table of cases as index.csv and index.json. The latter is read back, since only the run that wrote it knows how
 * each case's steps and gate ended. */
#include "output/export/export.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "output/escape.h"
#include "profile/summary.h"

#include <math.h>

void export_ranking_csv(FILE *stream, const struct ranking *ranking)
{
    fputs("name,group,status,backend,kernel,metric,unit,limiting_unit,median,min,max,repeats,spread_pct,rank,ratio,"
          "limiting_pct,reason,total,measured_launches,launches,date,commit\n",
          stream);
    VECTOR_EACH (row, &ranking->rows) {
        const char *texts[] = {row->about.name, row->about.group, row->about.status, row->backend,
                               row->kernel,     row->metric,      row->unit,         row->limiter.unit};
        const double numbers[] = {row->spread.median,  row->spread.minimum,
                                  row->spread.maximum, row->metric ? (double)row->repeats : (double)NAN,
                                  row->spread_pct,     row->rank > 0 ? (double)row->rank : (double)NAN,
                                  row->ratio,          row->limiter.percent};
        AUTO_STRBUF line = {0};
        for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
            escape_csv(&line, texts[i]);
            strbuf_add_char(&line, ',');
        }
        for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
            strbuf_format(&line, "%s,", figure_plain(numbers[i]).text);
        escape_csv(&line, row->about.reason);
        strbuf_format(&line, ",%s,%s,%s,", figure_plain(row->total).text,
                      figure_plain(row->metric ? (double)row->coverage.measured : (double)NAN).text,
                      figure_plain(row->coverage.launched >= 0 ? (double)row->coverage.launched : (double)NAN).text);
        escape_csv(&line, row->about.date.time);
        strbuf_add_char(&line, ',');
        escape_csv(&line, row->about.date.commit);
        fprintf(stream, "%s\n", line.data);
    }
}

static json_t *row_to_json(const struct ranking_row *row)
{
    json_t *object = json_object();
    json_put_text(object, "name", row->about.name);
    json_put_text(object, "group", row->about.group);
    json_put_text(object, "status", row->about.status);
    json_put_text(object, "reason", row->about.reason);
    json_put_text(object, "link", row->about.link);
    json_put(object, "failed", json_boolean(row->about.failed));
    json_put_text(object, "log", row->about.log);
    json_put_text(object, "log_link", row->about.log_link);
    json_put_text(object, "date", row->about.date.time);
    json_put_text(object, "commit", row->about.date.commit);
    json_put(object, "modified", json_boolean(row->about.date.modified));
    json_put_text(object, "backend", row->backend);
    json_put_text(object, "chip", row->chip);
    json_put_text(object, "kernel", row->kernel);
    json_put(object, "kernel_count", json_integer((json_int_t)row->kernel_count));
    json_put_text(object, "metric", row->metric);
    json_put_text(object, "unit", row->unit);
    json_put(object, "median", json_quantity(row->spread.median));
    json_put(object, "min", json_quantity(row->spread.minimum));
    json_put(object, "max", json_quantity(row->spread.maximum));
    json_put(object, "total", json_quantity(row->total));
    json_put(object, "coverage", row->metric ? summary_coverage(row->coverage) : NULL);
    json_put(object, "repeats", row->metric ? json_integer((json_int_t)row->repeats) : NULL);
    json_put(object, "spread_pct", json_quantity(row->spread_pct));
    json_put(object, "rank", row->rank > 0 ? json_integer(row->rank) : NULL);
    json_put(object, "ratio", json_quantity(row->ratio));
    json_put(object, "limiter", summary_limiter(&row->limiter));
    return object;
}

json_t *export_ranking_json(const struct ranking *ranking)
{
    json_t *cases = json_array();
    VECTOR_EACH (row, &ranking->rows)
        json_array_append_new(cases, row_to_json(row));
    return json_pack("{ss so}", "schema", RANKING_SCHEMA, "cases", cases);
}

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
    const json_t *coverage = json_object_get(item, "coverage");
    double total = json_get_double(item, "total");
    return (struct ranking_row){
        .about = {text_of(arena, item, "name"), text_of(arena, item, "group"), text_of(arena, item, "status"),
                  text_of(arena, item, "reason"), text_of(arena, item, "link"), json_get_bool(item, "failed"),
                  .log = text_of(arena, item, "log"), .log_link = text_of(arena, item, "log_link"),
                  .date = {text_of(arena, item, "date"), text_of(arena, item, "commit"),
                           json_get_bool(item, "modified")}},
        .backend = text_of(arena, item, "backend"),
        .chip = text_of(arena, item, "chip"),
        .kernel = text_of(arena, item, "kernel"),
        .kernel_count = count_of(item, "kernel_count"),
        .metric = text_of(arena, item, "metric"),
        .unit = text_of(arena, item, "unit"),
        .spread = {json_get_double(item, "median"), json_get_double(item, "min"), json_get_double(item, "max")},
        .total = isnan(total) ? json_get_double(item, "median") : total,
        .coverage = {json_get_long(coverage, "measured", 0), json_get_long(coverage, "launched", -1), 0},
        .repeats = count_of(item, "repeats"),
        .spread_pct = json_get_double(item, "spread_pct"),
        .limiter = {text_of(arena, limiter, "unit"), json_get_double(limiter, "percent"),
                    text_of(arena, limiter, "verdict")},
        .competes = json_get_text(item, "metric") && json_get_long(item, "rank", -1) > 0,
        .rank = -1,
        .ratio = NAN,
    };
}

json_t *exported_ranking_open(const char *path)
{
    struct error ignored = {0};
    json_auto_t *document = NULL;
    bool is_ranking = text_matches(path_name(path), "index*.json") && json_read_file(path, &document, &ignored) &&
                      text_equal(json_get_text(document, "schema"), RANKING_SCHEMA);
    return is_ranking ? STEAL(&document) : NULL;
}

bool exported_ranking_read(struct ranking *ranking, const json_t *document, const char *name, struct error *err)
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
