#include "sweep/targets.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/unbuilt.h"
#include "history/tracker.h"
#include "suite/document.h"
#include "suite/from_cmake.h"
#include "suite/table.h"
#include "sweep/export.h"
#include "sweep/from_cmake.h"
#include "sweep/gate.h"
#include "sweep/run_entry.h"
#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct chosen_sweep {
    struct project_sweep sweep;
    bool is_asked_for; /* and not only another's reference, which is neither gated nor accepted */
    bool has_result;
    struct sweep_result result;
    struct error failure;
};

struct targets {
    const struct suite_request *request;
    struct project project;
    struct suite_settings settings;
    VECTOR(struct chosen_sweep *) sweeps;
    struct strvec case_files; /* those of the request that are no sweeps */
    bool has_cases;
};

static void targets_release(struct targets *targets)
{
    VECTOR_EACH (chosen, &targets->sweeps) {
        sweep_result_release(&(*chosen)->result);
        project_sweep_release(&(*chosen)->sweep);
        free(*chosen);
    }
    free(targets->sweeps.items);
    strvec_release(&targets->case_files);
    suite_settings_release(&targets->settings);
    project_release(&targets->project);
}

static struct chosen_sweep *find_sweep(const struct targets *targets, const char *name)
{
    VECTOR_EACH (chosen, &targets->sweeps)
        if (text_equal((*chosen)->sweep.plan.name, name))
            return *chosen;
    return NULL;
}

static bool choose(struct targets *targets, const char *name, bool is_asked_for, struct error *err)
{
    struct chosen_sweep *chosen = find_sweep(targets, name);
    if (!chosen) {
        chosen = *VECTOR_PUSH(&targets->sweeps) = xcalloc(1, sizeof(*chosen));
        const struct sweep_plan *plan = &chosen->sweep.plan;
        if (!project_sweep_read(&targets->project.tree, &targets->settings, name, &chosen->sweep, err))
            return fail_within(err, "msopprof_sweep(%s)", name);
        if (plan->reference && !choose(targets, plan->reference, false, err))
            return false;
    }
    chosen->is_asked_for |= is_asked_for;
    return true;
}

static bool is_wanted(const struct targets *targets, const char *name)
{
    const struct strvec *globs = &targets->settings.case_globs;
    return !globs->count || text_matches_any(name, (const char *const *)globs->items);
}

/* Every shard has every sweep, and takes its own shapes. */
static bool choose_all(struct targets *targets, const struct strvec *sweeps, struct error *err)
{
    AUTO_STRVEC cases = {0};
    build_tree_list_cases(&targets->project.tree, &cases);
    VECTOR_EACH (name, &cases)
        targets->has_cases |= is_wanted(targets, *name);
    VECTOR_EACH (name, sweeps)
        if (is_wanted(targets, *name) && !choose(targets, *name, true, err))
            return false;
    strvec_extend(&cases, sweeps);
    AUTO_STRVEC unused = {0};
    return suite_settings_choose(&targets->settings, &cases, &unused, err);
}

static bool choose_named(struct targets *targets, const struct strvec *sweeps, struct error *err)
{
    VECTOR_EACH (file, &targets->request->case_files) {
        AUTO_FREE char *name = suite_case_name(*file);
        if (!strvec_contains(sweeps, name))
            strvec_push(&targets->case_files, *file);
        else if (!choose(targets, name, true, err))
            return false;
    }
    targets->has_cases = targets->case_files.count > 0;
    return true;
}

/* A reference is compared, whatever its own keywords say, and must be measured alike when it runs alone. */
static void mark_references(const struct targets *targets, const struct strvec *sweeps)
{
    VECTOR_EACH (name, sweeps) {
        AUTO_CASE_FILE file = {0};
        struct error ignored;
        struct chosen_sweep *chosen = case_file_read(&targets->project.tree, *name, &file, &ignored)
                                          ? find_sweep(targets, case_file_keyword(&file, "REFERENCE"))
                                          : NULL;
        if (chosen)
            chosen->sweep.plan.is_compared = true;
    }
}

