#include "suite/recount.h"

#include "base/message.h"
#include "result/result.h"

struct lone_case {
    struct project *project;
    const struct suite_settings *settings;
    const struct case_file *file;
    struct case_outcome *outcome;
};

static bool measure_lone(const struct pool_task *task, struct case_outcome *outcome, void *context, struct error *err)
{
    const struct lone_case *lone = context;
    return from_cmake_measure(lone->project, lone->settings, lone->file, task, outcome, err);
}

static bool keep_outcome(UNUSED size_t index, struct case_outcome *outcome, void *context, UNUSED struct error *err)
{
    struct lone_case *lone = context;
    *lone->outcome = *outcome;
    outcome->profile = NULL;
    return true;
}

bool measure_in_pool(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                     struct case_outcome *outcome, struct error *err)
{
    AUTO_STRVEC launcher = {0};
    /* A worker reads its settings from its environment, and has only this one commit to measure. */
    if (settings->launcher.count) {
        strvec_extend(&launcher, &settings->launcher);
        strvec_push_all(&launcher, "env", "MSOPPROF_AGAINST=", settings->fresh ? "MSOPPROF_FRESH=1" : NULL, NULL);
    }
    struct suite_settings changed = *settings;
    changed.launcher = launcher;
    const struct suite_case which = from_cmake_describe(file);
    struct lone_case lone = {project, &changed, file, outcome};
    if (!pool_run(&(struct pool_client){&changed, &which, 1, measure_lone, keep_outcome, &lone}, err))
        return false;
    if (!outcome->measured)
        *err = outcome->error;
    return outcome->measured;
}

static struct profile *take_profile(const struct case_file *file, struct case_outcome *outcome, struct error *err)
{
    AUTO_RESULTS opened = {0};
    if (outcome->profile)
        return STEAL(&outcome->profile);
    return result_open_one(file->collection_root, &(struct result_options){0}, &opened, err)
               ? STEAL(&opened.results.items[0].profile)
               : NULL;
}

bool recount(struct project *project, const struct suite_settings *settings, const struct case_file *file,
             struct profile **profile, struct error *err)
{
    AUTO_OUTCOME outcome = {0};
    struct suite_settings afresh = *settings;
    afresh.fresh = true;
    message_note("[%s] measuring again, to see whether the counts are exact", file->name);
    struct profile *second =
        measure_in_pool(project, &afresh, file, &outcome, err) ? take_profile(file, &outcome, err) : NULL;
    if (!second)
        return false;
    /* The first one's files are gone, so the second leads. */
    struct profile *first = STEAL(profile);
    if (metric_spread(profile_total(first)).median == metric_spread(profile_total(second)).median)
        profile_free(first);
    else
        profile_merge(second, first, 1, MERGE_MEASUREMENT);
    *profile = second;
    return true;
}
