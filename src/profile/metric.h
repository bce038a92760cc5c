/* The metric table: what each name in a profile means. docs/metrics.md lists the same rows, and a test compares them.
 *
 * A back end gives a name and a value to measure_record or metric_record (profile.h), and the unit comes from here. A
 * new metric is one row here and one in the manual. */
#pragma once

/* Before any metric's name: the same metric, over only the code that the program marked. */
#define METRIC_MARKED_PREFIX "marked_"

enum metric_direction {
    BETTER_NEITHER, /* it only describes the work */
    BETTER_LOWER,
    BETTER_HIGHER,
};

struct metric_definition {
    const char *name; /* lower-case words with `_`; in a family's, one `<word>` stands for any text */
    const char *unit;
    enum metric_direction direction;
    const char *meaning;
};

/* In the manual's order. Ends with a zero row. */
extern const struct metric_definition metric_definitions[];

/* The row of a metric or of its family. NULL for a name that the table lacks, which an edited or newer summary may
 * hold: so show a metric in its own `unit`. */
const struct metric_definition *metric_define(const char *name);
/* "" for a name that the table lacks. */
const char *metric_unit(const char *name);
/* The `<unit>` of `pipe_<unit>_pct`, which the caller frees, or NULL for any other metric. */
char *metric_pipe_name(const char *name);
/* "total_duration_us" for "duration_us". The caller frees it. */
char *total_metric_name(const char *main_metric);
