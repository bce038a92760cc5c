#include "history/bisect.h"

#include "base/figure.h"
#include "base/message.h"
#include "base/text.h"
#include "history/border.h"
#include "history/repeats.h"

#include <stdlib.h>
#include <string.h>

enum { ATTEMPT_LIMIT = 3 };

static struct commit_reading *reading_of(struct bisection *bisection, const char *commit)
{
    return readings_find(&bisection->readings, commit);
}

static struct border border_of(struct bisection *bisection)
{
    return (struct border){reading_of(bisection, bisection->good)->profile, bisection->readings.rules,
                           reading_of(bisection, bisection->bad)->profile};
}

static long more_than(long repeats)
{
    long wanted = repeats < REPEATS_FEWEST ? REPEATS_FEWEST : repeats + REPEATS_ADDED;
    return wanted < REPEATS_CAP ? wanted : REPEATS_CAP;
}

static long count_repeats(const struct profile *profile)
{
    return (long)profile_total(profile)->samples.count;
}

static bool take_end(struct bisection *bisection, const char *commit, long repeats, struct error *err)
{
    const struct commit_reading *reading = reading_of(bisection, commit);
    if (!readings_take(&bisection->readings, commit, repeats, err))
        return false;
    const char *end = commit == bisection->good ? "good" : "bad";
    return !reading->failure || fail(err, ERROR_ABORTED, "the %s end %.10s gives no result; name another with --%s: %s",
                                     end, commit, end, reading->failure);
}

/* The bad end comes first, and sets the conditions: it is the more like the user's tree. */
static bool take_ends(struct bisection *bisection, long repeats, struct error *err)
{
    do {
        bisection->readings.conditions_changed = false;
        if (!take_end(bisection, bisection->bad, repeats, err) || !take_end(bisection, bisection->good, repeats, err))
            return false;
    } while (bisection->readings.conditions_changed);
    return true;
}

static bool settle_ends(struct bisection *bisection, struct error *err)
{
    const struct commit_reading *bad = reading_of(bisection, bisection->bad);
    /* One run cannot show that a count repeats. */
    if (!take_end(bisection, bisection->bad, 1, err) ||
        (bad->was_measured && bad->profile->exact && !take_end(bisection, bisection->bad, 2, err)) ||
        !take_ends(bisection, 1, err))
        return false;
    for (long repeats = 1; repeats < REPEATS_CAP;) {
        const struct border border = border_of(bisection);
        /* Twice the distance that a commit between them needs from the middle. */
        if ((border.good->exact && border.bad->exact) ||
            (repeats > 1 && border_sureness_of_ends(&border) >= (border.rules->count ? 1 : 2) * BORDER_SURE))
            break;
        repeats = more_than(repeats);
        if (!take_ends(bisection, repeats, err))
            return false;
    }
    return true;
}

static void give_up_on(struct commit_reading *reading, const char *why)
{
    string_replace(&reading->failure, why);
}

/* Repeats while it is near the noise. A commit that cannot be judged gets a failure. */
static bool examine(struct bisection *bisection, const char *commit, enum bisect_finding *out, struct error *err)
{
    struct readings *readings = &bisection->readings;
    struct commit_reading *reading = reading_of(bisection, commit);
    bool is_exact = border_of(bisection).good->exact && border_of(bisection).bad->exact;
    *out = FINDING_UNUSABLE;
    bool taken = readings_take(readings, commit, is_exact ? 1 : REPEATS_FEWEST, err);
    while (taken && !reading->failure && !readings->conditions_changed) {
        const struct border border = border_of(bisection);
        struct error why = {0};
        struct border_reading seen = border_read(&border, reading->profile, &why);
        long repeats = reading_repeats(reading);
        if (seen.side == BORDER_UNJUDGED && !reading->was_measured) {
            taken = readings_measure(readings, commit, repeats, false, err);
        } else if (seen.side == BORDER_UNJUDGED) {
            give_up_on(reading, why.message);
        } else if (seen.sureness < BORDER_SURE && repeats < REPEATS_CAP) {
            taken = readings_measure(readings, commit, more_than(repeats), false, err);
            if (taken && !reading->failure && reading_repeats(reading) <= repeats)
                give_up_on(reading, "it is near the limit, and gives no more repeats");
        } else if (seen.sureness < BORDER_TOSS) {
            give_up_on(reading, "it is too near the limit for the noise");
        } else {
            *out = seen.side == BORDER_PAST ? FINDING_PAST : FINDING_WITHIN;
            break;
        }
    }
    return taken;
}

