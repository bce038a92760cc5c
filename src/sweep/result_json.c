#include "base/figure.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "format/expression.h"
#include "profile/summary.h"
#include "sweep/grid.h"
#include "sweep/result.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* A number only if it reads back as the same text, so 007 and 1.50 stay strings. */
static json_t *value_to_json(const char *text)
{
    struct expression_value value = expression_value_of(text);
    bool is_plain = value.kind != EXPRESSION_TEXT && text_equal(figure_plain(value.real).text, text);
    return is_plain ? json_quantity(value.real) : json_text(text);
}

json_t *sweep_values_to_json(const struct sweep_result *result, const char *const *texts)
{
    json_t *values = json_object();
    for (size_t i = 0; i < result->names.count && texts[i]; i++)
        json_put(values, result->names.items[i], value_to_json(texts[i]));
    return values;
}

static void put_if_known(json_t *object, const char *key, double value)
{
    if (isfinite(value))
        json_put(object, key, json_quantity(value));
}

static void put_if_said(json_t *object, const char *key, const char *text)
{
    if (text)
        json_put_text(object, key, text);
}

static json_t *point_to_json(const struct sweep_result *result, const struct result_point *point)
{
    json_t *object = json_pack("{so ss so}", "parameters", sweep_values_to_json(result, point->texts), "status",
                               point_status(point), "value", json_quantity(point->value));
    put_if_said(object, "reason", point->reason);
    if (point->is_twin)
        json_put(object, "identical", json_true());
    return object;
}

static void put_details(json_t *object, const struct sweep_result *result, const struct shape_result *shape)
{
    put_if_known(object, "min", shape->value.minimum);
    put_if_known(object, "max", shape->value.maximum);
    json_put(object, "coverage", summary_coverage(shape->coverage));
    put_if_known(object, "flops", shape->flops);
    put_if_known(object, "bytes", shape->bytes);
    put_if_known(object, "tflop_per_s", shape_teraflops(result, shape));
    put_if_known(object, "gb_per_s", shape_gigabytes(result, shape));
    put_if_known(object, "reference_value", shape->reference_value);
    put_if_known(object, "speedup", shape->reference_value / shape->value.median);
    if (shape->ties.count)
        json_put(object, "tied_with", json_array());
    VECTOR_EACH (tie, &shape->ties)
        json_array_append_new(json_object_get(object, "tied_with"), sweep_values_to_json(result, *tie));
    if (shape->definitions.count)
        json_put(object, "definitions", summary_texts(&shape->definitions));
    if (shape->variant.count)
        json_put(object, "variant", summary_texts(&shape->variant));
    put_if_said(object, "report", shape->report);
    put_if_said(object, "verdict", shape->verdict);
    put_if_said(object, "advice", shape->advice);
    put_if_said(object, "gate", shape->gate);
}

static json_t *shapes_to_json(const struct sweep_result *result, bool solved, bool as_baseline)
{
    json_t *shapes = json_array();
    VECTOR_EACH (shape, &result->shapes) {
        if (solved != !isnan(shape->value.median))
            continue;
        json_t *object = json_pack("{so}", "parameters", sweep_values_to_json(result, shape->texts));
        put_if_known(object, "value", shape->value.median);
        put_if_said(object, "reason", shape->reason);
        if (solved && !as_baseline)
            put_details(object, result, shape);
        if (shape->summary)
            json_put_shared(object, "summary", shape->summary);
        json_array_append_new(shapes, object);
    }
    return shapes;
}

json_t *sweep_result_to_json(const struct sweep_result *result, bool as_baseline)
{
    json_t *swept = json_array();
    json_t *tuned = json_array();
    for (size_t i = 0; i < result->names.count; i++)
        json_array_append_new(i < result->swept_count ? swept : tuned, json_text(result->names.items[i]));
    json_t *document = json_pack("{ss so so so so so so}", "schema", SWEEP_SCHEMA, "name", json_text(result->name),
                                 "backend", json_text(result->backend), "chip", json_text(result->chip), "metric",
                                 json_text(result->metric), "swept", swept, "tuned", tuned);
    if (!as_baseline) {
        size_t count = 0;
        json_t *points = json_array();
        VECTOR_EACH (point, &result->points)
            json_array_append_new(points, point_to_json(result, point));
        put_if_said(document, "group", result->group);
        put_if_known(document, "budget", result->budget ? (double)result->budget : (double)NAN);
        put_if_known(document, "seed", result->budget ? (double)result->seed : (double)NAN);
        put_if_said(document, "reference", result->reference);
        put_if_known(document, "geomean_speedup", sweep_mean_speedup(result, &count));
        json_put(document, "warnings", summary_texts(&result->warnings));
        json_put(document, "points", points);
        json_put(document, "without_best", shapes_to_json(result, false, false));
    }
    json_put(document, "best", shapes_to_json(result, true, as_baseline));
    return document;
}

static char *file_of(const char *path)
{
    return path_is_folder(path) ? path_join(path, SWEEP_FILE) : xstrdup(path);
}

enum { PEEKED_BYTES = 512 };

static bool names_schema(int descriptor, off_t offset)
{
    static const char schema[] = "\"msopprof-sweep/";
    char bytes[PEEKED_BYTES];
    ssize_t length = pread(descriptor, bytes, sizeof(bytes), offset);
    return length > 0 && memmem(bytes, (size_t)length, schema, strlen(schema));
}

