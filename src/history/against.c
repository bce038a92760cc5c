#include "history/against.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "history/conditions.h"
#include "history/repeats.h"
#include "output/export/baseline.h"
#include "suite/from_cmake.h"
#include "suite/gate.h"

#include <stdlib.h>
#include <string.h>

#define PAIR_FILE "against.json"

enum side { THEIRS, OURS, SIDE_COUNT };

/* One case on both commits. */
struct pair {
    struct against *against;
    const struct case_file *file;
    struct other_case other;
    struct pool_task task;
    long repeat;                  /* what the case asks for */
    long last[SIDE_COUNT];        /* the repeats that each side ended with */
    long held[SIDE_COUNT];        /* the repeats that each side is known to have */
    bool ran[SIDE_COUNT];         /* in this run */
    struct error failure;         /* of their side */
    struct case_outcome *outcome; /* of ours */
};

static void pair_release(struct pair *pair)
{
    other_case_release(&pair->other);
}

bool against_open(struct against *against, const char *revision, struct error *err)
{
    against->commit = repository_fork_point(against->repository, revision, err);
    if (!against->commit)
        return false;
    against->label = text_starts_with(against->commit, revision) ? xasprintf("%.10s", against->commit)
                                                                 : xasprintf("%s (%.10s)", revision, against->commit);
    other_tree_init(&against->tree, against->project, against->repository, "against");
    if (against->project->variants_built ? other_tree_join(&against->tree, &against->failure)
                                         : other_tree_enter(&against->tree, against->commit, &against->failure))
        against->failure = (struct error){0};
    if (against->failure.kind == ERROR_NONE || against->failure.kind == ERROR_ABORTED ||
        against->project->variants_built)
        return true;
    *err = against->failure;
    return false;
}

/* It tells a worker what its parent found, the gate what the worker did, and the next run how many repeats there are.
 */
static bool save_pair(const struct pair *pair, struct error *err)
{
    AUTO_FREE char *path = path_join(pair->file->work_folder, PAIR_FILE);
    AUTO_FREE char *failure = pair->failure.kind ? secret_redact(pair->failure.message) : NULL;
    json_auto_t *record =
        json_pack("{sI sI sb so}", "their_repeats", (json_int_t)pair->last[THEIRS], "our_repeats",
                  (json_int_t)pair->last[OURS], "absent", pair->other.is_absent, "failure", json_text(failure));
    return tree_create(pair->file->work_folder, err) && json_write_file(path, record, err);
}

static json_t *load_pair(const struct case_file *file)
{
    AUTO_FREE char *path = path_join(file->work_folder, PAIR_FILE);
    json_t *record = NULL;
    struct error absent;
    json_read_file(path, &record, &absent);
    return record;
}

/* `only_build` finds out whether the side has that many repeats, and runs nothing. */
static bool take_turn(struct pair *pair, enum side side, long repeat, bool fresh, bool only_build, struct error *err)
{
    struct suite_settings settings = *pair->against->settings;
    settings.repeat = repeat;
    settings.fresh = fresh;
    settings.goes_on = pair->ran[side];
    struct pool_task task = pair->task;
    task.only_build = only_build;
    AUTO_OUTCOME theirs = {0};
    struct case_outcome *outcome = side == OURS ? pair->outcome : &theirs;
    case_outcome_release(outcome);
    outcome->up_to_date = false;
    AUTO_FREE char *label = xasprintf("%s at %.10s", pair->file->name, pair->against->commit);
    message_set_label(side == OURS ? pair->file->name : label);
    bool done = side == OURS ? from_cmake_measure(pair->against->project, &settings, pair->file, &task, outcome, err)
                             : other_case_measure(&pair->other, &settings, &task, outcome, err);
    message_set_label(pair->file->name);
    if (!done && side == THEIRS && err->kind != ERROR_INTERRUPTED)
        pair->failure = *err;
    if (done && (!only_build || outcome->up_to_date))
        pair->held[side] = repeat;
    pair->ran[side] |= done && !only_build && !outcome->up_to_date;
    return done;
}