/* False only if we were interrupted. Its files are written at once, in case a later sweep is. */
static bool measure(struct targets *targets, struct chosen_sweep *chosen, struct error *err)
{
    struct sweep_plan *plan = &chosen->sweep.plan;
    const struct sweep_result *alone = &chosen->result;
    message_set_label(plan->name);
    const char *against = getenv("MSOPPROF_AGAINST");
    if (against && *against && !targets->request->accept)
        message_warning("MSOPPROF_AGAINST does not apply to a sweep; only its BASELINE and LIMITS gate it");
    const char *built_for = targets->request->built_for;
    chosen->has_result =
        (!built_for || unbuilt_build(&targets->project.tree, built_for, &chosen->sweep.file, 1, &chosen->failure)) &&
        project_sweep_prepare(&targets->project, &chosen->sweep, &chosen->failure) &&
        sweep_run(plan, &chosen->result, &chosen->failure);
    if (chosen->has_result) {
        project_sweep_check_sources(&targets->project, &chosen->sweep, &chosen->result);
        chosen->has_result = sweep_write_files(plan->output, alone, &(sweep_group){&alone, 1, 0}, &chosen->failure);
    }
    message_set_label(NULL);
    if (chosen->has_result)
        chosen->failure = (struct error){0};
    return chosen->failure.kind != ERROR_INTERRUPTED || fail(err, ERROR_INTERRUPTED, "%s", chosen->failure.message);
}

/* Its group and its reference, as far as this run measured them. Free `out->items`. */
static void list_company(const struct targets *targets, const struct sweep_plan *plan, sweep_group *out)
{
    VECTOR_EACH (other, &targets->sweeps) {
        const struct sweep_plan *its = &(*other)->sweep.plan;
        bool belongs = its == plan || text_equal(its->name, plan->reference) ||
                       (plan->group && text_equal(its->group, plan->group));
        if (belongs && (*other)->has_result)
            *VECTOR_PUSH(out) = &(*other)->result;
    }
}

static void judge(const struct targets *targets, struct chosen_sweep *chosen)
{
    const struct sweep_plan *plan = &chosen->sweep.plan;
    struct error why = {0};
    bool is_solved = sweep_check_solved(&chosen->result, &chosen->failure);
    message_set_label(plan->name);
    bool passed = !chosen->is_asked_for ||
                  (targets->request->accept ? !is_solved || sweep_gate_accept(plan, &chosen->result, &why)
                                            : sweep_gate_judge(plan, &chosen->result, &why));
    message_set_label(NULL);
    if (!passed && is_solved)
        chosen->failure = why;
}

/* The tag is the only markup; a key is an identifier. */
static void print_measurements(const char *tag, const struct sweep_result *result)
{
    VECTOR_EACH (shape, &result->shapes)
        if (!isnan(shape->value.median))
            printf("<%s type=\"numeric/double\" name=\"%s%s%s\">%.15g</%s>\n", tag, result->metric,
                   *shape->key ? "_" : "", shape->key, shape->value.median, tag);
}

static bool conclude(const struct targets *targets, struct chosen_sweep *chosen, struct strvec *groups_shown,
                     struct error *err)
{
    const struct sweep_plan *plan = &chosen->sweep.plan;
    sweep_group company = {0};
    list_company(targets, plan, &company);
    putchar('\n');
    AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
    view_sweep(&page, &chosen->result, false);
    if (plan->group && !strvec_contains(groups_shown, plan->group)) {
        strvec_push(groups_shown, plan->group);
        view_sweep_group(&page, &company);
    }
    if (targets->request->measurement_tag && chosen->is_asked_for)
        print_measurements(targets->request->measurement_tag, &chosen->result);
    fflush(stdout);
    judge(targets, chosen);
    bool written = sweep_write_files(plan->output, &chosen->result, &company, err);
    free(company.items);
    message_note("\nCharts and winners: %s/" SWEEP_PAGE, plan->output);
    return written;
}

