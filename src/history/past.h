/* Measures a build tree's cases on past commits, and adds the results to its history. */
#pragma once

#include "compare/rule.h"
#include "history/batch.h"
#include "history/other_case.h"

/* A zeroed one is closed. It holds pointers into itself: do not copy it. */
struct past {
    struct project project;
    struct repository repository;
    struct suite_settings settings;
    char *folder; /* of the history */
    struct other_tree tree;
    struct error failure; /* of configuring the commit that the tree holds */
    struct batch batch;
    bool added; /* to the history */
};

/* How to measure one case once. */
struct past_request {
    const char *commit;
    const struct case_file *file;
    long fewest_repeats; /* the case's own count holds if it is higher */
    bool fresh;
    const rule_list *rules; /* whose metrics must be kept; may be NULL */
};

struct past_result {
    struct profile *profile; /* as the history holds it */
    char *conditions;
};

#define AUTO_PAST AUTO(past_release) struct past
#define AUTO_PAST_RESULT AUTO(past_result_release) struct past_result

/* Whether the folder was configured with this package. */
bool past_is_build(const char *folder);
/* `configuration` is needed where several have been profiled. Without `needs_git`, a project outside git leaves the
 * repository zeroed. */
bool past_open(struct past *past, const char *build, const char *configuration, bool needs_git, struct error *err);
/* A commit that does not build or run, lacks the case, or gives a result in doubt is ERROR_ABORTED. */
bool past_measure(struct past *past, const struct past_request *request, struct past_result *out, struct error *err);
/* Writes what was measured into the history. */
bool past_keep(struct past *past, struct error *err);
/* Draws history.html again if anything was added. */
bool past_refresh_page(struct past *past, struct error *err);
/* Measures the cases that match `glob`, which may be NULL, on each commit of "A..B" that the history lacks. It fails if
 * none of those could be measured and the history has nothing of the range. */
bool past_fill(struct past *past, const char *range, const char *glob, struct error *err);
void past_result_release(struct past_result *result);
void past_release(struct past *past);
