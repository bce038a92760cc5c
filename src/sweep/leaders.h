/* Names each shape's winner. The fastest of many noisy figures is partly the luckiest, so the leaders are measured
 * again, in turn and on one device, and only those figures decide. */
#pragma once

#include "profile/coverage.h"
#include "sweep/explore.h"

struct leader {
    const struct attempt *first;
    VECTOR(const struct attempt *) rounds;
    const char *reason;      /* of a round that failed; it then has no profile */
    struct profile *profile; /* of all its rounds; of the first measurement if it had no rival */
    double value;
    struct coverage coverage; /* of its first round */
    bool is_cut_short;        /* its figure lacks launches, and not as its rivals' do; it then has no profile */
    bool is_tied;             /* with the winner */
};

struct contest {
    const struct shape_points *points;
    VECTOR(struct leader) leaders; /* those of earlier heats have all failed */
    size_t heat_start;
    const struct leader *winner; /* NULL if no point can be used */
};

typedef VECTOR(struct contest) contest_list;

#define AUTO_CONTESTS AUTO(contests_release) contest_list

/* Appends one for each shape. */
bool contests_hold(struct runner *runner, const shape_points_list *shapes, contest_list *out, struct error *err);
/* The leader with this point's binaries and arguments, or NULL. */
const struct leader *contest_find(const struct contest *contest, const struct attempt *attempt);
void contests_release(contest_list *list);