static struct profile *open_side(const struct pair *pair, enum side side, struct error *err)
{
    AUTO_RESULTS opened = {0};
    const char *root = side == OURS ? pair->file->collection_root : pair->other.file.collection_root;
    return result_open_one(root, &(struct result_options){.prefer_summary = true}, &opened, err)
               ? STEAL(&opened.results.items[0].profile)
               : NULL;
}

/* Who goes first changes each time, so that a steady drift of the device favours neither. */
static bool take_turns(struct pair *pair, long wanted, struct error *err)
{
    for (long repeat = 1; repeat <= wanted; repeat++) {
        for (long turn = 0; turn < SIDE_COUNT; turn++) {
            enum side side = (turn + repeat) % SIDE_COUNT ? THEIRS : OURS;
            if (pair->held[side] < repeat && !take_turn(pair, side, repeat, false, false, err))
                return false;
        }
    }
    return true;
}

/* What the two sides say so far. */
struct standing {
    long wanted; /* repeats a side */
    bool fails_on_times;
};

static bool read_standing(const struct pair *pair, long count, struct standing *out, struct error *err)
{
    AUTO_RULES rules = {0};
    if (!rule_parse_all(&pair->file->limits, &rules, err))
        return fail_within(err, "LIMITS");
    AUTO_PROFILE base = open_side(pair, THEIRS, err);
    AUTO_PROFILE current = base ? open_side(pair, OURS, err) : NULL;
    if (!current)
        return false;
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, base, current, &rules);
    *out = (struct standing){repeats_wanted(&comparison, count),
                             comparison.verdict == OUTCOME_EXCEEDED && !(base->exact && current->exact)};
    return true;
}

static bool is_settled(const struct pair *pair)
{
    struct standing standing;
    struct error told_later;
    return read_standing(pair, pair->held[OURS], &standing, &told_later) && standing.wanted == pair->held[OURS];
}

/* Takes turns until the verdict stands. */
static bool settle(struct pair *pair, long count, struct standing *standing, struct error *err)
{
    for (; take_turns(pair, count, err) && read_standing(pair, count, standing, err); count = standing->wanted) {
        if (standing->wanted == count)
            return true;
        message_note("taking %ld repeats a side, to be sure of the verdict", standing->wanted);
    }
    return false;
}

/* Times are compared only with times from the same minutes, so ours starts again with theirs. */
static bool start_both(struct pair *pair, bool fresh, struct error *err)
{
    pair->held[THEIRS] = pair->held[OURS] = 0;
    if (!take_turn(pair, THEIRS, 1, fresh, false, err))
        return false;
    AUTO_PROFILE base = open_side(pair, THEIRS, err);
    return base && take_turn(pair, OURS, 1, fresh || !base->exact, false, err);
}

static bool measure_both(struct pair *pair, struct error *err)
{
    bool fresh = pair->against->settings->fresh;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!take_turn(pair, side, pair->last[side] > pair->repeat ? pair->last[side] : pair->repeat, fresh, true, err))
            return false;
    /* A pair that was cut short, or whose limits have changed, may be current and yet not settled. */
    if (pair->task.only_build) {
        pair->ran[OURS] = !pair->held[OURS] || !pair->held[THEIRS] || !is_settled(pair);
        return true;
    }
    struct standing standing;
    bool reuses_theirs = pair->held[THEIRS];
    if ((!reuses_theirs && !start_both(pair, fresh, err)) ||
        !settle(pair, pair->held[OURS] > pair->repeat ? pair->held[OURS] : pair->repeat, &standing, err))
        return false;
    if (!standing.fails_on_times || !reuses_theirs || !pair->ran[OURS])
        return true;
    message_note("the other side's times are from an earlier run; measuring both again before failing");
    return start_both(pair, true, err) && settle(pair, pair->repeat, &standing, err);
}

