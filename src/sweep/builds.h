/* The builds that a sweep's points need. Each is made once, and remembered until the sources change. */
#pragma once

#include "base/process.h"
#include "sweep/plan.h"

struct point_build {
    struct digest name;
    struct records task;
    bool has_ended;
    struct records answer; /* as worker.h describes */
};

/* Set `plan`; the rest starts zeroed. */
struct point_builds {
    const struct sweep_plan *plan;
    char *store;
    struct intern names;
    VECTOR(struct point_build *) all;
    size_t next;                          /* those before it have been started, or have ended */
    VECTOR(struct point_build *) running; /* by builder */
};

/* How many may run at a time: one for each core, up to a limit, since each has a tree to configure. */
size_t builds_builder_count(const struct sweep_plan *plan);
/* Forgets the builds of other sources. */
bool builds_open(struct point_builds *builds, struct error *err);
/* The build for a point's recipe. If it is not known, it joins the queue. */
const struct point_build *builds_request(struct point_builds *builds, const struct records *recipe, bool with_lines);
/* Starts the next in the queue, if there is one, as a builder that is idle. */
bool builds_start(struct point_builds *builds, size_t builder, struct process **out, struct error *err);
bool builds_end(struct point_builds *builds, size_t builder, const struct process_result *end, struct error *err);
void builds_forget_failure(const struct point_builds *builds, const struct point_build *build);
/* Adds the recipe's records to `out`, naming the build's binaries wherever they named the user's own. */
void builds_apply(const struct point_build *build, const struct records *recipe, struct records *out);
/* The copy of one of the user's binaries, or NULL. */
const char *builds_find_copy(const struct point_build *build, const char *binary);
/* Whether several builds succeeded, and all gave the same binaries. */
bool builds_are_all_alike(const struct point_builds *builds);
/* Removes the copies that no remembered build names. */
bool builds_tidy(const struct point_builds *builds, struct error *err);
void builds_release(struct point_builds *builds);
