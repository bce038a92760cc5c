#include "sweep/result.h"

#include "base/text.h"
#include "sweep/space.h"

#include <ctype.h>
#include <math.h>

enum { KEY_LIMIT_BYTES = 100 };

struct shape_result *sweep_result_add_shape(struct sweep_result *result, const char **texts)
{
    struct shape_result *shape = ARENA_PUSH(&result->arena, &result->shapes);
    *shape = (struct shape_result){.texts = texts, .value = spread_of(NULL, 0), .coverage.launched = -1};
    shape->flops = shape->bytes = shape->reference_value = NAN;
    return shape;
}

void sweep_result_name_shapes(struct sweep_result *result)
{
    AUTO_INTERN keys = {0};
    VECTOR_EACH (shape, &result->shapes) {
        AUTO_FREE char *label = sweep_shape_label(result, shape->texts);
        AUTO_STRBUF key = {0};
        for (const char *at = label; *at && key.length < KEY_LIMIT_BYTES; at++)
            strbuf_add_char(&key, isalnum((unsigned char)*at) ? *at : '_');
        size_t count = keys.keys.count;
        while (intern_add_text(&keys, strbuf_text(&key)) < count)
            strbuf_format(&key, "_%zu", count + 1);
        shape->key = arena_copy(&result->arena, strbuf_text(&key));
    }
}

void sweep_result_release(struct sweep_result *result)
{
    VECTOR_EACH (shape, &result->shapes)
        json_decref(shape->summary);
    strvec_release(&result->names);
    arena_release(&result->arena);
    *result = (struct sweep_result){0};
}

bool sweep_is_tuned(const struct sweep_result *result)
{
    return result->swept_count < result->names.count;
}

char *sweep_shape_label(const struct sweep_result *result, const char *const *texts)
{
    return values_label(result->names.items, texts, 0, result->swept_count);
}

char *sweep_tuned_label(const struct sweep_result *result, const char *const *texts)
{
    return values_label(result->names.items, texts, result->swept_count, result->names.count);
}

const char *point_status(const struct result_point *point)
{
    return !point->reason ? "ok" : isnan(point->value) ? "failed" : "partial";
}

static double per_microsecond(const struct sweep_result *result, const struct shape_result *shape, double work)
{
    return result->metric && text_equal(metric_unit(result->metric), "us") ? work / shape->value.median : (double)NAN;
}

double shape_teraflops(const struct sweep_result *result, const struct shape_result *shape)
{
    return per_microsecond(result, shape, shape->flops) / 1e6;
}

double shape_gigabytes(const struct sweep_result *result, const struct shape_result *shape)
{
    return per_microsecond(result, shape, shape->bytes) / 1e3;
}

/* NULL if `of` lacks one of the parameters. */
static char *lookup_key(const struct sweep_result *in, const struct sweep_result *of, const char *const *texts)
{
    AUTO_STRBUF key = {0};
    for (size_t i = 0; i < in->swept_count; i++) {
        size_t own = 0;
        while (own < of->swept_count && !text_equal(of->names.items[own], in->names.items[i]))
            own++;
        if (own == of->swept_count)
            return NULL;
        strbuf_format(&key, "%s\n", texts[own]);
    }
    return strbuf_detach(&key);
}

struct shape_index shape_index_make(const struct sweep_result *in)
{
    struct shape_index index = {.in = in};
    for (size_t i = 0; i < in->shapes.count; i++) {
        AUTO_FREE char *key = lookup_key(in, in, in->shapes.items[i].texts);
        /* An edited file may have a shape twice. The second keeps its number under a key that nothing asks for. */
        if (intern_add_text(&index.labels, key) < i)
            intern_add(&index.labels, &i, sizeof(i));
    }
    return index;
}

const struct shape_result *shape_index_find(const struct shape_index *index, const struct sweep_result *of,
                                            const char *const *texts)
{
    AUTO_FREE char *key = lookup_key(index->in, of, texts);
    size_t found = key ? intern_find_text(&index->labels, key) : INTERN_ABSENT;
    return found == INTERN_ABSENT ? NULL : &index->in->shapes.items[found];
}

void shape_index_release(struct shape_index *index)
{
    intern_release(&index->labels);
}

bool coverages_are_alike(struct coverage left, struct coverage right)
{
    return (!coverage_is_partial(left) && !coverage_is_partial(right)) ||
           (left.measured == right.measured && left.launched == right.launched);
}

void sweep_result_refer(struct sweep_result *result, const struct sweep_result *reference)
{
    AUTO_SHAPE_INDEX index = shape_index_make(reference);
    bool comparable = text_equal(result->backend, reference->backend) && text_equal(result->chip, reference->chip) &&
                      text_equal(result->metric, reference->metric);
    size_t lacking = 0;
    bool is_uncounted = false;
    result->reference = arena_copy(&result->arena, reference->name);
    VECTOR_EACH (shape, &result->shapes) {
        const struct shape_result *twin = shape_index_find(&index, result, shape->texts);
        bool has_ratio = comparable && twin && coverages_are_alike(shape->coverage, twin->coverage);
        shape->reference_value = has_ratio ? twin->value.median : (double)NAN;
        is_uncounted |= has_ratio && twin->coverage.measured == 1 && twin->coverage.launched < 0;
        lacking += isnan(shape->reference_value) && !isnan(shape->value.median);
    }
    if (is_uncounted)
        *ARENA_PUSH(&result->arena, &result->warnings) =
            arena_format(&result->arena,
                         "each figure of %s is of one launch, and others were not counted; measure it with "
                         "--count-launches on, to be sure of the ratios",
                         reference->name);
    if (lacking)
        *ARENA_PUSH(&result->arena, &result->warnings) = arena_format(
            &result->arena, "%zu of %zu shapes have no ratio to %s: %s", lacking, result->shapes.count, reference->name,
            comparable || !reference->metric
                ? "it has no figure for them, or the two measured unlike parts of their launches"
                : "it was measured with another back end, chip or metric");
}

double sweep_mean_speedup(const struct sweep_result *result, size_t *count)
{
    double sum = 0;
    *count = 0;
    VECTOR_EACH (shape, &result->shapes) {
        double speedup = shape->reference_value / shape->value.median;
        sum += speedup > 0 ? log(speedup) : 0;
        *count += speedup > 0;
    }
    return *count ? exp(sum / (double)*count) : (double)NAN;
}
