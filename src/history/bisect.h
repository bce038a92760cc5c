/* Finds the first commit at which a case is past a limit. */
#pragma once

#include "history/readings.h"
#include "history/search.h"
#include "output/page/page.h"

enum bisect_answer {
    BISECT_FOUND,
    BISECT_SEVERAL,    /* the candidates could not be told apart */
    BISECT_UNSTEADY,   /* what was found did not hold when it was measured again */
    BISECT_SAME,       /* the ends do not differ, or the bad one is within the limit */
    BISECT_GOOD_IS_BAD /* the good end is past the limit already */
};

/* Set `readings` and the two ends, which are borrowed full hashes; the rest starts zeroed. */
struct bisection {
    struct readings readings;
    const char *good;
    const char *bad;
    struct commit_list commits; /* after the good one, up to the bad one */
    struct suspect *suspects;
    enum bisect_answer answer;
    const struct commit *first_bad;
    const char *before; /* the commit that `first_bad` is compared with: its parent, if that has a result */
};

#define AUTO_BISECTION AUTO(bisection_release) struct bisection

/* Any answer is a success. It fails if an end cannot be measured. */
bool bisection_run(struct bisection *bisection, struct error *err);
void bisection_release(struct bisection *bisection);

/* One sentence, which the caller frees. */
char *bisection_headline(struct bisection *bisection);
void view_bisection(struct page *page, struct bisection *bisection);
json_t *export_bisection_json(struct bisection *bisection);
