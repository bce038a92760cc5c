#include "sweep/leaders.h"

#include "base/message.h"
#include "base/text.h"
#include "compare/mann_whitney.h"
#include "sweep/trial.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_LEADERS = 3, MOST_LEADERS = 5, ROUND_COUNT = 5 };

/* Beyond the least, a leader is this near to the fastest. */
#define NEAR_RATIO 1.1
/* Two are told apart at the first chance, or at the second if their medians are far apart: one disturbed run of five
 * must not make a tie of a point that takes half as long again. */
#define CLEAR_CHANCE 0.01
#define LOOSE_CHANCE 0.1
#define FAR_RATIO 1.2

const struct leader *contest_find(const struct contest *contest, const struct attempt *attempt)
{
    VECTOR_EACH (leader, &contest->leaders)
        if (leader->first->measurement == attempt->measurement)
            return leader;
    return NULL;
}

static bool is_out(const struct leader *leader)
{
    return leader->reason || leader->is_cut_short;
}

static void start_heat(struct contest *contest)
{
    struct shape_points ranked = {0};
    shape_points_rank(contest->points, &ranked);
    size_t start = contest->heat_start = contest->leaders.count;
    for (size_t i = start; i < ranked.attempts.count && i < start + MOST_LEADERS; i++) {
        const struct attempt *attempt = ranked.attempts.items[i];
        if (i < start + LEAST_LEADERS ||
            attempt->measurement->value <= NEAR_RATIO * ranked.attempts.items[start]->measurement->value)
            VECTOR_PUSH(&contest->leaders)->first = attempt;
    }
    free(ranked.attempts.items);
}

static long round_count(const struct sweep_plan *plan)
{
    const char *text = records_get(&plan->recipe, "--repeat");
    long repeat = 0;
    return text && text_to_long(text, &repeat) && repeat > ROUND_COUNT ? repeat : ROUND_COUNT;
}

/* Counts that came out the same twice need no third round. */
static bool needs_round(const struct sweep_plan *plan, const struct contest *contest, long round)
{
    size_t count = contest->leaders.count - contest->heat_start;
    if (contest->winner || !plan->space.tuned.axis_count || (contest->leaders.count == 1 && !plan->is_compared))
        return false;
    bool is_settled = round > 0;
    for (size_t i = contest->heat_start; i < contest->leaders.count; i++) {
        const struct leader *leader = &contest->leaders.items[i];
        is_settled = is_settled &&
                     (is_out(leader) || (leader->profile->exact && leader->value == leader->first->measurement->value));
    }
    return count && !is_settled && round < round_count(plan);
}

/* Its name holds the whole heat, since figures from another time are not measured in turn. */
static void add_round(struct runner *runner, struct contest *contest, size_t slot, long round)
{
    AUTO_KEY_VALUES extra = {0};
    AUTO_FREE char *number = xasprintf("%ld", round);
    size_t count = contest->leaders.count - contest->heat_start;
    struct leader *heat = &contest->leaders.items[contest->heat_start];
    records_add(&extra, "--preset", "timing");
    records_add(&extra, "--repeat", "1");
    records_add(&extra, "round", number);
    for (size_t i = 0; i < count; i++)
        records_add(&extra, "rival", heat[i].first->measurement->name.hex);
    if (!round)
        records_add(&extra, TASK_JUDGED, "1");
    /* Another one starts each round, since the first may find the device cold. */
    for (size_t i = 0; i < count; i++) {
        struct leader *leader = &heat[(i + (size_t)round) % count];
        if (!is_out(leader))
            *VECTOR_PUSH(&leader->rounds) =
                runner_add(runner, &(struct attempt_spec){leader->first->point, slot, &extra, false});
    }
}

static bool take_measurement(struct leader *leader, const struct measurement *measurement, long round,
                             struct error *err)
{
    AUTO_PROFILE profile = NULL;
    leader->reason = measurement->reason;
    if (leader->reason) {
        profile_free(STEAL(&leader->profile));
        return true;
    }
    if (!measurement_profile(measurement, &profile, err))
        return false;
    if (!round)
        leader->coverage = profile_coverage(profile);
    if (round)
        profile_merge(leader->profile, STEAL(&profile), round, MERGE_MEASUREMENT);
    else
        leader->profile = STEAL(&profile);
    leader->value = metric_spread(profile_total(leader->profile)).median;
    return true;
}

