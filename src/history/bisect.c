#include "history/bisect.h"

#include "base/figure.h"
#include "base/message.h"
#include "base/text.h"
#include "history/border.h"
#include "history/repeats.h"

#include <stdlib.h>
#include <string.h>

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
static bool clear_old_branch(struct bisection *bisection, const char *commit, enum bisect_finding *finding,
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
    if (of_fork == FINDING_PAST)
        *finding = FINDING_WITHIN;
    if (of_fork == FINDING_UNUSABLE) {
        *finding = FINDING_UNUSABLE;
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
            (*finding == FINDING_PAST && !clear_old_branch(bisection, commit->hash, finding, err)))
            return false;
        if (bisection->readings.conditions_changed)
            return true;
        tell(bisection, commit, *finding, search_narrow(list, bisection->suspects));
    }
    return true;
}

/* The machine may have been busy for the length of one measurement, which repeats within it do not show. So the two
 * results that the answer rests on are taken again, and a third time if they disagree. */
static bool confirm(struct bisection *bisection, const char *commit, struct intern *confirmed, bool *stands,
                    struct error *err)
{
    const struct commit_reading *reading = reading_of(bisection, commit);
    size_t index = intern_find_text(&bisection->commits.hashes, commit);
    size_t known_count = confirmed->keys.count;
    if (index >= bisection->commits.commits.count - 1 || !reading->was_measured || !reading->profile ||
        reading->profile->exact || intern_add_text(confirmed, commit) < known_count)
        return true;
    enum bisect_finding *finding = &bisection->suspects[index].finding;
    enum bisect_finding again = FINDING_NONE;
    for (int round = 0; round < 2 && again != *finding && !reading->failure; round++) {
        message_note("%.10s: measuring again, to confirm it", commit);
        if (!readings_measure(&bisection->readings, commit, REPEATS_FEWEST, true, err) ||
            !examine(bisection, commit, &again, err))
            return false;
    }
    *stands &= again == *finding || *finding == FINDING_NONE;
    *finding = again;
    return true;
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
                             readings_are_free(&bisection->readings, list->commits.items[i].hash), false};
    AUTO_INTERN confirmed = {0};
    for (bool stands = false; !stands && !bisection->readings.conditions_changed;) {
        stands = true;
        if (!narrow(bisection, err))
            return false;
        bisection->first_bad = bisection->readings.conditions_changed ? NULL : only_candidate(bisection);
        if (bisection->first_bad && !(confirm(bisection, bisection->first_bad->hash, &confirmed, &stands, err) &&
                                      (!stands || (choose_before(bisection, err) &&
                                                   confirm(bisection, bisection->before, &confirmed, &stands, err)))))
            return false;
    }
    bisection->answer = bisection->first_bad ? BISECT_FOUND : BISECT_SEVERAL;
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
    do {
        if (!run_once(bisection, err))
            return false;
    } while (bisection->readings.conditions_changed);
    return true;
}

void bisection_release(struct bisection *bisection)
{
    readings_release(&bisection->readings);
    commit_list_release(&bisection->commits);
    free(bisection->suspects);
}
