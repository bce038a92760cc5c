#include "sweep/effects.h"

#include <math.h>

static int by_number(const void *left, const void *right)
{
    double gap =
        expression_value_of(*(const char *const *)left).real - expression_value_of(*(const char *const *)right).real;
    return (gap > 0) - (gap < 0);
}

static void find_levels(const struct sweep_result *result, size_t name, struct effects *out)
{
    text_list *values = &out->values[name];
    AUTO_INTERN seen = {0};
    AUTO_INTERN sorted = {0};
    bool are_numbers = true;
    VECTOR_EACH (point, &result->points) {
        if (intern_add_text(&seen, point->texts[name]) < values->count)
            continue;
        *ARENA_PUSH(&out->arena, values) = point->texts[name];
        are_numbers &= expression_value_of(point->texts[name]).kind != EXPRESSION_TEXT;
    }
    if (are_numbers)
        VECTOR_SORT(values, by_number);
    VECTOR_EACH (value, values)
        intern_add_text(&sorted, *value);
    for (size_t i = 0; i < result->points.count; i++)
        out->points.items[i].levels.of[name] = (uint32_t)intern_find_text(&sorted, result->points.items[i].texts[name]);
}

static void score(const struct sweep_result *result, struct effects *out)
{
    AUTO_SHAPE_INDEX index = shape_index_make(result);
    AUTO_FREE double *fastest = xcalloc(result->shapes.count + 1, sizeof(*fastest));
    bool is_tuned = sweep_is_tuned(result);
    VECTOR_EACH (point, &result->points) {
        const struct shape_result *shape = shape_index_find(&index, result, point->texts);
        struct scored_point *scored = ARENA_PUSH(&out->arena, &out->points);
        double work = !shape || is_tuned ? 1 : shape->flops > 0 ? shape->flops : shape->bytes > 0 ? shape->bytes : 1;
        scored->shape = shape && is_tuned ? (size_t)(shape - result->shapes.items) : result->shapes.count;
        scored->score = point->reason ? (double)NAN : work / point->value;
        fastest[scored->shape] = fmax(fastest[scored->shape], scored->score);
    }
    VECTOR_EACH (scored, &out->points)
        scored->score /= fastest[scored->shape];
}

struct running_mean {
    double sum;
    double count;
};

/* Omega squared of a one-way analysis of variance, once each shape's own mean is taken out. */
static double importance_of(const struct effects *effects, size_t name, size_t shape_count)
{
    AUTO_FREE struct running_mean *shapes = xcalloc(shape_count + 1, sizeof(*shapes));
    AUTO_FREE struct running_mean *levels = xcalloc(effects->values[name].count, sizeof(*levels));
    double count = 0;
    double total = 0;
    VECTOR_EACH (point, &effects->points)
        if (point->score > 0)
            shapes[point->shape] =
                (struct running_mean){shapes[point->shape].sum + log(point->score), shapes[point->shape].count + 1};
    VECTOR_EACH (point, &effects->points) {
        if (!(point->score > 0))
            continue;
        double deviation = log(point->score) - shapes[point->shape].sum / shapes[point->shape].count;
        levels[point->levels.of[name]].sum += deviation;
        levels[point->levels.of[name]].count++;
        total += deviation * deviation;
        count++;
    }
    double between = 0;
    double level_count = 0;
    for (size_t i = 0; i < effects->values[name].count; i++) {
        between += levels[i].count ? levels[i].sum * levels[i].sum / levels[i].count : 0;
        level_count += levels[i].count > 0;
    }
    if (level_count < 2 || level_count == count)
        return NAN;
    double within = (total - between) / (count - level_count);
    return total > 1e-12 ? fmax(0, (between - (level_count - 1) * within) / (total + within)) : 0;
}

void effects_make(const struct sweep_result *result, struct effects *out)
{
    *out = (struct effects){.parameter_count = result->names.count};
    ARENA_RESERVE(&out->arena, &out->points, result->points.count);
    score(result, out);
    for (size_t name = 0; name < result->names.count; name++) {
        find_levels(result, name, out);
        bool is_judged = !sweep_is_tuned(result) || name >= result->swept_count;
        out->importance[name] = is_judged ? importance_of(out, name, result->shapes.count) : (double)NAN;
    }
}

void effects_map(const struct effects *effects, size_t across, size_t down, double *cells)
{
    size_t width = effects->values[across].count;
    for (size_t i = 0; i < width * effects->values[down].count; i++)
        cells[i] = NAN;
    VECTOR_EACH (point, &effects->points) {
        double *cell = &cells[point->levels.of[down] * width + point->levels.of[across]];
        *cell = fmax(*cell, isnan(point->score) ? 0 : point->score);
    }
}

void effects_release(struct effects *effects)
{
    arena_release(&effects->arena);
}
