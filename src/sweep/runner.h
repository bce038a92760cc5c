/* Decides where and when points are built and measured. Builds run ahead, each device takes the first point that is
 * ready, and the same work is never measured twice. */
#pragma once

#include "store/hash_cache.h"
#include "sweep/builds.h"
#include "sweep/measurement.h"

#define ANY_SLOT SIZE_MAX

/* What is asked of the runner. */
struct attempt_spec {
    struct point point;
    size_t slot;                 /* ANY_SLOT, or a number that always means the same device */
    const struct records *extra; /* joins the recipe, and so tells it from other measurements of the point */
    bool with_lines;
};

struct attempt {
    struct point point;
    struct measurement *measurement; /* NULL until it is built; it has ended when that is current */
    bool is_new;                     /* this run measured it, for this attempt */
    bool is_twin;                    /* an earlier attempt of this run had the same binaries and arguments */
    bool is_compiled;

    /* The runner's own. */
    size_t slot;
    struct records task;
    const struct point_build *build;
    const struct point_build *lines_build;
};

/* Set `plan`; the rest starts zeroed. */
struct runner {
    const struct sweep_plan *plan;
    struct measurements journal;
    struct point_builds builds;
    struct hash_cache hashes;
    struct arena attempts;
    VECTOR(struct attempt *) waiting; /* for a build or for a slot */
    size_t slot_count;
    size_t process_count; /* the slots, and then the builders */
    struct process **processes;
    struct attempt **measuring; /* by slot */
};

bool runner_open(struct runner *runner, struct error *err);
/* It lasts as long as the runner. Nothing starts before the next wait. */
const struct attempt *runner_add(struct runner *runner, const struct attempt_spec *spec);
/* Keeps everything going until this one has ended. A point that fails is no error. */
bool runner_wait(struct runner *runner, const struct attempt *attempt, struct error *err);
/* The next sweep measures it again, and compiles it again if it did not compile. */
void runner_forget(const struct runner *runner, const struct attempt *attempt);
/* For a sweep that got to its end. */
bool runner_finish(struct runner *runner, struct error *err);
void runner_release(struct runner *runner);
