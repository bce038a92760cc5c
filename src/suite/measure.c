#include "suite/measure.h"

#include "base/json.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/collect.h"
#include "output/html/report.h"
#include "suite/case_archive.h"
#include "suite/case_options.h"
#include "suite/identity.h"
#include "suite/kernel_code.h"
#include "suite/routine.h"

struct measurement {
    struct project *project;
    const struct suite_case *which;
    struct programs programs;
    struct request request;
    struct identity identity;
    struct strvec environment;
    struct strvec lines_environment;
    bool steps_ran;
};

static void measurement_release(struct measurement *measurement)
{
    strvec_release(&measurement->environment);
    strvec_release(&measurement->lines_environment);
    identity_release(&measurement->identity);
    request_release(&measurement->request);
    programs_release(&measurement->programs);
}

static json_t *describe_debug_build(const struct programs *programs)
{
    json_t *matches = programs->code_match == CODE_MATCH_UNKNOWN
                          ? json_null()
                          : json_boolean(programs->code_match == CODE_MATCH_SAME);
    return json_pack("{so so so}", "code_matches", matches, "program", json_text(programs->lines.program), "build_root",
                     json_text(programs->lines.tree->build_root));
}

static bool describe(struct measurement *measurement, const struct strvec *environment, json_t *provenance,
                     struct error *err)
{
    const struct programs *programs = &measurement->programs;
    AUTO_STRVEC binaries = {0};
    if (!collect_list_binaries(programs->shipped.program, environment, programs->working_folder, &binaries, err))
        return false;
    if (measurement->which->variant.count)
        json_put(provenance, "variant", provenance_variables(&measurement->which->variant));
    if (programs->lines.tree)
        json_put(provenance, "debug_build", describe_debug_build(programs));
    return provenance_describe(&measurement->project->provenance, &programs->shipped, programs->settings, &binaries,
                               provenance, err);
}

static bool prepare(const struct strvec *environment, json_t *provenance, void *context, struct error *err)
{
    struct measurement *measurement = context;
    const struct suite_case *which = measurement->which;
    identity_before_steps(&measurement->identity);
    bool passed = routine_set_up(which, &measurement->request, environment, err) &&
                  programs_share_home(which, &measurement->programs, err) &&
                  routine_verify(which, &measurement->request, environment, err);
    identity_after_steps(&measurement->identity);
    measurement->steps_ran = passed;
    return passed && describe(measurement, environment, provenance, err);
}

static bool write_report(const char *collection_root, const char *report_path, UNUSED void *context, struct error *err)
{
    AUTO_RESULTS opened = {0};
    return result_open_one(collection_root, &(struct result_options){0}, &opened, err) &&
           report_write(report_path, &opened.results.items[0], &(struct report_options){0}, err);
}

static void describe_case(struct measurement *measurement)
{
    const struct suite_case *which = measurement->which;
    const struct programs *programs = &measurement->programs;
    case_options_environment(which, programs, &programs->shipped, &measurement->environment);
    measurement->request.from_build = (struct case_request){
        .name = which->name,
        .group = which->group,
        .source_root = programs->shipped.tree->source_root,
        .build_root = programs->shipped.tree->build_root,
        .environment = &measurement->environment,
        .library_folders = &programs->shipped.library_folders,
        .setup_identity = measurement->identity.digest.hex,
        .leave_unchanged = true,
        .prepare = prepare,
        .write_report = write_report,
        .context = measurement,
    };
}

/* With no pass and no write. A request that cannot work fails here, before any time goes into a nested build. */
static bool check(struct measurement *measurement, bool *up_to_date, struct error *err)
{
    AUTO(collect_outcome_release) struct collect_outcome outcome = {0};
    measurement->request.from_build.check_only = true;
    bool checked = collect_run(&measurement->request, &outcome, err);
    measurement->request.from_build.check_only = false;
    *up_to_date = checked && outcome.up_to_date;
    return checked;
}

