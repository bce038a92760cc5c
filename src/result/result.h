/* Opens any RESULT as a profile: a collection, its archive, a summary.json, or a profiler's native output. */
#pragma once

#include "base/strvec.h"
#include "profile/profile.h"
#include "result/declaration.h"

struct result {
    char *label;             /* a short name for tables: the case's, or the file's */
    struct profile *profile; /* finished; its detail can be loaded until the list is released */
    bool summary_only;       /* read from a summary, so there is no detail */
};

struct result_failure {
    char *label;
    char *reason;
};

struct result_list {
    VECTOR(struct result) results;
    VECTOR(struct result_failure) failures; /* only from `result_open_all` */
    struct strvec scratch_folders;          /* unpacked archives */
};

#define AUTO_RESULTS AUTO(result_list_release) struct result_list

struct result_options {
    const char *profiler;               /* --profiler, or NULL */
    bool prefer_summary;                /* no detail is needed, so a collection's current summary.json will do */
    const struct declaration *declared; /* may be NULL */
};

/* Whether the back end that made it could give this feature at all. */
bool result_can_have(const struct result *result, const char *feature);
/* Why the mode or the chip of this result cannot give it, with the way out; or NULL. */
const char *result_explain_absence(const struct result *result, const char *feature);

/* Appends one result for each path, or several for a folder of runs or of cases. It goes on past results that cannot be
 * read, and lists them; it fails if none can. */
bool result_open_all(const struct strvec *paths, const struct result_options *options, struct result_list *list,
                     struct error *err);
/* Appends exactly one; several are an error that names them. */
bool result_open_one(const char *path, const struct result_options *options, struct result_list *list,
                     struct error *err);
void result_list_release(struct result_list *list);
