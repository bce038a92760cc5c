/* Which of the functions that ran --kernel-name means, and how callgrind is told. */
#pragma once

#include "backend/callgrind/read/costs.h"
#include "base/strvec.h"

enum { FILTER_MATCH_LIMIT = 1000 };

/* Marks them in `chosen`, leaving out any that another of them calls: entering it would switch the counting off. What
 * was left out, or matched nothing, is added to `notes`. If nothing matches, the error lists candidates. The costs's
 * calls must be sorted. */
bool filter_choose(const struct costs *costs, const char *filter, bool *chosen, struct strvec *notes,
                   struct error *err);
/* Marks the functions worth naming: the user's own or, if none of those has a name, the system's. True for the former.
 */
bool filter_mark_candidates(const struct costs *costs, bool *chosen);
/* The costliest of those, as --kernel-name takes them. The caller frees the text. */
char *filter_list_candidates(const struct costs *costs, size_t limit);

/* pattern.c: spells the chosen functions for --toggle-collect and --dump-after. False if there are more than can be
 * told apart. */
bool pattern_spell(const struct costs *costs, const bool *chosen, struct strvec *toggles, struct strvec *dumps);
