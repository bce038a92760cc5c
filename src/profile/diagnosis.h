/* What limits a kernel, what to change, and what that could gain. src/diagnosis fills it once the passes are merged.
 * The rules of profile.h hold. */
#pragma once

#include "base/arena.h"

enum bound { BOUND_UNKNOWN, BOUND_COMPUTE, BOUND_MEMORY, BOUND_SCALAR, BOUND_LATENCY, BOUND_OVERHEAD, BOUND_COUNT };

struct finding {
    const char *rule;     /* "imbalance": the same cause has the same name on every platform */
    const char *title;    /* the action in a few words: "Even out the tiles" */
    const char *evidence; /* a clause with figures, and no full stop */
    const char *fix;      /* likewise, in the platform's terms; NULL for a change that would not help */
    double gain;          /* the most that mending this alone speeds it up; NAN where the counters cannot say */
    double share;         /* of the cost, the part that it concerns, from 0 to 1; it ranks one that has no gain */
    const char *file;
    long line;
    bool is_lead; /* a back end made it, of data that the profile does not keep */
};

typedef VECTOR(struct finding) finding_list;

/* One rate beside the chip's peak. */
struct peak_share {
    const char *name; /* "Cores", "Main memory", "Useful arithmetic" */
    const char *unit; /* "count", "GB/s", "TFLOP/s" */
    double achieved;
    double peak;
};

struct diagnosis {
    bool is_made;
    enum bound bound;
    const char *verdict;    /* "scalar bound, on 32 of 48 vector cores"; NULL when nothing is known */
    bool at_limit;          /* it then has no findings */
    finding_list findings;  /* the most valuable first */
    finding_list dismissed; /* changes that would not help, each with the little that it could gain */
    const char *note;       /* a sentence on what the diagnosis lacks, and the way to get it; or NULL */
    const char *basis;      /* which launch it is of, where they differ; or NULL */
    double cost;            /* the main metric that the gains divide: a finding recovers cost * (1 - 1 / gain) */

    VECTOR(struct peak_share) peaks;
    double shortest_us;        /* that this traffic and arithmetic allow on the chip */
    double useful_shortest_us; /* the same for the declared work, over all measured launches */
};

/* Nothing known. */
struct diagnosis diagnosis_none(void);
/* As summary.json spells it; NULL for BOUND_UNKNOWN. */
const char *bound_name(enum bound bound);
/* Whether it has no gain, but concerns most of the cost. */
bool finding_is_large(const struct finding *finding);
/* "to 1.65x", "large" or "unknown". */
const char *finding_worth(struct arena *arena, const struct finding *finding);
/* "1.65x". */
const char *gain_text(struct arena *arena, double gain);
/* All of it in one sentence. */
const char *finding_sentence(struct arena *arena, const struct finding *finding);
/* The first in the list that asks for the same change, or NULL. */
struct finding *finding_find_like(const finding_list *list, const struct finding *finding);
/* Where two runs saw the same cause, the one with lines can say where. */
void findings_take_places(const finding_list *list, const finding_list *placed);
