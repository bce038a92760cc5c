#include "suite/recount.h"

#include "base/message.h"
#include "result/result.h"

struct recounting {
    struct project *project;
    struct suite_settings settings; /* borrows all but its launcher */
    const struct case_file *file;
    struct case_outcome outcome;
};

static void recounting_release(struct recounting *recounting)
{
    strvec_release(&recounting->settings.launcher);
    case_outcome_release(&recounting->outcome);
}

static bool measure_again(const struct pool_task *task, struct case_outcome *outcome, void *context, struct error *err)
{
    const struct recounting *recounting = context;
    return from_cmake_measure(recounting->project, &recounting->settings, recounting->file, task, outcome, err);
}

static bool keep_outcome(UNUSED size_t index, struct case_outcome *outcome, void *context, UNUSED struct error *err)
{
    struct recounting *recounting = context;
    recounting->outcome = *outcome;
    outcome->profile = NULL;
    return true;
}

static struct profile *take_profile(const struct suite_case *which, struct case_outcome *outcome, struct error *err)
{
    AUTO_RESULTS opened = {0};
    if (!outcome->measured) {
        *err = outcome->error;
        return NULL;
    }
    if (outcome->profile)
        return STEAL(&outcome->profile);
    return result_open_one(which->collection_root, &(struct result_options){0}, &opened, err)
               ? STEAL(&opened.results.items[0].profile)
               : NULL;
}

bool recount(struct project *project, const struct suite_settings *settings, const struct case_file *file,
             struct profile **profile, struct error *err)
{
    AUTO(recounting_release) struct recounting recounting = {project, *settings, file, {0}};
    recounting.settings.fresh = true;
    recounting.settings.launcher = (struct strvec){0};
    /* A worker reads its settings from its environment. */
    if (settings->launcher.count) {
        strvec_extend(&recounting.settings.launcher, &settings->launcher);
        strvec_push_all(&recounting.settings.launcher, "env", "MSOPPROF_FRESH=1", NULL);
    }
    const struct suite_case which = from_cmake_describe(file);
    const struct pool_client client = {.settings = &recounting.settings,
                                       .cases = &which,
                                       .count = 1,
                                       .measure = measure_again,
                                       .ended = keep_outcome,
                                       .context = &recounting};
    message_note("[%s] measuring again, to see whether the counts are exact", which.name);
    struct profile *second = pool_run(&client, err) ? take_profile(&which, &recounting.outcome, err) : NULL;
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
