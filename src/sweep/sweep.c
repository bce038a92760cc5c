#include "sweep/sweep.h"

#include "base/json.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "output/export/baseline.h"
#include "result/declaration.h"
#include "sweep/leaders.h"
#include "sweep/recipe.h"
#include "sweep/winners.h"

#include <math.h>

enum { WARNING_LIMIT = 10 };

static const char **copy_values(struct sweep_result *result, const struct space *space, struct point point,
                                size_t count)
{
    struct point_values values = space_values(space, point);
    const char **texts = arena_allocate(&result->arena, space->names.count * sizeof(*texts));
    for (size_t i = 0; i < count; i++)
        texts[i] = arena_copy(&result->arena, values.texts[i]);
    return texts;
}

static void add_warning(struct sweep_result *result, const char *text)
{
    VECTOR_EACH (known, &result->warnings)
        if (text_equal(*known, text))
            return;
    if (result->warnings.count < WARNING_LIMIT)
        *ARENA_PUSH(&result->arena, &result->warnings) = arena_copy(&result->arena, text);
}

static void add_points(struct sweep_result *result, const struct space *space, const struct contest *contest,
                       struct shape_result *shape)
{
    VECTOR_EACH (slot, &contest->points->attempts) {
        const struct attempt *attempt = *slot;
        const struct leader *leader = contest_find(contest, attempt);
        struct result_point point = {copy_values(result, space, attempt->point, space->names.count),
                                     attempt->measurement->value,
                                     arena_copy(&result->arena, attempt->measurement->reason), attempt->is_twin};
        if (leader && leader->reason)
            point.reason = arena_format(&result->arena, "measured again, it failed: %s", leader->reason);
        if (leader)
            point.value = leader->reason ? (double)NAN : leader->value;
        if (leader && leader->is_cut_short)
            point.reason =
                arena_format(&result->arena,
                             "in doubt: only 1 of its %ld launches is measured, and a rival has another "
                             "number; set LAUNCH_COUNT (--launch-count) to all, or to 1 if they repeat the work",
                             leader->coverage.launched);
        if (leader && leader->is_tied && contest->winner && attempt != contest->winner->first)
            *ARENA_PUSH(&result->arena, &shape->ties) = point.texts;
        if (!contest->winner && !shape->reason)
            shape->reason = point.reason;
        *ARENA_PUSH(&result->arena, &result->points) = point;
    }
}

/* What failed everywhere may have been the device, the network or the compiler, so it is tried again next time. */
static void forget_contest(const struct runner *runner, const struct contest *contest)
{
    VECTOR_EACH (attempt, &contest->points->attempts)
        runner_forget(runner, *attempt);
    VECTOR_EACH (leader, &contest->leaders)
        VECTOR_EACH (round, &leader->rounds)
            runner_forget(runner, *round);
}

/* Whether some points differ only in this tuned parameter, and all such had the same binaries and arguments. */
static bool changes_nothing(const struct space *space, const contest_list *contests, size_t axis)
{
    bool has_twins = false;
    VECTOR_EACH (contest, contests) {
        AUTO_INTERN others = {0};
        AUTO_INTERN programs = {0};
        VECTOR_EACH (attempt, &contest->points->attempts) {
            if (!(*attempt)->is_compiled)
                continue;
            struct levels levels = grid_levels(&space->tuned, (*attempt)->point.code);
            levels.of[axis] = 0;
            const uint64_t key[] = {grid_code(&space->tuned, &levels), (uintptr_t)(*attempt)->measurement};
            size_t count = others.keys.count;
            has_twins |= intern_add(&others, key, sizeof(*key)) < count;
            intern_add(&programs, key, sizeof(key));
            if (programs.keys.count > others.keys.count)
                return false;
        }
    }
    return has_twins;
}

static void warn_of_idle_parameters(const struct runner *runner, const contest_list *contests, struct sweep_result *out)
{
    static const char advice[] = "Check the names, and that the source does not #define them itself without #ifndef";
    const struct space *space = &runner->plan->space;
    if (builds_are_all_alike(&runner->builds)) {
        add_warning(
            out, arena_format(&out->arena, "every value of DEFINITIONS and VARIANT gave the same program. %s", advice));
        return;
    }
    for (size_t axis = 0; axis < space->tuned.axis_count; axis++)
        if (changes_nothing(space, contests, axis))
            add_warning(out,
                        arena_format(&out->arena, "%s never changed the program through DEFINITIONS or VARIANT. %s",
                                     space->names.items[space->swept_count + axis], advice));
}

static void copy_keyword(struct sweep_result *result, const struct records *recipe, const char *keyword, text_list *out)
{
    VECTOR_EACH (record, &recipe->list) {
        AUTO_FREE char *redacted = text_equal(record->key, keyword) ? secret_redact(record->value) : NULL;
        if (redacted)
            *ARENA_PUSH(&result->arena, out) = arena_copy(&result->arena, redacted);
    }
}

