#include "sweep/winners.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "output/export/baseline.h"
#include "result/result.h"
#include "store/collection.h"
#include "sweep/progress.h"
#include "sweep/recipe.h"
#include "sweep/trial.h"

#include <math.h>

#define BEST_FOLDER "best"

static const char *folder_of(struct sweep_result *result, const struct shape_result *shape)
{
    return arena_format(&result->arena, BEST_FOLDER "/%s", *shape->key ? shape->key : "winner");
}

static void add_number(struct records *extra, const char *flag, double value)
{
    AUTO_FREE char *text = xasprintf("%.17g", value);
    if (!isnan(value))
        records_add(extra, flag, text);
}

static const struct attempt *add_attempt(struct runner *runner, const struct leader *winner,
                                         struct sweep_result *result, const struct shape_result *shape)
{
    const struct sweep_plan *plan = runner->plan;
    AUTO_KEY_VALUES extra = {0};
    AUTO_FREE char *root = path_join(plan->output, folder_of(result, shape));
    AUTO_FREE char *label = values_label(result->names.items, shape->texts, 0, result->names.count);
    records_add(&extra, "--output", root);
    records_add(&extra, TASK_KEPT, arena_format(&result->arena, "%s %s", plan->name, label));
    records_add(&extra, TASK_JUDGED, "1");
    records_add_all(&extra, "--feature", &plan->features);
    records_add(&extra, "--preset", plan->preset ? plan->preset : "standard");
    add_number(&extra, "--flops", shape->flops);
    add_number(&extra, "--bytes", shape->bytes);
    for (size_t i = 0; i < result->names.count; i++)
        records_add(&extra, "--build-config",
                    arena_format(&result->arena, "%s=%s", result->names.items[i], shape->texts[i]));
    if (plan->fresh)
        records_add(&extra, RECIPE_FLAG, "--no-reuse-existing");
    /* Always the same slot for a shape, since the device is a part of what is reused. */
    return runner_add(runner, &(struct attempt_spec){winner->first->point, (size_t)(shape - result->shapes.items),
                                                     &extra, plan->building.adds_lines});
}

static void take_diagnosis(struct sweep_result *result, struct shape_result *shape, const struct profile *profile)
{
    const struct kernel *costliest = NULL;
    VECTOR_EACH (kernel, &profile->kernels)
        if (!costliest || kernel_total_cost(profile, *kernel) > kernel_total_cost(profile, costliest))
            costliest = *kernel;
    if (!costliest)
        return;
    shape->verdict = arena_copy(&result->arena, costliest->diagnosis.verdict);
    shape->advice = arena_copy(&result->arena, costliest->advice.count ? costliest->advice.items[0] : NULL);
}

/* Limits on more than the timing can only be judged by this profile. */
static bool take_profile(const struct sweep_plan *plan, struct sweep_result *result, struct shape_result *shape,
                         struct error *err)
{
    const char *folder = folder_of(result, shape);
    AUTO_FREE char *root = path_join(plan->output, folder);
    AUTO_RESULTS opened = {0};
    AUTO_RULES rules = {0};
    if (!result_open_one(root, &(struct result_options){.prefer_summary = true}, &opened, err) ||
        !rule_parse_all(&plan->limits, &rules, err))
        return false;
    const struct profile *profile = opened.results.items[0].profile;
    shape->report = arena_format(&result->arena, "%s/" COLLECTION_REPORT, folder);
    if (!profile_is_sound(profile))
        return fail(err, ERROR_UNJUDGED, "it is in doubt: %s", profile->doubts.items[0]);
    take_diagnosis(result, shape, profile);
    if (shape->coverage.launched < 0 && profile_coverage(profile).measured == shape->coverage.measured)
        shape->coverage = profile_coverage(profile);
    if (plan->preset || plan->features.count) {
        json_decref(shape->summary);
        shape->summary = baseline_from_profile(profile, &rules);
    }
    return true;
}

/* A collection or an archive of a shape that the sweep no longer has, or that has no winner now, would pass for
 * current. */
static bool remove_others(const struct sweep_plan *plan, struct sweep_result *result, struct error *err)
{
    AUTO_FREE char *folder = path_join(plan->output, BEST_FOLDER);
    AUTO_STRVEC names = {0};
    AUTO_INTERN current = {0};
    VECTOR_EACH (shape, &result->shapes)
        if (shape->report)
            intern_add_text(&current, path_name(folder_of(result, shape)));
    if (path_is_folder(folder) && !tree_list_names(folder, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *root = path_join(folder, *name);
        if (intern_find_text(&current, *name) != INTERN_ABSENT || !collection_exists(root))
            continue;
        for (const char *const *suffix = TEXT_LIST(".tar.zst", ".tar.gz", ".zip", ""); *suffix; suffix++)
            if (!tree_remove(arena_format(&result->arena, "%s%s", root, *suffix), err))
                return false;
    }
    return true;
}

bool winners_profile(struct runner *runner, const contest_list *contests, struct sweep_result *result,
                     struct error *err)
{
    const struct sweep_plan *plan = runner->plan;
    bool wanted = sweep_is_tuned(result) || plan->preset || plan->features.count;
    AUTO_FREE const struct attempt **attempts = xcalloc(contests->count, sizeof(struct attempt *));
    for (size_t i = 0; wanted && i < contests->count; i++)
        if (contests->items[i].winner)
            attempts[i] = add_attempt(runner, contests->items[i].winner, result, &result->shapes.items[i]);
    for (size_t i = 0; i < contests->count; i++) {
        struct shape_result *shape = &result->shapes.items[i];
        struct error why = {0};
        if (!attempts[i])
            continue;
        AUTO_FREE char *label = values_label(result->names.items, shape->texts, 0, result->names.count);
        message_note("full profile: %s", label);
        if (!runner_wait(runner, attempts[i], err))
            return false;
        const char *reason = attempts[i]->measurement->reason;
        if (!reason && take_profile(plan, result, shape, &why))
            continue;
        AUTO_FREE char *line = reason_in_short(reason ? reason : why.message);
        *ARENA_PUSH(&result->arena, &result->warnings) =
            arena_format(&result->arena, "the full profile of %s cannot be used: %s", label, line);
    }
    return remove_others(plan, result, err);
}
