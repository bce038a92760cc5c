#include "suite/from_cmake.h"

#include "base/json.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/kernel_code.h"
#include "cmake_tree/lines_build.h"
#include "cmake_tree/stage.h"
#include "collect/choice.h"
#include "collect/collect.h"
#include "collect/program/binaries.h"
#include "suite/case_archive.h"
#include "suite/keywords.h"
#include "suite/measure.h"

#include <stdlib.h>

struct suite_case from_cmake_describe(const struct case_file *file)
{
    return (struct suite_case){
        .name = file->name,
        .collection_root = file->collection_root,
        .work_folder = file->work_folder,
        .group = case_file_keyword(file, "GROUP"),
        .index_page = "index.html",
        .routine = {file->setup, case_file_keyword(file, "PASS_REGEX"), file->verify},
        .archive_format = case_file_keyword(file, "ARCHIVE"),
        .baseline = file->baseline,
        .limits = file->limits,
        .accept_target = file->accept_target,
        .file = file->path,
        .working_folder = file->working_folder,
        .device = case_file_keyword(file, "DEVICE"),
    };
}

/* Owns what the built part of a case borrows. */
struct case_builds {
    struct project *project;
    const struct case_file *file;
    struct programs programs;
    struct strvec environment;
    struct strvec lines_environment;
    struct strvec modules;
    char *copy; /* of the shipped program, if that runs in its place */
    struct strvec copy_library_folders;
};

static void case_builds_release(struct case_builds *builds)
{
    strvec_release(&builds->environment);
    strvec_release(&builds->lines_environment);
    strvec_release(&builds->modules);
    free(builds->copy);
    strvec_release(&builds->copy_library_folders);
    programs_release(&builds->programs);
}

static bool share_home(void *context, struct error *err)
{
    const struct case_builds *builds = context;
    AUTO_FREE char *folder = path_parent(builds->programs.shipped.program);
    return programs_share_home(builds->file, &builds->programs, err) &&
           (!builds->copy || stage_mirror(folder, builds->copy, err));
}

static json_t *describe_debug_build(const struct programs *programs)
{
    json_t *matches =
        programs->same_code == SAME_CODE_UNKNOWN ? json_null() : json_boolean(programs->same_code == SAME_CODE_YES);
    return json_pack("{so so so}", "code_matches", matches, "program", json_text(programs->lines.program), "build_root",
                     json_text(programs->lines.tree->build_root));
}

static bool describe_build(const struct strvec *environment, json_t *provenance, void *context, struct error *err)
{
    const struct case_builds *builds = context;
    const struct programs *programs = &builds->programs;
    AUTO_STRVEC binaries = {0};
    if (!binaries_list(programs->shipped.program, environment, programs->working_folder, &binaries, err))
        return false;
    if (builds->file->variant.count)
        json_put(provenance, "variant", provenance_variables(&builds->file->variant));
    if (programs->lines.tree)
        json_put(provenance, "debug_build", describe_debug_build(programs));
    return provenance_describe(&builds->project->provenance, &programs->shipped, programs->settings, &binaries,
                               provenance, err);
}

static void add_shipped(struct case_builds *builds, struct case_program *out)
{
    const struct product *shipped = &builds->programs.shipped;
    provenance_learn_secrets(shipped);
    keywords_environment(builds->file, &builds->programs, shipped, &builds->environment);
    VECTOR_EACH (binary, &shipped->binaries)
        if (!shipped->target || !text_equal(*binary, shipped->target->file))
            strvec_push(&builds->modules, *binary);
    out->request->build = (struct case_build){
        .source_root = shipped->tree->source_root,
        .build_root = shipped->tree->build_root,
        .environment = &builds->environment,
        .library_folders = &shipped->library_folders,
        .warnings = &builds->programs.warnings,
    };
    out->modules = builds->modules;
    out->after_setup = share_home;
    out->describe = describe_build;
    out->context = builds;
}

static bool needs_lines_build(const struct case_builds *builds, const struct request *request)
{
    const char *debug_info = case_file_keyword(builds->file, "DEBUG_INFO");
    AUTO_CHOICE choice = {0};
    struct error told_later;
    return choice_resolve(&request->features, &choice, &told_later) && (choice.blocks & BLOCK_BIT(BLOCK_SOURCE)) &&
           (!debug_info || text_equal(debug_info, "auto")) &&
           kernel_code_lacks_lines(&builds->programs.shipped, request->backend);
}

/* A profiler may give up on a program whose debug information it cannot read. It gets the same bytes without it. */
static bool hide_unreadable_lines(struct case_builds *builds, struct request *request, struct error *err)
{
    const struct product *shipped = &builds->programs.shipped;
    AUTO_FREE char *folder = path_join(builds->file->work_folder, "without-dwarf");
    if (!kernel_code_has_unreadable_lines(shipped, request->backend))
        return true;
    if (!stage_without_dwarf(shipped, folder, &builds->copy, err))
        return false;
    strvec_push(&builds->copy_library_folders, folder);
    strvec_extend(&builds->copy_library_folders, &shipped->library_folders);
    string_replace(&request->program.app, builds->copy);
    request->build.library_folders = &builds->copy_library_folders;
    return true;
}

