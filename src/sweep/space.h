/* The points of a sweep. A *shape* is a choice of the parameters that are swept; a *point* adds the tuned ones. */
#pragma once

#include "base/intern.h"
#include "cmake_tree/step.h"
#include "format/expression.h"
#include "sweep/grid.h"

/* More points than this need a budget. */
enum { SPACE_POINT_LIMIT = 100000 };

/* As the user wrote it. All of it is borrowed, and optional. */
struct space_spec {
    command_list parameters; /* each a name and then its values */
    command_list tuned;
    const char *shapes_file;
    struct strvec used_names; /* those of the @NAME@s, by which the file's header is found */
    const char *where;
    const char *flops;
    const char *bytes;
    long budget;     /* points for each shape; 0: all of them */
    bool from_cmake; /* messages name keywords, and not flags */
};

struct point {
    size_t shape;  /* an index of `shapes` */
    uint64_t code; /* in `tuned` */
};

/* A point's values, by the index of their name. */
struct point_values {
    const char *texts[GRID_AXIS_LIMIT];
    struct expression_value values[GRID_AXIS_LIMIT + 1];
};

struct parameter_values {
    struct strvec texts; /* a column of the shapes file has one for each row */
    struct expression_value *values;
};

/* A zeroed one is empty. */
struct space {
    const struct space_spec *spec;
    struct strvec names; /* the file's columns, the other swept parameters, and the tuned ones */
    size_t column_count;
    size_t swept_count;
    struct parameter_values parameters[GRID_AXIS_LIMIT];
    struct grid swept; /* its first axis is the file's rows */
    struct grid tuned;
    VECTOR(uint64_t) shapes; /* codes in `swept`, of those that have a point */
    size_t point_count;      /* only without a budget */
    struct expression *where;
    struct expression *flops;
    struct expression *bytes;
    struct error failure; /* of the condition, at a point that `space_find_shapes` did not look at */
};

#define AUTO_SPACE AUTO(space_release) struct space

/* Reads the names, the values and the expressions. Release *out even after a failure. */
bool space_read(const struct space_spec *spec, struct space *out, struct error *err);
/* Fills `shapes`. Fails if there is no point, or too many, or if an expression cannot be evaluated at one. */
bool space_find_shapes(struct space *space, struct error *err);
void space_release(struct space *space);

struct point_values space_values(const struct space *space, struct point point);
/* False too if the condition cannot be evaluated, which sets `failure`. */
bool space_allows(struct space *space, struct point point);
/* The useful work that `flops` or `bytes` declares for so many launches; NAN for no expression. */
bool space_work(const struct space *space, const struct expression *work, struct point point, long launch_count,
                double *out, struct error *err);
/* How unlike two shapes are: numbers by their ratio, texts by whether they differ. */
double space_distance(const struct space *space, size_t shape, size_t other);
/* How messages name a keyword such as PARAMETERS_FROM: as it is, or as a flag. It lasts until the next call. */
const char *space_place(const struct space *space, const char *keyword);
/* "M=512 TILE=64", of the names from `first` to before `end`. The caller frees it. */
char *values_label(char *const *names, const char *const *texts, size_t first, size_t end);
