#include "collect/collector.h"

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

void collector_init(struct collector *collector, const struct request *request, const char *output)
{
    *collector = (struct collector){.request = request, .output_root = path_resolve(NULL, output)};
    collector->progress.provenance = json_object();
    account_init(&collector->account);
    collector->account.findings = findings_new(request->backend->findings);
    collector->account.request = (struct request_account){
        .backend = request->backend->name,
        .candidates = request->backend->metric_candidates,
        .preset = request->features.preset,
        .features = &collector->choice.features,
        .kernel_name = request->capture.kernel_name,
        .dry_run = request->run.dry_run,
        .reuse_requested = request->run.reuse_existing,
        .supported_metrics = &collector->toolset.offer.metrics,
        .supported_options = &collector->toolset.offer.options,
    };
    collector->account.preflight.cache_seconds = request->run.preflight_cache_seconds;
}

static bool check_paths(struct collector *collector, struct error *err)
{
    const struct program_request *program = &collector->request->program;
    const char *root = collector->subject.operator_root = path_resolve(NULL, program->operator_path);
    if (!path_is_folder(root))
        return fail(err, ERROR_INPUT, "the operator folder %s does not exist; correct --operator-path", root);
    if (path_exists(collector->output_root) && !path_is_folder(collector->output_root))
        return fail(err, ERROR_INPUT, "%s is a file; --output takes a folder", collector->output_root);
    VECTOR_EACH (setting, &program->build_config) {
        AUTO_FREE char *key = environment_name(*setting);
        if (!strchr(*setting, '=') || !*text_trim(key))
            return fail(err, ERROR_INPUT, "--build-config takes KEY=VALUE, not \"%s\"", *setting);
    }
    VECTOR_EACH (input, &program->inputs) {
        AUTO_FREE char *path = path_resolve(root, *input);
        if (!path_exists(path) && !collector->request->from_build.prepare)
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
static bool shares_libraries(const struct collector *collector)
{
    const struct case_request *build = &collector->request->from_build;
    const struct strvec *binaries = &collector->subject.binaries;
    if (!build->build_root || !build->lines_library_folders || build->lines_library_folders->count)
        return false;
    AUTO_FREE char *real_root = path_resolve(NULL, build->build_root);
    for (size_t i = 1; i < binaries->count; i++)
        if (path_below(build->build_root, binaries->items[i]) || path_below(real_root, binaries->items[i]))
            return false;
    return true;
}

static bool list_lines_build(struct collector *collector, struct error *err)
{
    const struct case_request *build = &collector->request->from_build;
    struct subject *subject = &collector->subject;
    if (!build->lines_program)
        return true;
    strvec_extend(&subject->lines_environment, &collector->toolset.environment);
    if (build->lines_environment)
        environment_apply(&subject->lines_environment, build->lines_environment);
    environment_prepend_all(&subject->lines_environment, "LD_LIBRARY_PATH", build->lines_library_folders);
    collector->job.lines_apart = build->code_match != CODE_MATCH_SAME;
    if (shares_libraries(collector)) {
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

static void find_lines(struct collector *collector)
{
    const struct subject *subject = &collector->subject;
    AUTO(lines_story_release) struct lines_story story = {0};
    if (collector->choice.blocks & LINE_BLOCKS)
        collector->job.lines =
            binaries_find_lines(collector->request->backend,
                                subject->lines_binaries.count ? &subject->lines_binaries : &subject->binaries, &story);
    else
        story.reason = "not looked for, since source was not requested";
    AUTO_FREE char *scope = path_parent(subject->executable.path);
    replace_document(&collector->account.context.debug_symbols, context_debug_symbols(&story, scope));
}

bool collector_resolve_program(struct collector *collector, struct error *err)
{
    const struct request *request = collector->request;
    struct subject *subject = &collector->subject;
    struct executable_story *executable = &subject->executable;
    struct context_account *context = &collector->account.context;
    double started = clock_seconds();
    release_program(subject);
    if (!executable_choose(request, &collector->job, executable, &subject->tree, err) ||
        !collect_list_binaries(executable->path, &collector->toolset.environment, executable->working_folder,
                               &subject->binaries, err) ||
        !list_lines_build(collector, err))
        return false;
    collector->job.program = (struct program){executable->path, &request->program.arguments, executable->working_folder,
                                              &subject->binaries, &collector->toolset.environment};
    find_lines(collector);
    file_stamp_read(executable->path, &collector->account.preflight.program);
    replace_document(&context->executable, context_executable(executable));
    replace_document(&context->provenance,
                     context_provenance(&subject->tree.cmake_caches, &request->program.build_config,
                                        &request->program.validation_notes, context->executable));
    bool surveyed = !request->backend->survey || request->backend->survey(&collector->job, err);
    collector->account.timing.executable_seconds += clock_seconds() - started;
    return surveyed;
}

static json_t *given_profiler_options(const struct request *request)
{
    json_t *options = options_to_json(capture_rows, &request->capture, true);
    json_auto_t *own = options_to_json(request->backend->option_rows, request->backend_options, true);
    json_object_update(options, own);
    return options;
}

bool collector_resolve(struct collector *collector, struct error *err)
{
    const struct request *request = collector->request;
    struct account *account = &collector->account;
    if (!choice_resolve(&request->features, &collector->choice, err) ||
        !timeouts_init(&collector->timeouts, &request->run, err) || !check_paths(collector, err) ||
        !toolset_resolve(request, collector->subject.operator_root, collector->output_root, &collector->toolset, err))
        return false;
    account->timing.environment_seconds = clock_seconds() - account->timing.started_seconds;
    account->request.by_feature = collector->choice.by_feature;
    account->request.operator_root = collector->subject.operator_root;
    account->request.help_text = collector->toolset.offer.help_text;
    account->context.environment = context_environment(&collector->toolset.story, collector->toolset.profiler);
    account->context.profiler_options = given_profiler_options(request);

    struct job *job = &collector->job;
    *job = toolset_job(&collector->toolset, request);
    job->operator_root = collector->subject.operator_root;
    job->output_root = collector->output_root;
    job->tree_files = &collector->subject.tree.wanted_files;
    job->requested = collector->choice.blocks;
    job->named = collector->choice.named;
    job->separate_passes = request->run.separate_passes;
    job->dry_run = request->run.dry_run;
    job->findings = account->findings.values;
    if (!collector_resolve_program(collector, err))
        return false;
    if (collector->subject.executable.test_warning && !request->capture.kernel_name && !request->from_build.name)
        message_warning("%s", collector->subject.executable.test_warning);
    return true;
}

struct job collector_job_for(const struct collector *collector, block_set blocks)
{
    struct job job = collector->job;
    const struct subject *subject = &collector->subject;
    if (subject->lines_binaries.count && (!job.lines_apart || (blocks & LINE_BLOCKS))) {
        job.program.path = subject->lines_binaries.items[0];
        job.program.binaries = &subject->lines_binaries;
        job.program.environment = &subject->lines_environment;
    }
    return job;
}

void collector_release(struct collector *collector)
{
    VECTOR_EACH (judged, &collector->progress.judged)
        profile_free(judged->profile);
    free(collector->progress.judged.items);
    json_decref(collector->progress.provenance);
    device_lock_release(&collector->progress.devices);
    VECTOR_EACH (file, &collector->identity.data_files)
        free(file->name);
    free(collector->identity.data_files.items);
    account_release(&collector->account);
    workspace_release(&collector->workspace);
    release_program(&collector->subject);
    free(collector->subject.operator_root);
    toolset_release(&collector->toolset);
    choice_release(&collector->choice);
    free(collector->output_root);
    *collector = (struct collector){0};
}
