/* One case's results by commit, for a bisection: from the history where it has them, and else measured. All of them
 * share their conditions. */
#pragma once

#include "history/past.h"

struct commit_reading {
    struct profile *profile; /* NULL if there is none */
    char *failure;           /* why it cannot be used; then it is never tried again */
    bool was_measured;       /* by this process */
};

/* Set the first three, which are borrowed; the rest starts zeroed. */
struct readings {
    struct past *past;
    const struct case_file *file;
    const rule_list *rules;
    struct history history;
    char *conditions; /* NULL until they are known */
    struct intern commits;
    VECTOR(struct commit_reading *) list; /* numbered as they are */
    size_t measured_count;                /* commits */
    /* The first measurement showed that this machine is no longer as the history's results were measured. Those that
     * were handed out are void. The caller clears it. */
    bool conditions_changed;
    bool reuses_nothing;
};

void readings_open(struct readings *readings);
bool readings_are_free(const struct readings *readings, const char *commit);
/* The commit's entry, which is stable, and empty at first. */
struct commit_reading *readings_find(struct readings *readings, const char *commit);
/* Gives the entry a result of at least `repeats`, or a failure. Only what would stop every commit is an error. */
bool readings_take(struct readings *readings, const char *commit, long repeats, struct error *err);
/* The same, but it always measures, and with `fresh` reuses nothing. */
bool readings_measure(struct readings *readings, const char *commit, long repeats, bool fresh, struct error *err);
/* Drops every result. From now on each commit is measured afresh. */
void readings_forget(struct readings *readings);
long reading_repeats(const struct commit_reading *reading);
void readings_release(struct readings *readings);