/* A branch that left before the good end may be slow only because it lacks a later speed-up, and so tells nothing. */
static bool clear_old_branch(struct bisection *bisection, const char *commit, struct suspect *suspect,
                             struct error *err)
{
    struct error why = {0};
    AUTO_FREE char *fork =
        git_ask(bisection->readings.past->repository.top, GIT_WORDS("merge-base", bisection->good, commit), &why);
    enum bisect_finding of_fork = FINDING_WITHIN;
    if (why.kind == ERROR_INTERRUPTED)
        return fail(err, why.kind, "%s", why.message);
    if (fork && !text_equal(fork, bisection->good) && !examine(bisection, fork, &of_fork, err))
        return false;
    suspect->is_of_old_branch = of_fork == FINDING_PAST;
    if (suspect->is_of_old_branch)
        suspect->finding = FINDING_WITHIN;
    if (of_fork == FINDING_UNUSABLE) {
        suspect->finding = FINDING_UNUSABLE;
        give_up_on(reading_of(bisection, commit), "its branch starts from a commit that gives no result");
    }
    return true;
}

static void tell(struct bisection *bisection, const struct commit *commit, enum bisect_finding finding, size_t left)
{
    const struct commit_reading *reading = reading_of(bisection, commit->hash);
    const struct metric *total = reading->profile ? profile_total(reading->profile) : NULL;
    if (finding == FINDING_UNUSABLE || !total)
        message_note("%.10s is passed over: %.*s", commit->hash, (int)strcspn(reading->failure, "\n"),
                     reading->failure);
    else
        message_note("%.10s: %s%s, %s; %s left", commit->hash,
                     figure_rounded(metric_spread(total).median, total->unit).text,
                     reading->was_measured ? "" : " in the history", finding == FINDING_PAST ? "bad" : "good",
                     figure_count((double)left, "candidate", "candidates").text);
}

static bool narrow(struct bisection *bisection, struct error *err)
{
    const struct commit_list *list = &bisection->commits;
    search_narrow(list, bisection->suspects);
    for (size_t next; (next = search_choose(list, bisection->suspects)) != SIZE_MAX;) {
        const struct commit *commit = &list->commits.items[next];
        enum bisect_finding *finding = &bisection->suspects[next].finding;
        if (!examine(bisection, commit->hash, finding, err) ||
            (*finding == FINDING_PAST && !clear_old_branch(bisection, commit->hash, &bisection->suspects[next], err)))
            return false;
        if (bisection->readings.conditions_changed)
            return true;
        tell(bisection, commit, *finding, search_narrow(list, bisection->suspects));
    }
    return true;
}

/* The machine may have been busy for a while, which the repeats of one commit do not show. So the results on each side
 * of the answer are taken again, one after the other, and must still lie on their sides. */
static bool confirm(struct bisection *bisection, const char *within, const char *past, bool *stands, struct error *err)
{
    const struct border border = border_of(bisection);
    struct commit_reading *sides[] = {reading_of(bisection, within), reading_of(bisection, past)};
    *stands = true;
    if ((border.good->exact && border.bad->exact) || !(sides[0]->was_measured || sides[1]->was_measured))
        return true;
    message_note("measuring %.10s and %.10s again, to confirm the answer", within, past);
    /* The border borrows these, if they are its ends. */
    AUTO_PROFILE first_within = STEAL(&sides[0]->profile);
    AUTO_PROFILE first_past = STEAL(&sides[1]->profile);
    if (!readings_measure(&bisection->readings, within, count_repeats(first_within), true, err) ||
        !readings_measure(&bisection->readings, past, count_repeats(first_past), true, err))
        return false;
    *stands = sides[0]->profile && border_read(&border, sides[0]->profile, NULL).side == BORDER_WITHIN &&
              sides[1]->profile && border_read(&border, sides[1]->profile, NULL).side == BORDER_PAST;
    if (!sides[0]->profile)
        sides[0]->profile = STEAL(&first_within);
    if (!sides[1]->profile)
        sides[1]->profile = STEAL(&first_past);
    return true;
}

