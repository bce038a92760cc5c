/* What a sweep found, as sweep.json holds it. Everything lives in the arena. What was not measured is NULL or NAN. */
#pragma once

#include "base/strvec.h"
#include "profile/coverage.h"

#define SWEEP_SCHEMA "msopprof-sweep/v1"
#define SWEEP_FILE "sweep.json"

struct result_point {
    const char **texts; /* a value for each name */
    double value;
    const char *reason; /* why it cannot be used: it failed or, if it has a value, is in doubt */
    bool is_twin;       /* not measured, since an earlier point had the same binaries and arguments */
};

struct shape_result {
    const char **texts;  /* the winner's; only the swept ones if there is none */
    const char *key;     /* a C identifier that no other shape has, such as M_512; "" for a lone shape with no name */
    struct spread value; /* over the repeats or the rounds */
    const char *reason;  /* why there is no winner */
    struct coverage coverage;
    double flops;
    double bytes;
    double reference_value;
    VECTOR(const char **) ties; /* the points that cannot be told from the winner */
    text_list definitions;
    text_list variant;
    json_t *summary;    /* of the winner, as a baseline has it; owned */
    const char *report; /* of its full profile, from the sweep's folder */
    const char *verdict;
    const char *advice;
    const char *gate; /* the verdict of its limits, if it has any */
};

/* A zeroed one is empty. */
struct sweep_result {
    struct arena arena;
    const char *name;
    const char *group;
    const char *reference;
    const char *backend;
    const char *chip;
    const char *metric;
    struct strvec names; /* the swept ones first */
    size_t swept_count;
    long budget;
    long seed;
    VECTOR(struct result_point) points; /* in the order in which they were chosen */
    VECTOR(struct shape_result) shapes;
    text_list warnings;
};

/* Sweeps that are shown side by side. */
typedef VECTOR(const struct sweep_result *) sweep_group;

#define AUTO_SWEEP_RESULT AUTO(sweep_result_release) struct sweep_result

/* One with no winner. Its key comes from `sweep_result_name_shapes`. */
struct shape_result *sweep_result_add_shape(struct sweep_result *result, const char **texts);
void sweep_result_name_shapes(struct sweep_result *result);
void sweep_result_release(struct sweep_result *result);

bool sweep_is_tuned(const struct sweep_result *result);
/* "M=512 N=64", and likewise of the tuned parameters. The caller frees them. */
char *sweep_shape_label(const struct sweep_result *result, const char *const *texts);
char *sweep_tuned_label(const struct sweep_result *result, const char *const *texts);
/* "ok", "partial" or "failed". */
const char *point_status(const struct result_point *point);
/* TFLOP/s and GB/s; NAN unless the work is declared and the metric is a time. */
double shape_teraflops(const struct sweep_result *result, const struct shape_result *shape);
double shape_gigabytes(const struct sweep_result *result, const struct shape_result *shape);

/* Finds the shapes of one sweep in another, by their values for the other's swept parameters. */
struct shape_index {
    const struct sweep_result *in;
    struct intern labels;
};

#define AUTO_SHAPE_INDEX AUTO(shape_index_release) struct shape_index

struct shape_index shape_index_make(const struct sweep_result *in);
/* NULL if it has no such shape. */
const struct shape_result *shape_index_find(const struct shape_index *index, const struct sweep_result *of,
                                            const char *const *texts);
void shape_index_release(struct shape_index *index);

/* Whether two figures stand for the same share of their programs' launches, as far as is known. */
bool coverages_are_alike(struct coverage left, struct coverage right);
/* Sets each shape's `reference_value`, or warns of why it cannot. */
void sweep_result_refer(struct sweep_result *result, const struct sweep_result *reference);
/* The geometric mean of the speed-ups over the reference, and how many shapes have one. */
double sweep_mean_speedup(const struct sweep_result *result, size_t *count);

/* An object of the parameters that have a value. */
json_t *sweep_values_to_json(const struct sweep_result *result, const char *const *texts);
/* With `as_baseline`, only what a gate needs. */
json_t *sweep_result_to_json(const struct sweep_result *result, bool as_baseline);
/* Whether the path is a sweep's folder, its sweep.json or its baseline. */
bool sweep_result_is_at(const char *path);
/* Release *out even after a failure. */
bool sweep_result_read(const char *path, struct sweep_result *out, struct error *err);
