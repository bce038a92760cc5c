#include "collect/collect.h"

#include "base/json.h"
#include "base/message.h"
#include "base/secret.h"
#include "base/text.h"
#include "collect/probe.h"
#include "collect/publish.h"
#include "collect/reuse.h"
#include "collect/schedule.h"
#include "store/adoption.h"
#include "store/journal.h"
#include "v2/entry.h"
#include "v2/manifest.h"
#include "v2/records.h"

static bool plan_whole(struct collector *collector, struct plan *plan, struct error *err)
{
    const struct request *request = collector->request;
    plan_release(plan);
    if (!request->backend->plan(&collector->job, collector->choice.blocks | BLOCK_BIT(BLOCK_DISCOVERY), plan, err))
        return false;
    bool has_canary = plan->passes.count && (plan->passes.items[0].blocks & BLOCK_BIT(BLOCK_DISCOVERY));
    return has_canary || !text_equal(request->run.preflight_mode, "on") ||
           fail(err, ERROR_INPUT, "--preflight-mode on, but %s offers no preflight here; use auto",
                collector->toolset.profiler);
}

static bool wants_rebuild(const struct collector *collector)
{
    return collector->request->program.debug_rebuild_command && (collector->choice.blocks & BLOCK_BIT(BLOCK_SOURCE)) &&
           collector->job.lines != LINES_PRESENT;
}

static bool rebuild_with_lines(struct collector *collector, struct error *err)
{
    const struct program_request *program = &collector->request->program;
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, "bash", "-c", program->debug_rebuild_command, NULL);
    AUTO_FREE char *out = entry_log_path("debug_rebuild", "stdout");
    AUTO_FREE char *errors = entry_log_path("debug_rebuild", "stderr");
    AUTO_FREE char *out_path = workspace_path(&collector->workspace, out);
    AUTO_FREE char *errors_path = workspace_path(&collector->workspace, errors);
    struct process_spec spec = {
        .argv = &argv,
        .environment = &collector->toolset.environment,
        .working_folder = collector->subject.operator_root,
        .stdout_path = out_path,
        .stderr_path = errors_path,
        .timeout_seconds = (double)program->debug_rebuild_timeout_seconds,
        .heartbeat_seconds = (double)collector->request->run.heartbeat_seconds,
        .label = "debug_rebuild",
    };
    message_note("no line table was found; running the rebuild command");
    struct process_result result;
    if (!workspace_begin_change(&collector->workspace, err) || !process_run_logged(&spec, &result, err))
        return false;
    json_t *record = collector->account.context.debug_rebuild = entry_process(&argv, spec.working_folder, &result);
    json_put_text(record, "stdout", out);
    json_put_text(record, "stderr", errors);
    json_put(record, "command", secret_redact_json(json_text(program->debug_rebuild_command)));
    AUTO_FREE char *end = process_describe_end(&result);
    if (result.return_code)
        message_warning("the rebuild command %s; see %s", end, errors_path);
    return collector_resolve_program(collector, err);
}

/* A dry run may describe itself only in a folder where there is nothing to lose. */
static bool holds_data(const struct workspace *workspace)
{
    return json_array_size(workspace->records) ||
           (collection_exists(workspace->root) && !json_get_bool(workspace->manifest, "dry_run"));
}

static bool open_output(struct collector *collector, struct error *err)
{
    const struct request *request = collector->request;
    struct workspace *workspace = &collector->workspace;
    if (request->from_build.check_only || request->run.dry_run) {
        workspace_inspect(workspace, collector->output_root);
        bool only_look = request->from_build.check_only || holds_data(workspace);
        if (request->run.clean)
            json_array_clear(workspace->records);
        if (only_look)
            return true;
        workspace_release(workspace);
    }
    if (!workspace_open(workspace, collector->output_root, err))
        return false;
    if (request->run.dry_run)
        return workspace_prepare(workspace, err);
    return (!request->run.clean || workspace_clean(workspace, err)) && workspace_prepare(workspace, err) &&
           adoption_take_over(workspace, err);
}

static bool check_strict(const struct collector *collector, const json_t *manifest, struct error *err)
{
    const struct choice *choice = &collector->choice;
    BLOCK_EACH (block, choice->blocks) {
        enum block_status status = account_status(&collector->account, block);
        const char *reason = account_reason(&collector->account, block);
        if (status == STATUS_FAILED || status == STATUS_EMPTY ||
            (status == STATUS_UNAVAILABLE && (choice->named & BLOCK_BIT(block))))
            return fail(err, ERROR_USAGE, "--strict: %s is %s: %s", block_rows[block].id, status_name(status),
                        reason ? reason : "no reason was given");
    }
    VECTOR_EACH (feature, &choice->features) {
        const char *gap = json_get_text(json_object_get(manifest, "gaps"), *feature);
        if (gap && choice->by_feature)
            return fail(err, ERROR_USAGE, "--strict: %s is unavailable: %s", *feature, gap);
    }
    return true;
}

