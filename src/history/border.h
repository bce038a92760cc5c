/* The limit of a bisection, and on which side of it a result lies. */
#pragma once

#include "compare/compare.h"

/* Everything is borrowed. */
struct border {
    const struct profile *good;
    const rule_list *rules; /* if it is empty, the border is halfway to the total of `bad` */
    const struct profile *bad;
};

enum border_side {
    BORDER_WITHIN,
    BORDER_PAST,
    BORDER_UNJUDGED, /* it lacks what the limit is about */
};

struct border_reading {
    enum border_side side;
    double sureness; /* its distance from the limit, in standard errors; infinite for exact counts */
};

/* So far from the limit, more repeats would not change the side. */
#define BORDER_SURE 3.0
/* Nearer than this, the side means little. */
#define BORDER_TOSS 1.0

/* `why`, which may be NULL, gets the reason for BORDER_UNJUDGED. */
struct border_reading border_read(const struct border *border, const struct profile *profile, struct error *why);
/* How far the bad end lies from the good one or, with rules, past them; 0 if it does not. */
double border_sureness_of_ends(const struct border *border);
