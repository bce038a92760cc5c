/* The vendor-neutral model. Back ends fill it; every output reads only it.
 *
 * This part is small enough to hold for every launch and is what summary.json records. The bulky part (detail.h) is
 * loaded on demand through `detail_source`s.
 *
 * Every string and vector lives in the profile's arena: grow vectors with ARENA_PUSH, and store only literals or arena
 * strings. What was not measured is absent: NULL, NAN, or -1 for an integer. It is never 0. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/intern.h"
#include "profile/diagnosis.h"
#include "profile/metric.h"

#include <jansson.h>

struct detail;

/* Names are those of metric.h. The unit is kept beside the name, since an edited or newer summary may hold a metric
 * that the table lacks. */
struct measure {
    const char *name;
    const char *unit; /* "us", "%", "GB/s", "bytes", "count"... */
    double value;
};

struct metric {
    const char *name;
    const char *unit;
    VECTOR(double) samples; /* one per repeat: the median over that repeat's launches */
};

typedef VECTOR(struct measure) measure_list;
typedef VECTOR(struct metric) metric_list;
typedef VECTOR(const char *) text_list;

/* Where more can be read. `load` adds to `out` whatever it has of `out->wanted`. */
struct detail_source {
    bool (*load)(const struct detail_source *source, struct detail *out, struct error *err);
    const char *path;
    const char *key; /* these three mean what `load` wants them to */
    long number;
    const void *data;       /* in the profile's arena */
    unsigned leading_parts; /* detail_part bits for which it is asked before the sources listed ahead of it */
};

typedef VECTOR(struct detail_source) detail_source_list;

struct launch {
    long index; /* from 0, per kernel and device */
    long device;
    long repeat;       /* set by profile_merge */
    const char *shape; /* its grid, block dim, input shapes and types in a few words, as far as the profiler tells */
    measure_list measures;
    detail_source_list sources;
};

/* A kernel's launches of one shape. */
struct launch_group {
    const char *shape;   /* NULL when the profiler tells none */
    long launch_count;   /* per repeat */
    metric_list metrics; /* the main metric's median over those launches, and its total */
};

typedef VECTOR(struct launch_group) launch_group_list;

struct line_cost {
    const char *file;
    long line;
    double cost;           /* in the profile's `line_cost_unit`, summed over the kernel's `itemised_count` launches */
    const char *text_hash; /* only from a baseline, which has no source text to know the line by */
};

struct function_cost {
    const char *name;
    const char *file;
    double calls;
    double cost; /* its own, in the main metric */
    double inclusive_cost;
    measure_list measures; /* its own */
};

/* What limits the kernel, in short. The diagnosis sets it; before that, it holds only a profiler's own verdict. */
struct limiter {
    const char *unit; /* as in `pipe_<unit>_pct`; NULL unless one is nearly full */
    double percent;
    const char *verdict; /* a few words: "memory bound" */
};

struct kernel {
    const char *name;   /* for people */
    const char *symbol; /* as --kernel-name needs it; NULL when that is `name` */
    const char *type;   /* "vector", "cuda", "function", "program"... */
    long block_dim;
    const char *grid; /* "256x256x1" */
    /* The launches that were measured, per repeat. Set it only if `launches` lists fewer, and then set the metric
     * `total_<main metric>` over all of them too; else profile_finish derives both. */
    long launch_count;
    long itemised_count; /* the launches that `lines` and `functions` sum. Set it only if that is not those listed */
    VECTOR(struct launch) launches;
    launch_group_list groups;       /* by first launch; profile_finish makes them of `launches` if there are none */
    metric_list metrics;            /* profile_finish adds those of the launches that the back end did not set */
    VECTOR(struct line_cost) lines; /* one row per file and line; profile_finish sorts by falling cost */
    double omitted_line_cost;       /* of the cheaper lines that a summary left out; else 0 */
    VECTOR(struct function_cost) functions; /* likewise sorted */
    double omitted_function_cost;
    struct limiter limiter;
    const char *deeper_command; /* another tool's that would look inside it; the program's words must follow */
    text_list remarks;          /* the profiler's own, which fire for almost every kernel: for the details only */
    finding_list leads; /* a back end's own findings, each with its words; the diagnosis ranks them with the rest */
    struct diagnosis diagnosis;
    text_list advice; /* a sentence for each of its findings; then those of a released summary */
};

/* How often the program launched a kernel, whether or not those launches were measured. */
struct launched_kernel {
    const char *name;
    const char *symbol; /* as in `struct kernel` */
    long count;
};

/* Every launch that the kernel filter selects (with no filter, every launch) in one run of the program. */
struct census {
    bool known;
    VECTOR(struct launched_kernel) kernels;
    struct intern keys;
};

struct profile {
    struct arena arena;
    const char *backend;
    const char *main_metric;    /* what kernels are ranked and gated by; lower is better */
    const char *line_cost_unit; /* "instructions", "cycles", "samples", or "us" of CPU time */
    bool exact;                 /* counts repeat exactly, so any difference is real */

    VECTOR(struct kernel *) kernels;
    struct intern kernel_keys;
    metric_list metrics;        /* of the whole program: the total, copies, API time, device idle time */
    detail_source_list sources; /* of the whole program: its timeline, its buffers */
    text_list warnings;         /* what a reader must know to trust the figures: cut data, a low clock */
    text_list doubts;           /* why the figures may be wrong, each with the way out: see profile_doubt */
    const char *program_line;   /* the program's words for a shell, if known. It holds paths, so no summary has it */
    struct census census;
    struct {
        double flops;
        double bytes;
    } useful_work;              /* of all the measured launches, as the user declared it */
    struct diagnosis diagnosis; /* of the whole program: its gains divide the program's time, not a kernel's */

