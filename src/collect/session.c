#include "collect/session.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/binaries.h"
#include "collect/collect.h"

#include <stdlib.h>
#include <string.h>

void session_init(struct session *session, const struct request *request, const char *output)
{
    *session = (struct session){.request = request, .output_root = path_resolve(NULL, output)};
    session->progress.provenance = json_object();
    account_init(&session->account);
    session->account.request = (struct request_account){
        .backend = request->backend->name,
        .candidates = request->backend->metric_candidates,
        .preset = request->features.preset,
        .features = &session->choice.features,
        .kernel_name = request->capture.kernel_name,
        .dry_run = request->run.dry_run,
        .reuse_requested = request->run.reuse_existing,
        .supported_metrics = &session->toolset.offer.metrics,
        .supported_options = &session->toolset.offer.options,
    };
    session->account.preflight.cache_seconds = request->run.preflight_cache_seconds;
}

static bool check_paths(struct session *session, struct error *err)
{
    const struct program_request *program = &session->request->program;
    const char *root = session->subject.operator_root = path_resolve(NULL, program->operator_path);
    if (!path_is_folder(root))
        return fail(err, ERROR_INPUT, "the operator folder %s does not exist; correct --operator-path", root);
    if (path_exists(session->output_root) && !path_is_folder(session->output_root))
        return fail(err, ERROR_INPUT, "%s is a file; --output takes a folder", session->output_root);
    VECTOR_EACH (setting, &program->build_config) {
        AUTO_FREE char *key = environment_name(*setting);
        if (!strchr(*setting, '=') || !*text_trim(key))
            return fail(err, ERROR_INPUT, "--build-config takes KEY=VALUE, not \"%s\"", *setting);
    }
    VECTOR_EACH (input, &program->inputs) {
        AUTO_FREE char *path = path_resolve(root, *input);
        if (!path_exists(path) && !session->request->from_build.prepare)
            return fail(err, ERROR_INPUT, "the input %s does not exist; create it, or correct --input", path);
    }
    return true;
}

static void release_program(struct subject *subject)
{
    executable_release(&subject->executable, &subject->tree);
    strvec_release(&subject->binaries);
    strvec_release(&subject->lines_binaries);
    strvec_release(&subject->lines_environment);
}

/* If the build makes none of the libraries, the second program loads the same ones, and its loader need not be asked.
 */
static bool shares_libraries(const struct session *session)
{
    const struct case_request *build = &session->request->from_build;
    const struct strvec *binaries = &session->subject.binaries;
    if (!build->build_root || !build->lines_library_folders || build->lines_library_folders->count)
        return false;
    AUTO_FREE char *real_root = path_resolve(NULL, build->build_root);
    for (size_t i = 1; i < binaries->count; i++)
        if (path_below(build->build_root, binaries->items[i]) || path_below(real_root, binaries->items[i]))
            return false;
    return true;
}

static bool list_lines_build(struct session *session, struct error *err)
{
    const struct case_request *build = &session->request->from_build;
    struct subject *subject = &session->subject;
    if (!build->lines_program)
        return true;
    strvec_extend(&subject->lines_environment, &session->toolset.environment);
    if (build->lines_environment)
        environment_apply(&subject->lines_environment, build->lines_environment);
    environment_prepend_all(&subject->lines_environment, "LD_LIBRARY_PATH", build->lines_library_folders);
    session->job.lines_apart = build->code_match != CODE_MATCH_SAME;
    if (shares_libraries(session)) {
        strvec_extend(&subject->lines_binaries, &subject->binaries);
        string_replace(&subject->lines_binaries.items[0], build->lines_program);
        return true;
    }
    return collect_list_binaries(build->lines_program, &subject->lines_environment, subject->executable.working_folder,
                                 &subject->lines_binaries, err);
}

static void replace_document(json_t **slot, json_t *document)
{
    json_decref(*slot);
    *slot = document;
}

static void find_lines(struct session *session)
{
    const struct subject *subject = &session->subject;
    AUTO(lines_story_release) struct lines_story story = {0};
    if (session->choice.blocks & LINE_BLOCKS)
        session->job.lines =
            binaries_find_lines(session->request->backend,
                                subject->lines_binaries.count ? &subject->lines_binaries : &subject->binaries, &story);
    else
        story.reason = "not looked for, since source was not requested";
    AUTO_FREE char *scope = path_parent(subject->executable.path);
    replace_document(&session->account.context.debug_symbols, context_debug_symbols(&story, scope));
}