static bool conclude_all(struct targets *targets, struct error *err)
{
    AUTO_STRVEC groups_shown = {0};
    VECTOR_EACH (chosen, &targets->sweeps) {
        const struct chosen_sweep *reference = find_sweep(targets, (*chosen)->sweep.plan.reference);
        if ((*chosen)->has_result && reference && reference->has_result)
            sweep_result_refer(&(*chosen)->result, &reference->result);
    }
    /* Mere references come first, so that the output ends with what was asked for. */
    VECTOR_EACH (chosen, &targets->sweeps)
        if (!(*chosen)->is_asked_for && (*chosen)->has_result && !conclude(targets, *chosen, &groups_shown, err))
            return false;
    VECTOR_EACH (chosen, &targets->sweeps) {
        if ((*chosen)->is_asked_for && (*chosen)->has_result && !conclude(targets, *chosen, &groups_shown, err))
            return false;
        if (targets->request->document)
            run_entry_add(targets->request->document, &(*chosen)->sweep.plan,
                          (*chosen)->has_result ? &(*chosen)->result : NULL, &(*chosen)->failure);
        const struct suite_case which = from_cmake_describe(&(*chosen)->sweep.file);
        const struct case_outcome outcome = {.measured = (*chosen)->has_result, .error = (*chosen)->failure};
        if (((*chosen)->is_asked_for || outcome.error.kind) && !case_outcome_write(&which, &outcome, err))
            return false;
    }
    if (!table_refresh(&targets->project.tree, true, err))
        return false;
    if (targets->request->document)
        run_document_put_path(targets->request->document, "index", targets->project.tree.results_folder, "/index.html");
    return true;
}

/* `worst` starts as the cases' failure. Those that do not decide the exit status are told here. */
static bool fail_as_worst(const struct targets *targets, struct error worst, struct error *err)
{
    VECTOR_EACH (chosen, &targets->sweeps) {
        struct error failure = (*chosen)->failure;
        if (!failure.kind)
            continue;
        error_prefix(&failure, "%s", (*chosen)->sweep.plan.name);
        bool is_worse = suite_precedence(failure.kind) < suite_precedence(worst.kind);
        if (worst.kind)
            message_note("ERROR: %s", is_worse ? worst.message : failure.message);
        worst = is_worse ? failure : worst;
    }
    *err = worst;
    return !worst.kind;
}

/* If sweeps will work on `targets->project`, the cases get one of their own. */
static bool run_cases(struct targets *targets, struct error *err)
{
    if (!targets->sweeps.count)
        return tracker_run(targets->request, &targets->project, err);
    AUTO(project_release) struct project project = {0};
    struct suite_request cases = *targets->request;
    cases.case_files = targets->case_files;
    return suite_open_project(&cases, &project, err) && tracker_run(&cases, &project, err);
}

bool targets_run(const struct suite_request *request, struct error *err)
{
    AUTO(targets_release) struct targets targets = {.request = request};
    AUTO_STRVEC sweeps = {0};
    if (!suite_open_project(request, &targets.project, err))
        return false;
    build_tree_list_sweeps(&targets.project.tree, &sweeps);
    if (!sweeps.count || request->worker)
        return tracker_run(request, &targets.project, err);
    if (!suite_settings_read(&targets.settings, err) ||
        !(request->all ? choose_all : choose_named)(&targets, &sweeps, err))
        return false;
    mark_references(&targets, &sweeps);

    struct error failure = {0};
    if (targets.has_cases && run_cases(&targets, &failure))
        failure = (struct error){0};
    if (failure.kind == ERROR_INTERRUPTED || !targets.sweeps.count)
        return fail_as_worst(&targets, failure, err);
    VECTOR_EACH (chosen, &targets.sweeps)
        if (!measure(&targets, *chosen, err))
            return false;
    return conclude_all(&targets, err) && fail_as_worst(&targets, failure, err);
}