/* The work joins the summary only here, so that declaring it measures nothing again. */
static bool add_work(const struct space *space, const struct leader *winner, struct shape_result *shape,
                     struct error *err)
{
    struct point point = winner->first->point;
    if (!space_work(space, space->flops, point, shape->coverage.measured, &shape->flops, err) ||
        !space_work(space, space->bytes, point, shape->coverage.measured, &shape->bytes, err))
        return false;
    AUTO_FREE char *flops = space->flops ? xasprintf("%.17g", shape->flops) : NULL;
    AUTO_FREE char *bytes = space->bytes ? xasprintf("%.17g", shape->bytes) : NULL;
    return !(flops || bytes) ||
           declaration_conclude(winner->profile, &(struct declaration){.flops = flops, .bytes = bytes}, err);
}

static bool add_winner(struct sweep_result *result, const struct sweep_plan *plan, const struct leader *winner,
                       struct shape_result *shape, struct error *err)
{
    const struct profile *profile = winner->profile;
    AUTO_KEY_VALUES recipe = {0};
    AUTO_STRVEC warnings = {0};
    shape->texts = copy_values(result, &plan->space, winner->first->point, plan->space.names.count);
    shape->value = metric_spread(profile_total(profile));
    shape->coverage = profile_coverage(profile);
    recipe_fill(&plan->recipe, &plan->space, winner->first->point, &recipe);
    copy_keyword(result, &recipe, "DEFINITIONS", &shape->definitions);
    copy_keyword(result, &recipe, "VARIANT", &shape->variant);
    if (winner->first->measurement->warnings)
        strvec_split(&warnings, winner->first->measurement->warnings, "\n");
    VECTOR_EACH (warning, &warnings)
        add_warning(result, *warning);
    if (!result->metric) {
        result->backend = arena_copy(&result->arena, profile->backend);
        result->chip = arena_copy(&result->arena, json_get_text(profile->conditions, "chip"));
        result->metric = arena_copy(&result->arena, profile->main_metric);
    }
    if (!add_work(&plan->space, winner, shape, err))
        return false;
    shape->summary = baseline_from_profile(profile, NULL);
    return true;
}

static bool describe(const struct runner *runner, const contest_list *contests, struct sweep_result *out,
                     struct error *err)
{
    const struct sweep_plan *plan = runner->plan;
    const struct space *space = &plan->space;
    out->name = arena_copy(&out->arena, plan->name);
    out->group = arena_copy(&out->arena, plan->group);
    strvec_extend(&out->names, &space->names);
    out->swept_count = space->swept_count;
    out->budget = space->spec->budget;
    out->seed = (long)plan->seed;
    VECTOR_EACH (contest, contests) {
        struct point any = {.shape = contest->points->shape};
        struct shape_result *shape = sweep_result_add_shape(out, copy_values(out, space, any, space->swept_count));
        add_points(out, space, contest, shape);
        if (!contest->winner)
            forget_contest(runner, contest);
        else if (!add_winner(out, plan, contest->winner, shape, err))
            return false;
        /* With thousands of shapes, these are half of the sweep's memory. */
        VECTOR_EACH (leader, &contest->leaders)
            profile_free(STEAL(&leader->profile));
    }
    sweep_result_name_shapes(out);
    warn_of_idle_parameters(runner, contests, out);
    return true;
}

bool sweep_run(struct sweep_plan *plan, struct sweep_result *out, struct error *err)
{
    AUTO_LOCK lock = {0};
    AUTO(runner_release) struct runner runner = {.plan = plan};
    AUTO_SHAPE_POINTS shapes = {0};
    AUTO_CONTESTS contests = {0};
    AUTO_FREE char *lock_path = path_join(plan->work_folder, "sweep.lock");
    return tree_create(plan->work_folder, err) &&
           lock_acquire(&lock, lock_path, LOCK_MODE_EXCLUSIVE, "this sweep", err) && runner_open(&runner, err) &&
           explore(&runner, &plan->space, &shapes, err) && contests_hold(&runner, &shapes, &contests, err) &&
           describe(&runner, &contests, out, err) && winners_profile(&runner, &contests, out, err) &&
           runner_finish(&runner, err);
}

bool sweep_check_solved(const struct sweep_result *result, struct error *err)
{
    const struct shape_result *first = NULL;
    size_t count = 0;
    VECTOR_EACH (shape, &result->shapes) {
        first = first || !isnan(shape->value.median) ? first : shape;
        count += isnan(shape->value.median) != 0;
    }
    if (!first)
        return true;
    AUTO_FREE char *label = sweep_shape_label(result, first->texts);
    const char *reason = first->reason ? first->reason : "the search found no point that is allowed";
    if (result->shapes.count == 1)
        return fail(err, ERROR_ABORTED, "no point gave a figure that can be used; the first: %s", reason);
    return fail(err, ERROR_ABORTED, "%zu of %zu shapes gave no figure that can be used; the first, %.300s: %s", count,
                result->shapes.count, label, reason);
}