bool session_resolve_program(struct session *session, struct error *err)
{
    const struct request *request = session->request;
    struct subject *subject = &session->subject;
    struct executable_story *executable = &subject->executable;
    struct context_account *context = &session->account.context;
    double started = clock_seconds();
    release_program(subject);
    if (!executable_choose(request, &session->job, executable, &subject->tree, err) ||
        !collect_list_binaries(executable->path, &session->toolset.environment, executable->working_folder,
                               &subject->binaries, err) ||
        !list_lines_build(session, err))
        return false;
    session->job.program = (struct program){executable->path, &request->program.arguments, executable->working_folder,
                                            &subject->binaries, &session->toolset.environment};
    find_lines(session);
    file_stamp_read(executable->path, &session->account.preflight.program);
    replace_document(&context->executable, context_executable(executable));
    replace_document(&context->provenance,
                     context_provenance(&subject->tree.cmake_caches, &request->program.build_config,
                                        &request->program.validation_notes, context->executable));
    bool surveyed = !request->backend->survey || request->backend->survey(&session->job, err);
    session->account.timing.executable_seconds += clock_seconds() - started;
    return surveyed;
}

static json_t *given_profiler_options(const struct request *request)
{
    json_t *options = options_to_json(capture_rows, &request->capture, true);
    json_auto_t *own = options_to_json(request->backend->option_rows, request->backend_options, true);
    json_object_update(options, own);
    return options;
}

bool session_resolve(struct session *session, struct error *err)
{
    const struct request *request = session->request;
    struct account *account = &session->account;
    if (!choice_resolve(&request->features, &session->choice, err) ||
        !timeouts_init(&session->timeouts, &request->run, err) || !check_paths(session, err) ||
        !toolset_resolve(request, session->subject.operator_root, session->output_root, &session->toolset, err))
        return false;
    account->timing.environment_seconds = clock_seconds() - account->timing.started_seconds;
    account->request.by_feature = session->choice.by_feature;
    account->request.operator_root = session->subject.operator_root;
    account->request.help_text = session->toolset.offer.help_text;
    account->context.environment = context_environment(&session->toolset.story, session->toolset.profiler);
    account->context.profiler_options = given_profiler_options(request);

    struct job *job = &session->job;
    *job = toolset_job(&session->toolset, request);
    job->operator_root = session->subject.operator_root;
    job->output_root = session->output_root;
    job->tree_files = &session->subject.tree.wanted_files;
    job->requested = session->choice.blocks;
    job->named = session->choice.named;
    job->separate_passes = request->run.separate_passes;
    job->dry_run = request->run.dry_run;
    job->findings = account->context.findings;
    if (!session_resolve_program(session, err))
        return false;
    if (session->subject.executable.test_warning && !request->capture.kernel_name && !request->from_build.name)
        message_warning("%s", session->subject.executable.test_warning);
    return true;
}

struct job session_job_for(const struct session *session, block_set blocks)
{
    struct job job = session->job;
    const struct subject *subject = &session->subject;
    if (subject->lines_binaries.count && (!job.lines_apart || (blocks & LINE_BLOCKS))) {
        job.program.path = subject->lines_binaries.items[0];
        job.program.binaries = &subject->lines_binaries;
        job.program.environment = &subject->lines_environment;
    }
    return job;
}

void session_release(struct session *session)
{
    VECTOR_EACH (judged, &session->progress.judged)
        profile_free(judged->profile);
    free(session->progress.judged.items);
    json_decref(session->progress.provenance);
    device_lock_release(&session->progress.devices);
    VECTOR_EACH (file, &session->identity.data_files)
        free(file->name);
    free(session->identity.data_files.items);
    account_release(&session->account);
    workspace_release(&session->workspace);
    release_program(&session->subject);
    free(session->subject.operator_root);
    toolset_release(&session->toolset);
    choice_release(&session->choice);
    free(session->output_root);
    *session = (struct session){0};
}
