/* Which of the functions that ran --kernel-name means, and how callgrind is told. */
#pragma once

#include "backend/callgrind/findings.h"
#include "backend/callgrind/read/costs.h"
#include "base/strvec.h"

enum { FILTER_MATCH_LIMIT = 1000 };

/* Marks them in `chosen`. An alternative that matches nothing is added to `notes`; if none does, the error lists
 * candidates. */
bool filter_choose(const struct costs *costs, const char *filter, bool *chosen, struct strvec *notes,
                   struct error *err);
/* Marks the functions worth naming: the user's own or, if none of those has a name, the system's. True for the former.
 */
bool filter_mark_candidates(const struct costs *costs, bool *chosen);
/* The costliest of those, as --kernel-name takes them. The caller frees the text. */
char *filter_list_candidates(const struct costs *costs, size_t limit);

/* nesting.c: takes out of `chosen` the functions that another of them calls, as entering one would switch the counting
 * off. `unwatched[f]` gets the calls that other code makes of such a function. The selection gets a note, and a doubt
 * if those calls cannot be told. The costs's calls must be sorted. */
void nesting_resolve(const struct costs *costs, bool *chosen, struct call_tally *unwatched,
                     struct callgrind_selection *selection);

/* elsewhere.c: notes in the selection the work that other threads and processes do for the kernels. `workers` holds the
 * costs of every thread but the first. */
void elsewhere_judge(const struct costs *all, const bool *chosen, const struct costs *workers,
                     struct callgrind_selection *selection);

/* pattern.c: spells the chosen functions for --toggle-collect and --dump-after. False if there are more than can be
 * told apart. */
bool pattern_spell(const struct costs *costs, const bool *chosen, struct strvec *toggles, struct strvec *dumps);
