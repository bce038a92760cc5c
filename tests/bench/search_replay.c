/* Drives the product's search with no profiler.
 *   search_replay FILE.csv FIRST_SEED SEEDS AHEAD   a recorded space: its last column is the time, empty for a failure
 *   search_replay AXES VALUES POINTS                a made-up one of VALUES ^ AXES points, half of them allowed
 * It prints the mean share of the optimum, or "-", and the longest choice of a point in ms of CPU time. */
#include "base/intern.h"
#include "format/csv.h"
#include "sweep/search.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { BUDGET = 100, VALUE_LIMIT = 1000 };

struct replay {
    struct grid grid;
    struct expression_value values[GRID_AXIS_LIMIT][VALUE_LIMIT];
    double *costs; /* by code: 0 if it is not allowed. NULL for a made-up space */
    double optimum;
    double longest_ms;
};

static bool allows(uint64_t code, void *context)
{
    const struct replay *replay = context;
    return replay->costs ? replay->costs[code] != 0 : code % 7 % 2 == 0;
}

static double cost_of(const struct replay *replay, uint64_t code)
{
    if (replay->costs)
        return replay->costs[code];
    struct levels levels = grid_levels(&replay->grid, code);
    double cost = 1;
    for (size_t i = 0; i < replay->grid.axis_count; i++)
        cost += fabs((double)levels.of[i] - (double)i);
    return cost;
}

/* `ahead` points are chosen before the oldest one's result is known. */
static double best_found(struct replay *replay, uint64_t seed, size_t budget, size_t ahead)
{
    clock_t started = clock();
    AUTO_SEARCH search = search_new(&(struct search_problem){&replay->grid, allows, replay, .seed = seed});
    AUTO_FREE double *costs = xcalloc(budget, sizeof(*costs));
    double best = INFINITY;
    uint64_t code = 0;
    for (size_t i = 0; i < budget && search_next(search, &code); i++, started = clock()) {
        replay->longest_ms = fmax(replay->longest_ms, 1000.0 * (double)(clock() - started) / CLOCKS_PER_SEC);
        best = fmin(best, costs[i] = cost_of(replay, code));
        if (i >= ahead)
            search_tell(search, costs[i - ahead]);
    }
    return best;
}

static uint32_t level_of(struct replay *replay, size_t axis, const char *text)
{
    struct expression_value value = expression_value_of(text);
    uint32_t level = 0;
    while (level < replay->grid.axes[axis].count && replay->values[axis][level].real != value.real)
        level++;
    replay->values[axis][level] = value;
    replay->grid.axes[axis].count += level == replay->grid.axes[axis].count && level + 1 < VALUE_LIMIT;
    return level;
}

/* The first reading finds the values, and the second the costs. */
static bool read_space(struct replay *replay, const char *path, struct error *err)
{
    AUTO_CSV csv = NULL;
    if (!csv_open(path, NULL, &csv, err))
        return false;
    size_t axis_count = replay->grid.axis_count = csv_column_count(csv) - 1;
    while (csv_next_row(csv)) {
        struct levels levels = {0};
        for (size_t i = 0; i < axis_count; i++)
            levels.of[i] = level_of(replay, i, csv_cell(csv, i));
        replay->optimum = fmin(replay->optimum, csv_number(csv, axis_count));
        if (replay->costs)
            replay->costs[grid_code(&replay->grid, &levels)] = csv_number(csv, axis_count);
    }
    if (!replay->costs)
        replay->costs = xcalloc(grid_size(&replay->grid), sizeof(*replay->costs));
    return csv_finish(csv, err);
}

static size_t number(const char *text)
{
    return strtoul(text, NULL, 10);
}

int main(int count, char **words)
{
    static struct replay replay = {.optimum = INFINITY};
    for (size_t i = 0; i < GRID_AXIS_LIMIT; i++)
        replay.grid.axes[i].values = replay.values[i];
    if (count == 4) {
        replay.grid.axis_count = number(words[1]);
        for (size_t i = 0; i < replay.grid.axis_count; i++)
            for (size_t *level = &replay.grid.axes[i].count; *level < number(words[2]); ++*level)
                replay.values[i][*level] = expression_whole((int64_t)*level + 1);
        best_found(&replay, 1, number(words[3]), 0);
        printf("- %.1f\n", replay.longest_ms);
        return 0;
    }
    struct error err = {.message = "the top of search_replay.c gives the usage"};
    for (int reading = 0; reading < 2; reading++) {
        if (count != 5 || !read_space(&replay, words[1], &err)) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
    }
    double sum = 0;
    for (size_t i = 0; i < number(words[3]); i++)
        sum += replay.optimum / best_found(&replay, number(words[2]) + i, BUDGET, number(words[4]));
    printf("%.3f %.1f\n", sum / (double)number(words[3]), replay.longest_ms);
    return 0;
}