/* False if there is no other side to measure; only an interruption is then an error. */
static bool open_theirs(struct pair *pair, const json_t *last, struct error *err)
{
    AUTO_FREE char *known = pair->against->project->variants_built ? json_get_bytes(last, "failure") : NULL;
    pair->failure = pair->against->failure;
    if (known)
        error_set(&pair->failure, ERROR_ABORTED, "%s", known);
    if (!pair->failure.kind && other_case_open(&pair->other, &pair->failure))
        pair->failure = (struct error){0};
    if (pair->failure.kind == ERROR_INTERRUPTED)
        *err = pair->failure;
    return !pair->failure.kind && !pair->other.is_absent;
}

bool against_measure(struct against *against, const struct case_file *file, const struct pool_task *task,
                     struct case_outcome *outcome, struct error *err)
{
    struct case_wishes wishes;
    if (!case_wishes_read(against->project, against->settings, file, &wishes, err))
        return false;
    AUTO(pair_release)
    struct pair pair = {against, file,          {&against->tree, file, .backend = wishes.backend},
                        *task,   wishes.repeat, .outcome = outcome};
    json_auto_t *last = load_pair(file);
    pair.last[THEIRS] = json_get_long(last, "their_repeats", 0);
    pair.last[OURS] = json_get_long(last, "our_repeats", 0);
    bool done = open_theirs(&pair, last, err) && measure_both(&pair, err);
    if (!done && err->kind != ERROR_INTERRUPTED && (pair.failure.kind || pair.other.is_absent)) {
        *err = (struct error){0};
        done = take_turn(&pair, OURS, wishes.repeat, against->settings->fresh, task->only_build, err);
    }
    outcome->up_to_date &= !pair.ran[OURS];
    if (!task->only_build)
        memcpy(pair.last, pair.held, sizeof(pair.last));
    return done && save_pair(&pair, err);
}

static bool keep_theirs(struct against *against, const struct other_case *other, const struct profile *base,
                        struct batch *batch, struct error *err)
{
    if (!batch_takes(base))
        return true;
    AUTO_FREE char *conditions = other_case_conditions(other, base);
    AUTO_FREE char *summary = baseline_text(base, NULL);
    batch->commit = against->commit;
    return batch_add(batch, other->ours->name, conditions, base, summary, err);
}

bool against_judge(struct against *against, const struct suite_case *which, const struct case_file *file,
                   const struct result *result, bool is_same_tree, struct batch *batch, struct error *err)
{
    json_auto_t *pair = load_pair(file);
    AUTO_FREE char *failure = json_get_bytes(pair, "failure");
    if (json_get_bool(pair, "absent")) {
        AUTO_FREE char *why = xasprintf("%s is new since %s", file->name, against->label);
        gate_leave_unchecked(which, why);
        return gate_judge_alone(which, result, err);
    }
    if (failure && !gate_judge_alone(which, result, err))
        return false;
    if (failure)
        return fail(err, ERROR_UNJUDGED, "there is no result of %s to compare with: %s", against->label, failure);

    AUTO_OTHER_CASE other = {&against->tree, file, .backend = result->profile->backend};
    AUTO_RESULTS opened = {0};
    if (!other_case_open(&other, err) ||
        !result_open_one(other.file.collection_root, &(struct result_options){0}, &opened, err))
        return false;
    const struct profile *base = opened.results.items[0].profile;
    struct error why = {0};
    if (!keep_theirs(against, &other, base, batch, &why))
        message_warning("the result of %s is not in the history: %s", against->label, why.message);
    if (other.by_own_call)
        gate_warn(which, "%s ran on %s with the keywords of that commit's own call, so its work may differ", file->name,
                  against->label);
    AUTO_FREE char *why_same =
        xasprintf("%s is this very tree, with no edit; name an earlier commit, such as HEAD^", against->label);
    if (is_same_tree)
        gate_leave_unchecked(which, why_same);
    return gate_judge_against(which, result, base, against->label, err);
}

void against_release(struct against *against)
{
    other_tree_release(&against->tree);
    free(against->commit);
    free(against->label);
}