static void use_lines(struct case_builds *builds, struct request *request)
{
    const struct programs *programs = &builds->programs;
    request->build.lines = (struct lines_build){.failure = programs->lines_failure};
    if (!programs->lines.tree)
        return;
    strvec_release(&builds->lines_environment);
    keywords_environment(builds->file, programs, &programs->lines, &builds->lines_environment);
    request->build.lines = (struct lines_build){
        .program = programs->lines.program,
        .environment = &builds->lines_environment,
        .library_folders = &programs->lines.library_folders,
        .build_root = programs->lines.tree->build_root,
        .symbols_root = programs->symbols_root,
    };
}

/* Whatever keeps the case from being checked here is for the process that measures it to find and tell. */
static bool look_at(const struct suite_case *which, bool *up_to_date, struct error *err)
{
    struct error why = {0};
    if (!measure_check(which, up_to_date, &why) && why.kind == ERROR_INTERRUPTED)
        return fail(err, ERROR_INTERRUPTED, "%s", why.message);
    return !*up_to_date || case_archive_update(which, err);
}

/* The build with line tables is brought up to date unless the case is, which sets *up_to_date. */
static bool add_lines(struct case_builds *builds, const struct suite_case *which, const struct suite_settings *settings,
                      bool *up_to_date, struct error *err)
{
    struct request *request = which->program.request;
    struct programs *programs = &builds->programs;
    if (!hide_unreadable_lines(builds, request, err) ||
        !lines_build_recall(builds->project, builds->file, programs, request->backend, err))
        return false;
    use_lines(builds, request);
    if (builds->project->variants_built)
        return true;
    if (programs->lines.tree && !settings->fresh && !look_at(which, up_to_date, err))
        return false;
    if (*up_to_date)
        return true;
    /* A request that cannot work fails before any time goes into a nested build. Under a launcher, the profiler need
     * not be on this machine. */
    bool unused = false;
    bool checks = !programs->lines_failure && !settings->launcher.count;
    if ((checks && !measure_check(which, &unused, err)) ||
        (checks && !programs->lines.tree && !collect_check_machine(request, err)) ||
        !lines_build_update(builds->project, builds->file, programs, request->backend, err))
        return false;
    use_lines(builds, request);
    return true;
}

/* A worker's parent has printed them already. */
static void tell_warnings(const struct case_builds *builds, struct case_outcome *outcome)
{
    const struct strvec *warnings = &builds->programs.warnings;
    AUTO_FREE char *joined = strvec_join(warnings, ". ");
    snprintf(outcome->warning, sizeof(outcome->warning), "%s", joined);
    VECTOR_EACH (warning, warnings) {
        AUTO_FREE char *key = xasprintf("%s %s", builds->file->name, *warning);
        if (builds->project->variants_built || strvec_contains(&builds->project->told, key))
            continue;
        strvec_push(&builds->project->told, key);
        message_warning("%s", *warning);
    }
}

struct early_check {
    const struct suite_settings *settings;
    const struct case_file *file;
    const char *device;
};

/* Only the variant's own configuration says which profiler it needs. */
static bool check_before_build(const struct programs *unbuilt, void *context, struct error *err)
{
    const struct early_check *check = context;
    AUTO_REQUEST request;
    request_init(&request);
    if (check->settings->launcher.count)
        return true;
    AUTO_STRVEC environment = {0};
    keywords_environment(check->file, unbuilt, &unbuilt->shipped, &environment);
    request.build =
        (struct case_build){.environment = &environment, .library_folders = &unbuilt->shipped.library_folders};
    if (!keywords_parse(check->settings, check->file, unbuilt, check->device, &request, err))
        return false;
    /* Some device code shows only in the built program. */
    bool may_hide_device_code =
        request.backend->is_host_default && request.backend != kernel_code_backend(&unbuilt->own, unbuilt->settings);
    return may_hide_device_code || collect_check_machine(&request, err);
}

bool from_cmake_measure(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                        const struct pool_task *task, struct case_outcome *outcome, struct error *err)
{
    AUTO_LOCK lock = {0};
    AUTO(case_builds_release) struct case_builds builds = {.project = project, .file = file};
    AUTO_REQUEST request;
    request_init(&request);
    builds.programs.first_build.check = check_before_build;
    builds.programs.first_build.context = &(struct early_check){settings, file, task->device};
    AUTO_FREE char *lock_path = path_join(file->work_folder, "lock");
    if (!tree_create(file->work_folder, err) ||
        !lock_acquire(&lock, lock_path, LOCK_MODE_EXCLUSIVE, "this case", err) ||
        !programs_find(project, file, &builds.programs, err) ||
        !keywords_parse(settings, file, &builds.programs, task->device, &request, err) ||
        !kernel_code_check(&builds.programs.shipped, request.backend, &builds.programs.warnings, err))
        return false;
    tell_warnings(&builds, outcome);

    AUTO_FREE char *lock_folder = path_join(project->tree.build_root, BUILD_TREE_FOLDER "/locks");
    struct suite_case which = from_cmake_describe(file);
    which.program = (struct case_program){.request = &request, .lock_folder = lock_folder};
    add_shipped(&builds, &which.program);
    if (needs_lines_build(&builds, &request) && !add_lines(&builds, &which, settings, &outcome->up_to_date, err))
        return false;
    if (outcome->up_to_date)
        return true;
    if (!task->only_build)
        return measure_case(&which, outcome, err);
    return settings->fresh || look_at(&which, &outcome->up_to_date, err);
}
