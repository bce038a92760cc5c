#include "history/past.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/private_folder.h"
#include "history/conditions.h"
#include "history/defaults.h"
#include "history/page.h"
#include "output/export/baseline.h"
#include "output/html/report.h"
#include "profile/summary.h"

#include <stdlib.h>
#include <string.h>

bool past_is_build(const char *folder)
{
    AUTO_FREE char *private_folder = path_join(folder, BUILD_TREE_FOLDER);
    return path_is_folder(private_folder);
}

bool past_open(struct past *past, const char *build, const char *configuration, bool needs_git, struct error *err)
{
    AUTO_FREE char *folder = private_folder_find(build, configuration, err);
    if (!folder || !project_open(folder, &past->project, err) || !suite_settings_read(&past->settings, err))
        return false;
    past->folder = history_folder_of(&past->project.tree);
    struct error why = {0};
    if (!repository_open(past->project.tree.source_root, &past->repository, &why) &&
        (needs_git || why.kind == ERROR_INTERRUPTED))
        return fail(err, why.kind, "the project's git repository is needed: %s", why.message);
    AUTO_STRVEC tracked = {0};
    if (needs_git && !(git_list_files(past->repository.top, &tracked, err) &&
                       defaults_find_choices(past->repository.top, &tracked, &past->project, err)))
        return false;
    AUTO_FREE char *choices = strvec_join(&past->project.choices, " ");
    if (*choices)
        message_note("every commit is given these values from your cache, whatever its defaults: %.600s", choices);
    other_tree_init(&past->tree, &past->project, &past->repository, "past");
    past->batch = (struct batch){past->folder, .repository = &past->repository};
    return true;
}

bool past_keep(struct past *past, struct error *err)
{
    return batch_commit(&past->batch, &past->added, err);
}

bool past_refresh_page(struct past *past, struct error *err)
{
    AUTO_FREE char *page = path_join(past->project.tree.results_folder, REPORT_HISTORY_PAGE);
    return !past->added || history_page_refresh(page, past->folder, &past->repository, err);
}

static bool enter(struct past *past, const char *commit, struct error *err)
{
    if (!text_equal(past->tree.commit, commit)) {
        if (!past_keep(past, err))
            return false;
        if (other_tree_enter(&past->tree, commit, &past->failure))
            past->failure = (struct error){0};
        past->batch.commit = past->tree.commit;
    }
    if (past->failure.kind)
        *err = past->failure;
    return !past->failure.kind;
}

/* The next commit replaces the files that a collection's profile reads, so the result is taken from its summary. */
static bool take_result(struct past *past, const struct other_case *other, const rule_list *rules,
                        const struct profile *profile, struct past_result *out, struct error *err)
{
    if (!batch_takes(profile))
        return fail(err, ERROR_ABORTED, "its result is in doubt: %s",
                    profile->doubts.count ? profile->doubts.items[0] : "it has no total");
    AUTO_FREE char *summary = baseline_text(profile, rules);
    json_auto_t *document = NULL;
    out->conditions = other_case_conditions(other, profile);
    if (!other->by_own_call)
        conditions_remember(&past->project, other->ours, out->conditions);
    return batch_add(&past->batch, other->ours->name, out->conditions, profile, summary, err) &&
           json_read_bytes(summary, strlen(summary), "the summary", &document, err) &&
           summary_to_profile(document, "the summary", &out->profile, err);
}

bool past_measure(struct past *past, const struct past_request *request, struct past_result *out, struct error *err)
{
    struct case_wishes wishes;
    if (!case_wishes_read(&past->project, &past->settings, request->file, &wishes, err) ||
        !enter(past, request->commit, err))
        return false;
    AUTO_OTHER_CASE other = {&past->tree, request->file, .backend = wishes.backend};
    if (!other_case_open(&other, err))
        return false;
    if (other.is_absent)
        return fail(err, ERROR_ABORTED, "it has no target %s", request->file->target);

    struct suite_settings settings = past->settings;
    settings.repeat = request->fewest_repeats > wishes.repeat ? request->fewest_repeats : wishes.repeat;
    settings.fresh = request->fresh;
    /* The same device serves every commit. */
    settings.devices.count = settings.devices.count ? 1 : 0;
    AUTO_OUTCOME outcome = {0};
    AUTO_RESULTS opened = {0};
    if (!other_case_measure(&other, &settings, NULL, &outcome, err)) {
        err->kind = err->kind == ERROR_INTERRUPTED ? ERROR_INTERRUPTED : ERROR_ABORTED;
        return false;
    }
    if (!outcome.profile && !result_open_one(other.file.collection_root, &(struct result_options){0}, &opened, err))
        return false;
    return take_result(past, &other, request->rules,
                       outcome.profile ? outcome.profile : opened.results.items[0].profile, out, err);
}

void past_result_release(struct past_result *result)
{
    profile_free(result->profile);
    free(result->conditions);
    *result = (struct past_result){0};
}

void past_release(struct past *past)
{
    batch_release(&past->batch);
    other_tree_release(&past->tree);
    free(past->folder);
    suite_settings_release(&past->settings);
    repository_release(&past->repository);
    project_release(&past->project);
}
