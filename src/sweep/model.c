#include "sweep/model.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum trait { TRAIT_DIFFERS, TRAIT_RANK, TRAIT_POWER, TRAIT_COUNT };
enum { WEIGHTS_TRIED_PER_FIT = 6 };

/* The part of the variance that is taken to come from each parameter alone, and not from their combination. */
#define ADDITIVE_SHARE 0.4

/* What the model knows of one value. */
struct level {
    double rank; /* from 0 to 1; 0 for all texts, which have no order */
    bool is_power;
    const double *likeness; /* to each fitted point; made on first use after a fit */
};

struct model {
    const struct grid *grid;
    struct level *levels[GRID_AXIS_LIMIT];
    /* Logarithms, about their priors: each parameter's traits, and last the noise. */
    double weights[GRID_AXIS_LIMIT * TRAIT_COUNT + 1];
    size_t next_weight;

    struct arena fitted;
    struct model_point points[MODEL_POINT_LIMIT]; /* with standardised speeds */
    size_t count;
    size_t measured_count;
    double best;
    double scale;
    double factor[MODEL_POINT_LIMIT][MODEL_POINT_LIMIT]; /* Cholesky's, of the covariance */
    double solved[MODEL_POINT_LIMIT];                    /* the speeds, divided by it */
};

struct model *model_new(const struct grid *grid)
{
    struct model *model = xcalloc(1, sizeof(*model));
    model->grid = grid;
    for (size_t i = 0; i < grid->axis_count; i++) {
        const struct axis *axis = &grid->axes[i];
        struct level *levels = model->levels[i] = xcalloc(axis->count, sizeof(*levels));
        for (size_t own = 0; own < axis->count; own++) {
            size_t below = 0;
            for (size_t other = 0; other < axis->count; other++)
                below += axis->values[other].real < axis->values[own].real;
            levels[own].rank = (double)below / fmax(1, (double)axis->count - 1);
            levels[own].is_power = axis_has_power_of_two(axis, own);
        }
    }
    return model;
}

void model_free(struct model *model)
{
    for (size_t i = 0; model && i < model->grid->axis_count; i++)
        free(model->levels[i]);
    if (model)
        arena_release(&model->fitted);
    free(model);
}

static size_t weight_count(const struct model *model)
{
    return model->grid->axis_count * TRAIT_COUNT + 1;
}

static const double *likeness_of(struct model *model, size_t axis, uint32_t index)
{
    struct level *level = &model->levels[axis][index];
    if (level->likeness)
        return level->likeness;
    const double *weights = &model->weights[axis * TRAIT_COUNT];
    /* Before any fit, two points that differ in everything are about as unlike in any number of parameters. */
    double share = 1 / (double)model->grid->axis_count;
    double differs = 0.7 * share * exp(weights[TRAIT_DIFFERS]);
    double rank = 2 * share * exp(weights[TRAIT_RANK]);
    double power = share * exp(weights[TRAIT_POWER]);
    double *likeness = arena_allocate(&model->fitted, model->count * sizeof(*likeness));
    for (size_t i = 0; i < model->count; i++) {
        const struct level *other = &model->levels[axis][model->points[i].levels.of[axis]];
        likeness[i] = other == level ? 1
                                     : exp(-differs - rank * fabs(level->rank - other->rank) -
                                           (level->is_power == other->is_power ? 0 : power));
    }
    return level->likeness = likeness;
}

/* Four sums, since the compiler may not reorder one. */
static double dot(const double *left, const double *right, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        sums[0] += left[i] * right[i];
        sums[1] += left[i + 1] * right[i + 1];
        sums[2] += left[i + 2] * right[i + 2];
        sums[3] += left[i + 3] * right[i + 3];
    }
    for (; i < count; i++)
        sums[0] += left[i] * right[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* Writes a point's covariance with the first `count` fitted ones, divided by the factor. Returns the variance left. */
static double project(struct model *model, const struct levels *levels, size_t count, double *row)
{
    double sums[MODEL_POINT_LIMIT] = {0};
    for (size_t i = 0; i < count; i++)
        row[i] = 1 - ADDITIVE_SHARE;
    for (size_t axis = 0; axis < model->grid->axis_count; axis++) {
        const double *likeness = likeness_of(model, axis, levels->of[axis]);
        for (size_t i = 0; i < count; i++) {
            row[i] *= likeness[i];
            sums[i] += likeness[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        row[i] += ADDITIVE_SHARE * sums[i] / (double)model->grid->axis_count;
    for (size_t i = 0; i < count; i++)
        row[i] = (row[i] - dot(model->factor[i], row, i)) / model->factor[i][i];
    return fmax(1 - dot(row, row, count), 1e-12);
}

/* Factors the covariance for the present weights, and returns the logarithm of how probable they are. A point that is
 * still being measured is taken to give what is predicted: that leaves the means alone, and keeps the next choice away
 * from it. */
static double factorise(struct model *model)
{
    arena_release(&model->fitted);
    for (size_t axis = 0; axis < model->grid->axis_count; axis++)
        for (size_t i = 0; i < model->grid->axes[axis].count; i++)
            model->levels[axis][i].likeness = NULL;
    double noise = 1e-3 * exp(2 * model->weights[weight_count(model) - 1]);
    double log_determinant = 0;
    for (size_t i = 0; i < model->count; i++) {
        double *row = model->factor[i];
        row[i] = sqrt(project(model, &model->points[i].levels, i, row) + noise);
        bool measured = i < model->measured_count;
        model->solved[i] = measured ? (model->points[i].speed - dot(row, model->solved, i)) / row[i] : 0;
        log_determinant += measured ? log(row[i]) : 0;
    }
    double count = (double)model->measured_count;
    model->scale = sqrt((dot(model->solved, model->solved, model->count) + 1) / (count + 1));
    return -count * log(model->scale) - log_determinant - dot(model->weights, model->weights, weight_count(model)) / 2;
}

static void standardise(struct model *model)
{
    double count = (double)model->measured_count;
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < model->measured_count; i++)
        mean += model->points[i].speed / count;
    for (size_t i = 0; i < model->measured_count; i++)
        variance += pow(model->points[i].speed - mean, 2) / count;
    model->best = 0;
    for (size_t i = 0; i < model->measured_count; i++) {
        double *speed = &model->points[i].speed;
        *speed = variance > 0 ? (*speed - mean) / sqrt(variance) : 0;
        model->best = fmax(model->best, *speed);
    }
}

void model_fit(struct model *model, const struct model_point *points, size_t count)
{
    memcpy(model->points, points, count * sizeof(*points));
    model->count = count;
    model->measured_count = 0;
    while (model->measured_count < count && !isnan(points[model->measured_count].speed))
        model->measured_count++;
    standardise(model);

    double highest = factorise(model);
    for (size_t tried = 0; tried < WEIGHTS_TRIED_PER_FIT; tried++) {
        double *weight = &model->weights[model->next_weight++ % weight_count(model)];
        double start = *weight;
        for (int direction = 1; direction >= -1 && *weight == start; direction -= 2) {
            *weight = start + 0.5 * direction;
            double probability = factorise(model);
            *weight = probability > highest ? *weight : start;
            highest = fmax(highest, probability);
        }
    }
    factorise(model);
}

double model_promise(struct model *model, const struct levels *levels)
{
    double row[MODEL_POINT_LIMIT];
    double deviation = model->scale * sqrt(project(model, levels, model->count, row));
    double gain = (dot(row, model->solved, model->count) - model->best) / deviation;
    return deviation * (gain * erfc(-gain / M_SQRT2) / 2 + exp(-gain * gain / 2) / sqrt(2 * M_PI));
}