static bool add_lines(struct measurement *measurement, struct error *err)
{
    struct project *project = measurement->project;
    const struct suite_case *which = measurement->which;
    struct programs *programs = &measurement->programs;
    const struct backend *backend = measurement->request.backend;
    const char *debug_info = case_keyword(which, "DEBUG_INFO");
    block_set blocks = 0;
    if (!collect_requested_blocks(&measurement->request, &blocks, err))
        return false;
    if (!(blocks & BLOCK_BIT(BLOCK_SOURCE)) || (debug_info && !text_equal(debug_info, "auto")) ||
        !kernel_code_lacks_lines(&programs->shipped, backend))
        return true;

    /* Under a launcher, the profiler need not be on this machine. */
    bool unused = false;
    if (!project->settings.launcher.count && !programs_lines_are_current(project, which, programs, backend) &&
        !check(measurement, &unused, err))
        return false;
    if (!programs_add_lines(project, which, programs, backend, err))
        return false;
    case_options_environment(which, programs, &programs->lines, &measurement->lines_environment);
    struct case_request *from_build = &measurement->request.from_build;
    from_build->lines_program = programs->lines.program;
    from_build->lines_environment = &measurement->lines_environment;
    from_build->lines_library_folders = &programs->lines.library_folders;
    from_build->lines_build_root = programs->lines.tree->build_root;
    from_build->code_match = programs->code_match;
    return true;
}

static bool lock_working_folder(const struct measurement *measurement, struct lock *lock, struct error *err)
{
    const char *folder = measurement->programs.working_folder;
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, folder);
    AUTO_FREE char *path = xasprintf("%s/%s/locks/%.16s", measurement->project->tree.build_root, BUILD_TREE_FOLDER,
                                     hasher_finish(&hasher).hex);
    AUTO_FREE char *subject = xasprintf("the working directory %s", folder);
    return tree_create_parent(path, err) && lock_acquire(lock, path, LOCK_MODE_EXCLUSIVE, subject, err);
}

static bool collect(struct measurement *measurement, bool *up_to_date, struct error *err)
{
    AUTO(collect_outcome_release) struct collect_outcome outcome = {0};
    AUTO_LOCK lock = {0};
    if (!lock_working_folder(measurement, &lock, err))
        return false;
    bool collected = collect_run(&measurement->request, &outcome, err);
    *up_to_date = outcome.up_to_date;
    /* The first error is the one to tell. */
    struct error later = {0};
    if (measurement->steps_ran &&
        !identity_remember(measurement->which, &measurement->identity, collected ? err : &later))
        collected = false;
    lock_release(&lock);
    bool has_collection = outcome.published || outcome.up_to_date;
    if (has_collection && err->kind != ERROR_INTERRUPTED && !measurement->request.run.dry_run &&
        !case_archive_update(measurement->which, collected ? err : &later))
        collected = false;
    return collected;
}

bool measure_case(struct project *project, const struct suite_case *which, const struct measure_task *task,
                  bool *up_to_date, struct error *err)
{
    AUTO_LOCK lock = {0};
    AUTO(measurement_release) struct measurement measurement = {.project = project, .which = which};
    struct programs *programs = &measurement.programs;
    request_init(&measurement.request);
    *up_to_date = false;
    AUTO_FREE char *lock_path = case_work_path(which, "lock");
    if (!tree_create(which->work_folder, err) ||
        !lock_acquire(&lock, lock_path, LOCK_MODE_EXCLUSIVE, "this case", err) ||
        !programs_find(project, which, programs, err) ||
        !case_options_parse(&project->settings, which, programs, task->pool_device, &measurement.request, err) ||
        !kernel_code_check(&programs->shipped, measurement.request.backend, err) ||
        !identity_find(which, programs, &measurement.identity, err))
        return false;
    describe_case(&measurement);
    if (!add_lines(&measurement, err))
        return false;
    if (task->mode == MEASURE_AS_NEEDED)
        return collect(&measurement, up_to_date, err);

    if (project->settings.fresh)
        return true;
    /* Whatever keeps the case from being checked here is for the process that measures it to find and tell. */
    struct error why = {0};
    if (!check(&measurement, up_to_date, &why) && why.kind == ERROR_INTERRUPTED) {
        *err = why;
        return false;
    }
    return !*up_to_date || case_archive_update(which, err);
}