/* The last commit found within the limit, or the first found past it. */
static const char *edge_of(const struct bisection *bisection, enum bisect_finding finding)
{
    const char *edge = bisection->good;
    const struct commit_list *list = &bisection->commits;
    for (size_t i = 0; i < list->commits.count; i++) {
        const struct suspect *suspect = &bisection->suspects[i];
        if (suspect->finding == finding && !suspect->is_of_old_branch)
            edge = list->commits.items[i].hash;
        if (suspect->finding == FINDING_PAST)
            break;
    }
    return edge;
}

static const struct commit *only_candidate(struct bisection *bisection)
{
    size_t count = search_narrow(&bisection->commits, bisection->suspects);
    for (size_t i = 0; count == 1; i++)
        if (bisection->suspects[i].is_candidate)
            return &bisection->commits.commits.items[i];
    return NULL;
}

static bool choose_before(struct bisection *bisection, struct error *err)
{
    const struct commit *found = bisection->first_bad;
    const char *parent = found->parents.count ? found->parents.items[0] : bisection->good;
    if (!readings_take(&bisection->readings, parent, 1, err))
        return false;
    bisection->before = reading_of(bisection, parent)->profile ? parent : bisection->good;
    return true;
}

static bool search(struct bisection *bisection, struct error *err)
{
    const struct commit_list *list = &bisection->commits;
    for (size_t i = 0; i < list->commits.count; i++)
        bisection->suspects[i] =
            (struct suspect){i + 1 == list->commits.count ? FINDING_PAST : FINDING_NONE,
                             .is_free = readings_are_free(&bisection->readings, list->commits.items[i].hash)};
    if (!narrow(bisection, err))
        return false;
    if (bisection->readings.conditions_changed)
        return true;
    bisection->first_bad = only_candidate(bisection);
    bool stands = false;
    if ((bisection->first_bad && !choose_before(bisection, err)) ||
        !confirm(bisection, edge_of(bisection, FINDING_WITHIN), edge_of(bisection, FINDING_PAST), &stands, err))
        return false;
    bisection->answer = !stands ? BISECT_UNSTEADY : bisection->first_bad ? BISECT_FOUND : BISECT_SEVERAL;
    return true;
}

static bool run_once(struct bisection *bisection, struct error *err)
{
    if (!settle_ends(bisection, err))
        return false;
    const struct border border = border_of(bisection);
    struct error why = {0};
    if (border.rules->count && border_read(&border, border.bad, &why).side == BORDER_UNJUDGED)
        return fail(err, ERROR_UNJUDGED, "the limit cannot be judged at the bad end: %s", why.message);
    if (border.rules->count && border_read(&border, border.good, NULL).side == BORDER_PAST)
        bisection->answer = BISECT_GOOD_IS_BAD;
    else if (border_sureness_of_ends(&border) < BORDER_SURE)
        bisection->answer = BISECT_SAME;
    else
        return search(bisection, err);
    return true;
}

bool bisection_run(struct bisection *bisection, struct error *err)
{
    const struct repository *repository = &bisection->readings.past->repository;
    if (!repository_check_order(repository, bisection->good, bisection->bad, err) ||
        !repository_list(repository, bisection->good, bisection->bad, &bisection->commits, err))
        return false;
    if (!bisection->commits.commits.count)
        return fail(err, ERROR_INPUT, "--good and --bad are the same commit, %.10s; name an older one as good",
                    bisection->good);
    bisection->suspects = xcalloc(bisection->commits.commits.count, sizeof(*bisection->suspects));
    readings_open(&bisection->readings);
    for (int attempts = 0; run_once(bisection, err);) {
        if (bisection->readings.conditions_changed)
            continue;
        if (bisection->answer != BISECT_UNSTEADY || ++attempts == ATTEMPT_LIMIT)
            return true;
        message_warning("the times have drifted since the ends were measured; starting again");
        readings_forget(&bisection->readings);
    }
    return false;
}

void bisection_release(struct bisection *bisection)
{
    readings_release(&bisection->readings);
    commit_list_release(&bisection->commits);
    free(bisection->suspects);
}
