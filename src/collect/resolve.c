#include "collect/resolve.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/toolkit/find.h"
#include "v2/context.h"
#include "v2/entry.h"

#include <stdlib.h>
#include <string.h>

static bool check_paths(const struct request *request, const struct resolution *resolved, struct error *err)
{
    const char *root = resolved->operator_root;
    if (!path_is_folder(root))
        return fail(err, ERROR_INPUT, "the operator folder %s does not exist; correct --operator-path", root);
    if (path_exists(resolved->output_root) && !path_is_folder(resolved->output_root))
        return fail(err, ERROR_INPUT, "%s is a file; --output takes a folder", resolved->output_root);
    VECTOR_EACH (setting, &request->program.build_config) {
        AUTO_FREE char *key = environment_name(*setting);
        if (!strchr(*setting, '=') || !*text_trim(key))
            return fail(err, ERROR_INPUT, "--build-config takes KEY=VALUE, not \"%s\"", *setting);
    }
    VECTOR_EACH (input, &request->program.inputs) {
        AUTO_FREE char *path = path_resolve(root, *input);
        if (!path_exists(path) && !request->build.steps.run)
            return fail(err, ERROR_INPUT, "the input %s does not exist; create it, or correct --input", path);
    }
    return true;
}

static bool find_program(const struct request *request, struct resolution *resolved, struct error *err)
{
    double started = clock_seconds();
    findings_release(&resolved->findings);
    resolved->findings = findings_new(request->backend->findings);
    resolved->job.findings = resolved->findings.values;
    bool found = subject_find(request, &resolved->job, &resolved->subject, err) &&
                 (!request->backend->survey || request->backend->survey(&resolved->job, err));
    resolved->timing.executable_seconds += clock_seconds() - started;
    return found;
}

static json_t *given_profiler_options(const struct request *request)
{
    json_t *options = options_to_json(capture_rows, &request->capture, true);
    json_auto_t *own = options_to_json(request->backend->option_rows, request->backend_options, true);
    json_object_update(options, own);
    return options;
}

static bool counts_launches(const struct request *request)
{
    if (!text_equal(request->run.count_launches, "auto"))
        return text_equal(request->run.count_launches, "on");
    /* A profiler's own limits may cut `all` short, which must show. */
    return request->build.is_judged || request->capture.launch_count == LAUNCH_COUNT_ALL;
}

bool resolve(const struct request *request, const char *output, struct resolution *out, struct error *err)
{
    out->timing = (struct run_timing){clock_seconds(), clock_epoch_seconds(), 0, 0};
    out->operator_root = path_resolve(NULL, request->program.operator_path);
    out->output_root = path_resolve(NULL, output);
    if (!choice_resolve(&request->features, &out->choice, err) || !timeouts_init(&out->timeouts, &request->run, err) ||
        !check_paths(request, out, err) || !declaration_check(&request->program.declared, request->backend, err) ||
        !toolkit_find(request, out->operator_root, out->output_root, &out->toolkit, err))
        return false;
    out->timing.environment_seconds = clock_seconds() - out->timing.started_seconds;
    out->profiler_options = given_profiler_options(request);
    choice_follow_lines(&out->choice, &request->build.lines);

    struct job *job = &out->job;
    *job = toolkit_job(&out->toolkit, request);
    job->operator_root = out->operator_root;
    job->output_root = out->output_root;
    job->requested = out->choice.blocks;
    job->named = out->choice.named;
    job->timing_only = out->choice.timing_only;
    job->repeats = request->run.repeat > 1;
    job->separate_passes = request->run.separate_passes;
    job->allow_program_failure = request->run.allow_program_failure;
    job->counts_launches = counts_launches(request);
    job->dry_run = request->run.dry_run;
    job->named_features = out->choice.by_feature ? &out->choice.features : NULL;
    if (request->backend->more_blocks)
        choice_add(&out->choice, request->backend->more_blocks(job), "a-further-pass");
    job->requested = out->choice.blocks;
    if (!find_program(request, out, err))
        return false;
    if (out->subject.executable.test_warning && !request->capture.kernel_name && !request->build.name)
        message_warning("%s", out->subject.executable.test_warning);
    /* The plan is checked before anything is written, so it must hold for the lines that the rebuild will bring. */
    if (resolve_wants_rebuild(request, out))
        job->lines = LINES_UNKNOWN;
    return true;
}

bool resolve_wants_rebuild(const struct request *request, const struct resolution *resolved)
{
    return request->program.debug_rebuild_command && (resolved->choice.blocks & BLOCK_BIT(BLOCK_SOURCE)) &&
           resolved->job.lines != LINES_PRESENT;
}

bool resolve_rebuild(const struct request *request, const struct workspace *workspace, struct resolution *resolved,
                     struct error *err)
{
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, "bash", "-c", request->program.debug_rebuild_command, NULL);
    AUTO_FREE char *out = v2_log_path(V2_REBUILD_NAME, "stdout");
    AUTO_FREE char *errors = v2_log_path(V2_REBUILD_NAME, "stderr");
    AUTO_FREE char *out_path = workspace_path(workspace, out);
    AUTO_FREE char *errors_path = workspace_path(workspace, errors);
    struct process_spec spec = {
        .argv = &argv,
        .environment = &resolved->toolkit.environment,
        .working_folder = resolved->operator_root,
        .stdout_path = out_path,
        .stderr_path = errors_path,
        .timeout_seconds = (double)request->program.debug_rebuild_timeout_seconds,
        .heartbeat_seconds = (double)request->run.heartbeat_seconds,
        .label = V2_REBUILD_NAME,
    };
    message_note("no line table was found; running the rebuild command");
    struct record_command *rebuild = &resolved->rebuild;
    record_command_set(rebuild, &argv, spec.working_folder);
    if (!workspace_begin_change(workspace, err) || !process_run_logged(&spec, &rebuild->result, err))
        return false;
    rebuild->ran = true;
    AUTO_FREE char *end = process_describe_end(&rebuild->result);
    if (rebuild->result.return_code)
        message_warning("the rebuild command %s; see %s", end, errors_path);
    subject_release(&resolved->subject);
    return find_program(request, resolved, err);
}

struct run_context resolution_context(const struct request *request, const struct resolution *resolved)
{
    struct run_context context = {
        .backend = request->backend,
        .offer = &resolved->toolkit.offer,
        .wishes = choice_wishes(&resolved->choice, request),
        .capabilities = findings_capabilities(&resolved->findings),
        .timing = resolved->timing,
        .operator_root = resolved->operator_root,
        .profiler = resolved->toolkit.profiler,
        .profiler_options = resolved->profiler_options,
        .environment = &resolved->toolkit.origin,
        .executable = &resolved->subject.executable,
        .lines = &resolved->subject.line_search,
        .rebuild = resolved->rebuild.ran ? &resolved->rebuild : NULL,
    };
    if (request->capture.op_type)
        context.capabilities.operator_type = request->capture.op_type;
    return context;
}

void resolution_release(struct resolution *resolved)
{
    record_command_release(&resolved->rebuild);
    json_decref(resolved->profiler_options);
    findings_release(&resolved->findings);
    subject_release(&resolved->subject);
    toolkit_release(&resolved->toolkit);
    choice_release(&resolved->choice);
    free(resolved->output_root);
    free(resolved->operator_root);
    *resolved = (struct resolution){0};
}
