/* All combinations of some parameters' values, numbered without being listed. The last parameter changes fastest. */
#pragma once

#include "format/expression_value.h"

#include <stdbool.h>
#include <stddef.h>

enum { GRID_AXIS_LIMIT = 32 };

struct axis {
    size_t count; /* above 0 */
    const struct expression_value *values;
};

struct grid {
    size_t axis_count;
    struct axis axes[GRID_AXIS_LIMIT];
};

/* The index of each parameter's value. */
struct levels {
    uint32_t of[GRID_AXIS_LIMIT];
};

/* Hardware favours such sizes. Of two values, as of a switch, it says nothing. */
static inline bool axis_has_power_of_two(const struct axis *axis, size_t level)
{
    const struct expression_value *value = &axis->values[level];
    return axis->count > 2 && value->kind == EXPRESSION_WHOLE && value->whole > 0 &&
           !(value->whole & (value->whole - 1));
}

/* 0 if it does not fit. */
static inline uint64_t grid_size(const struct grid *grid)
{
    uint64_t size = 1;
    for (size_t i = 0; i < grid->axis_count; i++)
        if (__builtin_mul_overflow(size, grid->axes[i].count, &size))
            return 0;
    return size;
}

static inline struct levels grid_levels(const struct grid *grid, uint64_t code)
{
    struct levels levels = {0};
    for (size_t i = grid->axis_count; i--; code /= grid->axes[i].count)
        levels.of[i] = (uint32_t)(code % grid->axes[i].count);
    return levels;
}

static inline uint64_t grid_code(const struct grid *grid, const struct levels *levels)
{
    uint64_t code = 0;
    for (size_t i = 0; i < grid->axis_count; i++)
        code = code * grid->axes[i].count + levels->of[i];
    return code;
}

/* A number below `limit` by SplitMix64, which gives the same on every machine. */
static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (bits ^ (bits >> 31)) % limit;
}