/* The reason of the first block that a profiler failed to give, if none gave any. */
static const char *why_nothing_came(const struct collector *collector)
{
    const char *reason = NULL;
    BLOCK_EACH (block, collector->job.dry_run ? 0 : collector->choice.blocks) {
        if (!json_object_get(account_record(&collector->account, block), "process"))
            continue;
        if (status_is_usable(account_status(&collector->account, block)))
            return NULL;
        reason = reason ? reason : account_reason(&collector->account, block);
    }
    return reason;
}

static void warn_of_failures(const struct collector *collector)
{
    const struct account *account = &collector->account;
    block_set left = account->abort_reason ? 0 : collector->choice.blocks;
    BLOCK_EACH (block, left) {
        enum block_status status = account_status(account, block);
        if (status != STATUS_FAILED && status != STATUS_EMPTY && status != STATUS_PARTIAL &&
            !(status == STATUS_UNAVAILABLE && (collector->choice.named & BLOCK_BIT(block))))
            continue;
        block_set alike = 0;
        BLOCK_EACH (other, left)
            if (account_status(account, other) == status &&
                text_equal(account_reason(account, other), account_reason(account, block)))
                alike |= BLOCK_BIT(other);
        left &= ~alike;
        AUTO_FREE char *names = block_set_names(alike);
        const char *reason = account_reason(account, block);
        message_warning("%s: %s: %s", names, status_name(status), reason ? reason : "no reason was given");
    }
}

static bool conclude(const struct collector *collector, const json_t *manifest, struct error *err)
{
    if (collector->account.abort_reason)
        return fail(err, ERROR_ABORTED, "%s", collector->account.abort_reason);
    return !collector->request->run.strict || check_strict(collector, manifest, err);
}

static bool measure(struct collector *collector, struct plan *remaining, struct error *err)
{
    struct error ignored;
    if (!schedule_run(collector, remaining, err)) {
        AUTO_FREE char *reason = secret_redact(err->message);
        if (collector->progress.pass_count) {
            records_write_run_state(&collector->account, &collector->workspace, "aborted", reason, &ignored);
            workspace_save_hashes(&collector->workspace);
        }
        return false;
    }
    const char *reason = collector->account.abort_reason ? NULL : why_nothing_came(collector);
    if (reason) {
        collector->account.abort_reason = xasprintf("no pass gave usable data: %s", reason);
        schedule_close_aborted(collector);
    }
    return true;
}

static bool collect(struct collector *collector, struct collect_outcome *outcome, struct error *err)
{
    const struct request *request = collector->request;
    const struct case_request *build = &request->from_build;
    AUTO_PLAN whole = {0};
    AUTO_PLAN remaining = {0};
    if (!collector_resolve(collector, err))
        return false;
    /* The plan is checked before anything is written, so it must hold for the lines that the rebuild will bring. */
    bool rebuild = wants_rebuild(collector);
    if (rebuild)
        collector->job.lines = LINES_UNKNOWN;
    if (!plan_whole(collector, &whole, err) || !open_output(collector, err))
        return false;
    if (rebuild && !request->run.dry_run && !build->check_only &&
        (!rebuild_with_lines(collector, err) || !plan_whole(collector, &whole, err)))
        return false;
    if (!reuse_identify(collector, err) || !schedule_reuse(collector, &whole, &remaining, err))
        return false;

    if (collector->workspace.lock.held)
        probe_remember(request, &collector->toolset, &collector->workspace);
    bool idle = !remaining.passes.count;
    if (build->check_only && !idle)
        return true;
    if (!measure(collector, &remaining, err))
        return false;
    json_auto_t *manifest = publish_manifest(collector);
    bool writable = collector->workspace.lock.held;
    if (build->check_only || (idle && build->leave_unchanged)) {
        outcome->up_to_date = publish_is_current(collector, manifest);
        if (outcome->up_to_date && writable)
            workspace_save_hashes(&collector->workspace);
        if (outcome->up_to_date || build->check_only)
            return !outcome->up_to_date || conclude(collector, manifest, err);
    }
    if (writable && !(request->run.dry_run && holds_data(&collector->workspace))) {
        if (!publish(collector, manifest, err))
            return false;
        outcome->published = true;
    }
    outcome->report = manifest_report(&collector->account, &collector->workspace, manifest);
    warn_of_failures(collector);
    return conclude(collector, manifest, err);
}

bool collect_run(const struct request *request, struct collect_outcome *outcome, struct error *err)
{
    *outcome = (struct collect_outcome){0};
    if (!request->program.operator_path || !request->run.output || !*request->run.output)
        return fail(err, ERROR_USAGE, "--operator-path and --output are required; --help lists the options");
    AUTO_COLLECTOR collector;
    collector_init(&collector, request, request->run.output);
    bool collected = collect(&collector, outcome, err);
    outcome->pass_count = collector.progress.pass_count;
    return collected;
}

void collect_outcome_release(struct collect_outcome *outcome)
{
    json_decref(outcome->report);
    *outcome = (struct collect_outcome){0};
}
