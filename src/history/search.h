/* Which commits may be the first past a limit, and which to measure next. It runs nothing. */
#pragma once

#include "history/git.h"

enum bisect_finding { FINDING_NONE, FINDING_WITHIN, FINDING_PAST, FINDING_UNUSABLE };

/* What is known of one commit of the list. */
struct suspect {
    enum bisect_finding finding;
    bool is_free;          /* the history has it */
    bool is_of_old_branch; /* counted as within, since its branch was past the limit from its start */
    bool is_candidate;     /* set by `search_narrow` */
};

/* `suspects` has one for each commit. Marks the earliest that is past the limit, and those of its ancestors that no
 * commit within the limit contains. Returns their number. */
size_t search_narrow(const struct commit_list *list, struct suspect *suspects);
/* The candidate with no finding that best halves them, and a free one before any other; SIZE_MAX if there is none. */
size_t search_choose(const struct commit_list *list, const struct suspect *suspects);
