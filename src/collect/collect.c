#include "collect/collect.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/dry_run.h"
#include "collect/execute.h"
#include "collect/plan.h"
#include "collect/publish.h"
#include "collect/toolkit/find.h"
#include "collect/toolkit/offer_cache.h"
#include "store/adoption.h"
#include "store/manifest.h"
#include "v2/manifest.h"

/* A dry run may describe itself only in a folder where there is nothing to lose. */
static bool holds_data(const struct workspace *workspace)
{
    return workspace->journal.records.count ||
           (collection_exists(workspace->root) && !manifest_facts(workspace->manifest).dry_run);
}

/* The workspace is locked only if it may be written. */
static bool open_output(const struct run_request *run, const char *root, bool only_check, struct workspace *workspace,
                        struct error *err)
{
    if (only_check || run->dry_run) {
        workspace_inspect(workspace, root);
        bool only_look = only_check || holds_data(workspace);
        if (run->clean)
            workspace->journal.records.count = 0;
        if (only_look)
            return true;
        workspace_release(workspace);
    }
    if (!workspace_open(workspace, root, err))
        return false;
    if (run->dry_run)
        return workspace_prepare(workspace, err);
    return (!run->clean || workspace_clean(workspace, err)) && workspace_prepare(workspace, err) &&
           adoption_take_over(workspace, err);
}

static bool is_missed(const struct block_choice *choice, enum block block, enum block_status status)
{
    return status == STATUS_FAILED || status == STATUS_EMPTY ||
           (status == STATUS_UNAVAILABLE && (choice->named & BLOCK_BIT(block)));
}

static const char *reason_of(const struct account *account, enum block block)
{
    const char *reason = account_reason(account, block);
    return reason ? reason : "no reason was given";
}

static void warn_of_failures(const struct block_choice *choice, const struct account *account)
{
    block_set left = choice->blocks;
    BLOCK_EACH (block, left) {
        enum block_status status = account_status(account, block);
        if (status != STATUS_PARTIAL && !is_missed(choice, block, status))
            continue;
        block_set alike = 0;
        BLOCK_EACH (other, left)
            if (account_status(account, other) == status &&
                text_equal(account_reason(account, other), account_reason(account, block)))
                alike |= BLOCK_BIT(other);
        left &= ~alike;
        AUTO_FREE char *names = block_set_names(alike);
        message_warning("%s: %s: %s", names, status_name(status), reason_of(account, block));
    }
}

/* Where launches are counted, the coverage says it, and only if there were more. */
static void note_single_launch(const struct schedule *schedule)
{
    const struct job *job = schedule->job;
    if (schedule->account.run_count && schedule->request->backend->plan_census && !job->counts_launches &&
        !account_census(&schedule->account) && job->capture->launch_count == OPTION_UNSET &&
        job->capture->launch_skip <= 0 && job->capture->warm_up <= 0)
        message_note("only the first launch was taken, which may be a warm-up or a tuning trial; "
                     "--launch-skip-before-match N takes a later one, and --launch-count all takes every one");
}

static void note_split(const struct schedule *schedule)
{
    AUTO_FREE char *names = block_set_names(schedule->account.kept_apart & schedule->choice->blocks);
    if (*names && schedule->account.run_count)
        message_note("a merged pass has failed, so these are measured apart until --clean: %s", names);
}

/* Fails for a run that was aborted, or that --strict does not accept. */
static bool conclude(const struct schedule *schedule, const json_t *gaps, struct error *err)
{
    const struct account *account = &schedule->account;
    const struct block_choice *choice = schedule->choice;
    if (account->abort_reason)
        return fail(err, ERROR_ABORTED, "%s", account->abort_reason);
    if (!schedule->request->run.strict)
        return true;
    BLOCK_EACH (block, choice->blocks)
        if (is_missed(choice, block, account_status(account, block)))
            return fail(err, ERROR_USAGE, "--strict: %s is %s: %s", block_rows[block].id,
                        status_name(account_status(account, block)), reason_of(account, block));
    VECTOR_EACH (feature, &choice->features) {
        const char *gap = json_get_text(gaps, *feature);
        if (gap && choice->by_feature)
            return fail(err, ERROR_USAGE, "--strict: %s is unavailable: %s", *feature, gap);
    }
    return true;
}

static bool make_schedule(struct dependencies *dependencies, const struct workspace *workspace,
                          const struct plan *whole, struct schedule *out, struct error *err)
{
    const struct resolution *resolved = dependencies->resolved;
    *out = (struct schedule){
        .request = dependencies->request,
        .job = &resolved->job,
        .choice = &resolved->choice,
        .timeouts = resolved->timeouts,
        .earlier = {.manifest = workspace->manifest, .lines_id = dependencies->lines.hex},
        .account = {.no_reuse_reason = dependencies_refuse_reuse(dependencies), .kept_apart = resolved->job.kept_apart},
    };
    dependencies_list_holding(dependencies, &workspace->journal, &out->earlier.holding);
    return plan_remaining(out, whole, err);
}