/* A point that splits its work over more launches looks faster when only the first is measured. Only the user
 * can tell that from a program that times itself in a loop, and does so by giving a launch count. */
static void drop_unlike_parts(struct contest *contest)
{
    long launched = 0;
    bool are_unlike = false;
    VECTOR_EACH (leader, &contest->leaders) {
        if (leader->coverage.launched <= 0)
            continue;
        are_unlike |= launched && leader->coverage.launched != launched;
        launched = leader->coverage.launched;
    }
    VECTOR_EACH (leader, &contest->leaders) {
        if (are_unlike && leader->profile && leader->coverage.measured == 1 && coverage_is_partial(leader->coverage)) {
            leader->is_cut_short = true;
            profile_free(STEAL(&leader->profile));
        }
    }
}

static bool run_round(struct runner *runner, contest_list *contests, long round, bool *ran, struct error *err)
{
    *ran = false;
    VECTOR_EACH (contest, contests)
        if (needs_round(runner->plan, contest, round))
            add_round(runner, contest, (size_t)(contest - contests->items), round);
    bool is_new = false;
    VECTOR_EACH (contest, contests) {
        VECTOR_EACH (leader, &contest->leaders) {
            if (is_out(leader) || contest->winner || leader->rounds.count != (size_t)round + 1)
                continue;
            const struct attempt *attempt = leader->rounds.items[round];
            if (!runner_wait(runner, attempt, err) || !take_measurement(leader, attempt->measurement, round, err))
                return false;
            if (attempt->is_new && !is_new)
                message_note("measuring the leaders again, round %ld of at most %ld", round + 1,
                             round_count(runner->plan));
            is_new |= attempt->is_new;
            *ran = true;
        }
        if (!round && !contest->winner && !records_get(&runner->plan->recipe, "--launch-count"))
            drop_unlike_parts(contest);
    }
    return true;
}

static struct sample samples_of(const struct leader *leader)
{
    const struct metric *total = profile_total(leader->profile);
    return (struct sample){total->samples.items, total->samples.count};
}

static bool is_tied(const struct leader *winner, const struct leader *other)
{
    if (winner->profile->exact && other->profile->exact)
        return other->value == winner->value;
    double chance = mann_whitney_p(samples_of(winner), samples_of(other));
    return chance > (other->value > FAR_RATIO * winner->value ? LOOSE_CHANCE : CLEAR_CHANCE);
}

static bool decide(struct contest *contest, struct error *err)
{
    VECTOR_EACH (leader, &contest->leaders) {
        if (!leader->rounds.count && !take_measurement(leader, leader->first->measurement, 0, err))
            return false;
        if (leader->profile && leader->value > 0 && (!contest->winner || leader->value < contest->winner->value))
            contest->winner = leader;
    }
    VECTOR_EACH (leader, &contest->leaders)
        leader->is_tied = contest->winner && leader->profile && leader->value > 0 && is_tied(contest->winner, leader);
    return true;
}

bool contests_hold(struct runner *runner, const shape_points_list *shapes, contest_list *out, struct error *err)
{
    VECTOR_EACH (points, shapes)
        VECTOR_PUSH(out)->points = points;
    for (bool has_heat = true; has_heat;) {
        has_heat = false;
        VECTOR_EACH (contest, out) {
            if (!contest->winner)
                start_heat(contest);
            has_heat |= !contest->winner && contest->leaders.count > contest->heat_start;
        }
        bool ran = has_heat;
        for (long round = 0; ran; round++)
            if (!run_round(runner, out, round, &ran, err))
                return false;
        VECTOR_EACH (contest, out)
            if (!contest->winner && !decide(contest, err))
                return false;
    }
    return true;
}

void contests_release(contest_list *list)
{
    VECTOR_EACH (contest, list) {
        VECTOR_EACH (leader, &contest->leaders) {
            free(leader->rounds.items);
            profile_free(leader->profile);
        }
        free(contest->leaders.items);
    }
    free(list->items);
}