bool sweep_result_is_at(const char *path)
{
    AUTO_FREE char *file = file_of(path);
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(file, &ignored);
    /* We write the schema first. A tool that sorts the keys puts it near the end. */
    return descriptor >= 0 && (text_equal(path_name(file), SWEEP_FILE) || names_schema(descriptor, 0) ||
                               names_schema(descriptor, lseek(descriptor, -PEEKED_BYTES, SEEK_END)));
}

static const char *text_at(struct sweep_result *result, const json_t *object, const char *key)
{
    AUTO_FREE char *bytes = json_get_bytes(object, key);
    return arena_copy(&result->arena, bytes);
}

static void texts_at(struct sweep_result *result, const json_t *object, const char *key, text_list *out)
{
    AUTO_STRVEC texts = {0};
    json_get_texts(object, key, &texts);
    VECTOR_EACH (text, &texts)
        *ARENA_PUSH(&result->arena, out) = arena_copy(&result->arena, *text);
}

/* NULL if one of the first `count` is missing. */
static const char **read_values(struct sweep_result *result, const json_t *values, size_t count)
{
    const char **texts = arena_allocate(&result->arena, result->names.count * sizeof(*texts));
    for (size_t i = 0; i < count; i++) {
        double number = json_get_double(values, result->names.items[i]);
        texts[i] = isnan(number) ? text_at(result, values, result->names.items[i])
                                 : arena_copy(&result->arena, figure_plain(number).text);
        if (!texts[i])
            return NULL;
    }
    return texts;
}

static bool read_point(struct sweep_result *result, const json_t *object)
{
    struct result_point point = {read_values(result, json_object_get(object, "parameters"), result->names.count),
                                 json_get_double(object, "value"), text_at(result, object, "reason"),
                                 json_get_bool(object, "identical")};
    if (!point.reason && !text_equal(json_get_text(object, "status"), "ok"))
        point.reason = "no reason was recorded";
    *ARENA_PUSH(&result->arena, &result->points) = point;
    return point.texts && (point.reason || point.value > 0);
}

static bool read_unsolved(struct sweep_result *result, const json_t *object)
{
    const char **texts = read_values(result, json_object_get(object, "parameters"), result->swept_count);
    sweep_result_add_shape(result, texts)->reason = text_at(result, object, "reason");
    return texts != NULL;
}

static bool read_best(struct sweep_result *result, const json_t *object)
{
    struct shape_result *shape =
        sweep_result_add_shape(result, read_values(result, json_object_get(object, "parameters"), result->names.count));
    const json_t *coverage = json_object_get(object, "coverage");
    shape->value = (struct spread){json_get_double(object, "value"), json_get_double(object, "min"),
                                   json_get_double(object, "max")};
    shape->coverage.measured = json_get_long(coverage, "measured", 0);
    shape->coverage.launched = json_get_long(coverage, "launched", -1);
    shape->flops = json_get_double(object, "flops");
    shape->bytes = json_get_double(object, "bytes");
    shape->reference_value = json_get_double(object, "reference_value");
    texts_at(result, object, "definitions", &shape->definitions);
    texts_at(result, object, "variant", &shape->variant);
    shape->summary = json_incref(json_object_get(object, "summary"));
    shape->report = text_at(result, object, "report");
    shape->verdict = text_at(result, object, "verdict");
    shape->advice = text_at(result, object, "advice");
    shape->gate = text_at(result, object, "gate");
    size_t index = 0;
    json_t *tie = NULL;
    json_array_foreach (json_object_get(object, "tied_with"), index, tie)
        if (!(*ARENA_PUSH(&result->arena, &shape->ties) = read_values(result, tie, result->names.count)))
            return false;
    return shape->texts && shape->value.median > 0 && result->metric;
}

static bool read_list(struct sweep_result *result, const json_t *document, const char *key,
                      bool (*read_one)(struct sweep_result *, const json_t *), struct error *err)
{
    size_t index = 0;
    json_t *object = NULL;
    json_array_foreach (json_object_get(document, key), index, object)
        if (!read_one(result, object))
            return fail(err, ERROR_INPUT, "%s[%zu] lacks a parameter or its figure; write the file again", key, index);
    return true;
}

bool sweep_result_read(const char *path, struct sweep_result *out, struct error *err)
{
    AUTO_FREE char *file = file_of(path);
    json_auto_t *document = NULL;
    if (!json_read_file(file, &document, err))
        return false;
    json_get_texts(document, "swept", &out->names);
    out->swept_count = out->names.count;
    json_get_texts(document, "tuned", &out->names);
    out->name = text_at(out, document, "name");
    if (!text_equal(json_get_text(document, "schema"), SWEEP_SCHEMA) || !out->name || !out->names.count ||
        out->names.count > GRID_AXIS_LIMIT || !json_is_array(json_object_get(document, "best")))
        return fail(err, ERROR_INPUT,
                    "%s is not a sweep: expected the schema " SWEEP_SCHEMA ", with name, swept, tuned and best", file);
    out->group = text_at(out, document, "group");
    out->reference = text_at(out, document, "reference");
    out->backend = text_at(out, document, "backend");
    out->chip = text_at(out, document, "chip");
    out->metric = text_at(out, document, "metric");
    out->budget = json_get_long(document, "budget", 0);
    out->seed = json_get_long(document, "seed", 0);
    texts_at(out, document, "warnings", &out->warnings);
    if (!read_list(out, document, "points", read_point, err) || !read_list(out, document, "best", read_best, err) ||
        !read_list(out, document, "without_best", read_unsolved, err))
        return fail_within(err, "%s", file);
    sweep_result_name_shapes(out);
    return true;
}