/* Publishes, unless the output is only looked at, or the case is up to date. */
static bool finish(struct schedule *schedule, const struct dependencies *dependencies, struct workspace *workspace,
                   bool only_check, struct collect_outcome *outcome, struct error *err)
{
    const struct request *request = schedule->request;
    struct account *account = &schedule->account;
    schedule_close(schedule);
    if (account->abort_reason)
        dependencies_list_holding(dependencies, &workspace->journal, &schedule->earlier.holding);
    AUTO_DRAFT draft = {0};
    const struct run_context context = resolution_context(request, dependencies->resolved);
    draft_make(request, context.operator_root, dependencies->inputs.hex, workspace, account, &draft);
    const struct publication publication = {
        &context, account, &draft, request->build.name, &schedule->earlier.holding, request->build.index_link};

    bool is_idle_case = request->build.name && !schedule->remaining.passes.count;
    outcome->up_to_date = (only_check || is_idle_case) && publish_is_current(&publication, workspace);
    if (outcome->up_to_date && (workspace->lock.held || only_check))
        workspace_save_hashes(workspace);
    if (outcome->up_to_date || only_check)
        return !outcome->up_to_date || conclude(schedule, draft.gaps, err);

    json_auto_t *manifest = publish_manifest(&publication, workspace);
    if (workspace->lock.held && !(request->run.dry_run && holds_data(workspace))) {
        if (!publish(&publication, manifest, workspace, &outcome->profile, err))
            return false;
        outcome->published = true;
    }
    outcome->report = v2_report(&context, account, workspace->root, manifest);
    if (!account->abort_reason) {
        note_single_launch(schedule);
        note_split(schedule);
        warn_of_failures(schedule->choice, account);
    }
    return conclude(schedule, draft.gaps, err);
}

static bool collect(const struct request *request, bool only_check, struct collect_outcome *outcome, struct error *err)
{
    if (!request->program.operator_path || !request->run.output || !*request->run.output)
        return fail(err, ERROR_USAGE, "--operator-path and --output are required; --help lists the options");
    AUTO_RESOLUTION resolved = {0};
    AUTO_PLAN whole = {0};
    AUTO_WORKSPACE workspace = {0};
    if (!resolve(request, request->run.output, &resolved, err) || !plan_whole(request, &resolved.job, &whole, err) ||
        !open_output(&request->run, resolved.output_root, only_check, &workspace, err))
        return false;
    bool may_run = !only_check && !request->run.dry_run;
    if (may_run && resolve_wants_rebuild(request, &resolved) &&
        (!resolve_rebuild(request, &workspace, &resolved, err) || !plan_whole(request, &resolved.job, &whole, err)))
        return false;

    resolved.job.kept_apart = request->run.clean ? 0 : manifest_kept_apart(workspace.manifest, resolved.job.offer);
    AUTO_DEPENDENCIES dependencies = {.request = request, .resolved = &resolved, .hashes = &workspace.hashes};
    AUTO_SCHEDULE schedule = {0};
    if (!dependencies_find(&dependencies, err) || !make_schedule(&dependencies, &workspace, &whole, &schedule, err))
        return false;
    if (only_check && schedule.remaining.passes.count)
        return true;
    if (workspace.lock.held)
        offer_cache_save(request, &resolved.toolkit, &workspace);

    bool done = may_run ? execute(&schedule, &dependencies, &workspace, err)
                        : dry_run_describe(&schedule, &resolved.subject, &workspace.journal, err);
    return done && finish(&schedule, &dependencies, &workspace, only_check, outcome, err);
}

bool collect_run(const struct request *request, struct collect_outcome *outcome, struct error *err)
{
    *outcome = (struct collect_outcome){0};
    return collect(request, false, outcome, err);
}

bool collect_check(const struct request *request, bool *up_to_date, struct error *err)
{
    AUTO_COLLECT_OUTCOME outcome = {0};
    bool checked = collect(request, true, &outcome, err);
    *up_to_date = checked && outcome.up_to_date;
    return checked;
}

bool collect_check_machine(const struct request *request, struct error *err)
{
    AUTO_TOOLKIT toolkit = {0};
    AUTO_FREE char *folder = path_resolve(NULL, request->program.operator_path);
    if (!toolkit_find(request, folder, request->run.output, &toolkit, err))
        return false;
    const struct job job = toolkit_job(&toolkit, request);
    return request->run.dry_run || !request->backend->check_driver || request->backend->check_driver(&job, err);
}

bool collect_figures(struct identity *identity, struct profile **out, struct error *err)
{
    const struct request *request = identity->dependencies.request;
    const struct resolution *resolved = &identity->resolved;
    AUTO_WORKSPACE workspace = {0};
    AUTO_SCHEDULE schedule = {0};
    if (!tree_remove(resolved->output_root, err) || !workspace_open(&workspace, resolved->output_root, err) ||
        !make_schedule(&identity->dependencies, &workspace, &identity->whole, &schedule, err))
        return false;
    offer_cache_save(request, &resolved->toolkit, &workspace);
    identity_begin(identity);
    if (!execute(&schedule, &identity->dependencies, &workspace, err))
        return false;
    schedule_close(&schedule);
    AUTO_DRAFT draft = {0};
    const struct run_context context = resolution_context(request, resolved);
    draft_make(request, context.operator_root, identity->dependencies.inputs.hex, &workspace, &schedule.account,
               &draft);
    const struct publication publication = {.context = &context, .account = &schedule.account, .draft = &draft};
    if (!schedule.account.abort_reason)
        warn_of_failures(schedule.choice, &schedule.account);
    if (!conclude(&schedule, draft.gaps, err))
        return false;
    workspace.manifest = publish_manifest(&publication, &workspace);
    return (*out = publish_merge(&publication, &workspace, err)) != NULL;
}

void collect_outcome_release(struct collect_outcome *outcome)
{
    json_decref(outcome->report);
    profile_free(outcome->profile);
    *outcome = (struct collect_outcome){0};
}