    /* Never NULL. `conditions` holds strings and numbers that decide whether two results can be compared: "chip",
     * "replay_mode" and "mode" must be equal; others ("clock_mhz", "profiler_version", "cache_geometry", "flags",
     * "inputs") are shown when they differ. No times, pids or absolute paths. */
    json_t *conditions;
    /* Never NULL. Feature name to the reason why it is missing. */
    json_t *gaps;
    /* Never NULL. Of a collection: "name", "group", "status", "source_root", "build_root", "build" (the manifest's
     * build_provenance), "commands" ([{label, command, elapsed_seconds}]), "created_at", "collector_version",
     * and "features": those that were collected, each with why it is partial, or null. Native output may have a
     * "label" to go by in place of its path. */
    json_t *provenance;
};

#define AUTO_PROFILE AUTO(profile_auto_free) struct profile *

struct profile *profile_new(const char *backend);
void profile_free(struct profile *profile);
void profile_auto_free(struct profile **profile);

/* Finds or adds a kernel, told apart by `symbol`, or by `name` when that is NULL. Copies both. The pointer is stable.
 */
struct kernel *profile_kernel(struct profile *profile, const char *name, const char *symbol);
/* The pointer is valid until the kernel's next launch is added. */
struct launch *kernel_add_launch(struct profile *profile, struct kernel *kernel, long index, long device);
/* Sets or replaces a measure, in the metric table's unit; does nothing if `value` is not finite. `name` is not copied.
 */
void measure_record(struct profile *profile, measure_list *list, const char *name, double value);
/* NAN if absent. */
double measure_get(const measure_list *list, const char *name);
/* Appends a sample, in the metric table's unit, unless it is not finite. `name` is not copied. */
void metric_record(struct profile *profile, metric_list *list, const char *name, double value);
/* The same with a unit of its own, likewise. */
void metric_add_sample(struct profile *profile, metric_list *list, const char *name, const char *unit, double value);
const struct metric *metric_find(const metric_list *list, const char *name);
/* `metric` is one of the list's, or NULL. */
void metric_remove(metric_list *list, const struct metric *metric);
/* Copies the text, unless the list has it already. */
void text_list_add(struct profile *profile, text_list *list, const char *text);
void profile_warn(struct profile *profile, const char *format, ...) PRINTF_LIKE(2);
/* A profile in doubt is shown and marked, but is never passed, accepted or ranked. Data that is merely absent is a gap.
 */
void profile_doubt(struct profile *profile, const char *format, ...) PRINTF_LIKE(2);
/* Adds `count` launches of a kernel to the census, which becomes known. Copies the names. */
void profile_count_launches(struct profile *profile, const char *name, const char *symbol, long count);

/* Sorts, and derives what the comments above say. The caller of a back end's reader does this, once. */
void profile_finish(struct profile *profile);

/* Its step that makes the groups and the totals, once launches are sorted and kernels have their medians. */
void profile_derive_totals(struct profile *profile);

/* The profile's own kernel for one of another pass, which may know it by its name alone; or NULL. */
struct kernel *profile_find_twin(const struct profile *profile, const struct kernel *kernel);

enum merge_mode {
    MERGE_MEASUREMENT, /* a counters pass: it may add kernels, launches and samples */
    MERGE_SUPPLEMENT,  /* any other: it adds lines, advice, detail and metrics that are still missing */
};

/* Moves one finished pass into `into` as repeat `repeat`, and frees it. Merge the repeats in order. */
void profile_merge(struct profile *into, struct profile *pass, long repeat, enum merge_mode mode);
/* Starts the path of a source file that lies in the build folder. */
#define PROFILE_BUILD_PREFIX "<build>/"
/* The path relative to the innermost of the provenance's roots that holds it, or else as it is. The caller frees it. */
char *profile_short_path(const struct profile *profile, const char *path);
/* Rewrites the files of every line and function in that way. */
void profile_shorten_paths(struct profile *profile);

struct spread {
    double median;
    double minimum;
    double maximum;
};

/* All NAN for no values. */
struct spread spread_of(const double *values, size_t count);
/* All NAN for NULL. */
struct spread metric_spread(const struct metric *metric);
/* The main metric summed over every measured launch, with one sample a repeat. NULL when a launch lacks the figure, or
 * a summary holds only the medians of several launches. */
const struct metric *profile_total(const struct profile *profile);
const struct metric *kernel_total(const struct profile *profile, const struct kernel *kernel);
/* Whether its figures may be passed, accepted, ranked or recorded. If not, `doubts` says why. */
bool profile_is_sound(const struct profile *profile);
/* The provenance's "ok", "partial" or "aborted", but never "ok" when in doubt. NULL for sound native output. */
const char *profile_status(const struct profile *profile);

/* How many launches of one repeat `launches` lists. */
long kernel_listed_count(const struct kernel *kernel);
/* The main metric over all the launches of one repeat, to order kernels by; 0 if it is absent. */
double kernel_total_cost(const struct profile *profile, const struct kernel *kernel);
/* The cost of a line or a function, which is a sum, as the mean of one launch. */
double kernel_cost_per_launch(const struct kernel *kernel, double cost);
/* 0 unless the lines are known to add up: a simulator counts an inlined call at every level. */
double kernel_total_line_cost(const struct profile *profile, const struct kernel *kernel);
