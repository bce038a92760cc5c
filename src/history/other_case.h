/* One of the user's cases, as another commit runs it.
 *
 * The commit says what the program is: its target and its VARIANT. The user's tree says what it is to do and how it is
 * measured, so that both do the same work. */
#pragma once

#include "history/other_tree.h"
#include "suite/pool.h"

struct other_case {
    struct other_tree *tree;
    const struct case_file *ours;
    const char *backend; /* the name of the one that measures ours */
    bool is_absent;      /* the commit has neither the case nor its target */
    bool by_own_call;    /* it failed with the user's keywords, and runs with those of its own call */
    struct case_file file;
};

#define AUTO_OTHER_CASE AUTO(other_case_release) struct other_case

/* Set the first three fields; the tree must have been entered. Builds the program, unless this is a worker. */
bool other_case_open(struct other_case *other, struct error *err);
/* Measures it here, or with no `task` wherever the settings have cases measured. */
bool other_case_measure(struct other_case *other, const struct suite_settings *settings, const struct pool_task *task,
                        struct case_outcome *outcome, struct error *err);
/* Of a result that it gave: see conditions.h. */
char *other_case_conditions(const struct other_case *other, const struct profile *profile);
void other_case_release(struct other_case *other);

/* What our own case asks for. */
struct case_wishes {
    const char *backend;
    long repeat;
};

bool case_wishes_read(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                      struct case_wishes *out, struct error *err);
