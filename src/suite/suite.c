#include "suite/suite.h"

#include "base/clock.h"
#include "base/figure.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/unbuilt.h"
#include "output/view/view.h"
#include "profile/wording.h"
#include "result/result.h"
#include "suite/document.h"
#include "suite/failure.h"
#include "suite/from_cmake.h"
#include "suite/gate.h"
#include "suite/pool.h"
#include "suite/progress.h"
#include "suite/recount.h"
#include "suite/table.h"

#include <stdlib.h>
#include <string.h>

#define CASE_SUFFIX ".case"

/* Beyond this many cases, their first screens would bury the table. */
enum { FIRST_SCREEN_LIMIT = 6, NAMES_LIMIT = 20 };

struct suite_run {
    const struct suite_request *request;
    const struct suite_hooks *hooks;
    struct project *project;
    struct suite_settings settings;
    VECTOR(struct case_file) files;
    VECTOR(struct suite_case) cases; /* one for each file */
    struct suite_progress progress;
    struct ranking ranking;
    struct result_list shown;
    struct strvec failed_names;
    struct strvec unchecked_names;
    size_t quiet_count;   /* of the cases that were up to date and passed, and so got one line */
    bool rows_changed;    /* the table on disk may not say how the cases have just ended */
    struct error failure; /* the one that decides the exit status */
};

static void suite_release(struct suite_run *suite)
{
    VECTOR_EACH (file, &suite->files)
        case_file_release(file);
    free(suite->files.items);
    free(suite->cases.items);
    ranking_release(&suite->ranking);
    result_list_release(&suite->shown);
    strvec_release(&suite->failed_names);
    strvec_release(&suite->unchecked_names);
    suite_settings_release(&suite->settings);
}

bool suite_open_project(const struct suite_request *request, struct project *out, struct error *err)
{
    AUTO_FREE char *folder = request->all ? xstrdup(request->all) : path_parent(request->case_files.items[0]);
    VECTOR_EACH (file, &request->case_files) {
        AUTO_FREE char *parent = path_parent(*file);
        if (!text_ends_with(*file, CASE_SUFFIX) || !path_is_file(*file))
            return fail(err, ERROR_INPUT, "%s is not a case file; build the targets that msopprof_collect() adds",
                        *file);
        if (!text_equal(folder, parent))
            return fail(err, ERROR_INPUT, "%s belongs to another build tree; run it apart", *file);
    }
    AUTO_FREE char *absolute = path_resolve(NULL, folder);
    return project_open(absolute, out, err);
}

char *suite_case_name(const char *case_file)
{
    const char *name = path_name(case_file);
    return xstrndup(name, strlen(name) - strlen(CASE_SUFFIX));
}

static bool open_cases(struct suite_run *suite, struct error *err)
{
    const struct suite_request *request = suite->request;
    struct project *project = suite->project;
    if (!suite_settings_read(&suite->settings, err))
        return false;
    AUTO_STRVEC names = {0};
    VECTOR_EACH (file, &request->case_files) {
        AUTO_FREE char *stem = suite_case_name(*file);
        strvec_push_unique(&names, stem);
    }
    AUTO_STRVEC all_names = {0};
    if (request->all)
        build_tree_list_cases(&project->tree, &all_names);
    if (request->all && !suite_settings_choose(&suite->settings, &all_names, &names, err))
        return false;
    VECTOR_EACH (name, &names)
        if (!case_file_read(&project->tree, *name, VECTOR_PUSH(&suite->files), err))
            return false;
    VECTOR_EACH (file, &suite->files)
        *VECTOR_PUSH(&suite->cases) = from_cmake_describe(file);
    project->variants_built = request->worker;
    suite->settings.repeat = request->repeat;
    return !request->built_for ||
           unbuilt_build(&project->tree, request->built_for, suite->files.items, suite->files.count, err);
}

size_t suite_precedence(enum error_kind kind)
{
    static const enum error_kind order[] = {ERROR_INPUT, ERROR_ABORTED, ERROR_USAGE, ERROR_LIMIT, ERROR_UNJUDGED};
    size_t place = 0;
    while (place < ARRAY_SIZE(order) && order[place] != kind)
        place++;
    return place;
}

static void note_failure(struct suite_run *suite, const struct suite_case *which, const struct error *failure)
{
    strvec_push(&suite->failed_names, which->name);
    if (suite_precedence(failure->kind) < suite_precedence(suite->failure.kind))
        suite->failure = *failure;
    /* A lone case's failure is the command's own, and the gate has just shown a limit that was exceeded. */
    if (suite->cases.count > 1 && failure->kind != ERROR_LIMIT)
        message_note("[%s] ERROR: %s", which->name, failure->message);
}

static bool measure(const struct pool_task *task, struct case_outcome *outcome, void *context, struct error *err)
{
    struct suite_run *suite = context;
    return suite->hooks->measure(&suite->files.items[task->index], task, outcome, suite->hooks->context, err);
}

/* NULL, with the reason in the outcome, if there is no current collection. */
static const struct profile *judge(struct suite_run *suite, const struct suite_case *which, struct result_list *results,
                                   struct case_outcome *outcome)
{
    /* Source text is in the detail, which is too slow to read for a case that is unchanged or only listed. */
    bool needs_source = suite->request->accept || results == &suite->shown;
    const struct result_options options = {.prefer_summary = !needs_source};
    if (!outcome->measured)
        return NULL;
    if (outcome->profile)
        *VECTOR_PUSH(&results->results) = (struct result){xstrdup(which->name), STEAL(&outcome->profile), false};
    else if (!result_open_one(which->collection_root, &options, results, &outcome->error))
        return NULL;
    struct result *result = &results->results.items[results->results.count - 1];
    const struct case_file *file = &suite->files.items[which - suite->cases.items];
    if (!suite->request->accept)
        suite->hooks->judge(which, file, result, suite->hooks->context, &outcome->error);
    else if (!gate_needs_second_count(which, result->profile) ||
             recount(suite->project, &suite->settings, file, &result->profile, &outcome->error))
        gate_accept(which, result->profile, &outcome->error);
    suite->hooks->measured(file, result, outcome->up_to_date, which->news, suite->hooks->context);
    return result->profile;
}

/* Whether the case's row differs from last time, other than by being up to date now. */
static bool has_new_row(const struct suite_case *which, const struct case_outcome *now)
{
    struct case_outcome last;
    return !now->up_to_date || !case_outcome_read(which, &last) || last.measured != now->measured ||
           last.error.kind != now->error.kind || !text_equal(last.error.message, now->error.message) ||
           !text_equal(last.warning, now->warning) || !text_equal(last.unchecked, now->unchecked);
}

/* For a case with no gate, which would have said this. */
static void add_figures(struct strbuf *line, const struct profile *profile)
{
    const struct metric *total = profile_total(profile);
    struct arena arena = {0};
    if (total)
        strbuf_format(line, "%s: %s; %s.", wording_metric_title(&arena, total->name),
                      figure_rounded(metric_spread(total).median, total->unit).text,
                      wording_coverage(&arena, profile_coverage(profile)));
    arena_release(&arena);
}

static bool close_case(struct suite_run *suite, struct suite_case *which, struct case_outcome *outcome,
                       struct error *err)
{
    AUTO_RESULTS passing = {0};
    AUTO_STRBUF detail = {0};
    AUTO_STRBUF unchecked = {0};
    if (!gate_forget(which, err))
        return false;
    bool is_shown = suite->cases.count <= FIRST_SCREEN_LIMIT && !outcome->up_to_date;
    which->passed_line = outcome->up_to_date ? &detail : NULL;
    which->unchecked = &unchecked;
    const struct profile *profile = judge(suite, which, is_shown ? &suite->shown : &passing, outcome);
    which->passed_line = which->unchecked = NULL;
    snprintf(outcome->unchecked, sizeof(outcome->unchecked), "%s", outcome->error.kind ? "" : strbuf_text(&unchecked));
    if (outcome->error.kind == ERROR_INTERRUPTED) {
        *err = outcome->error;
        return false;
    }
    if (outcome->error.kind)
        note_failure(suite, which, &outcome->error);
    if (!failure_keep(suite->project, which, outcome, err))
        return false;
    table_add(&suite->ranking, which, outcome, profile);
    if (which->news)
        run_document_add_case(suite->request->document, which, outcome, profile);
    bool is_idle = outcome->up_to_date && profile && !outcome->error.kind;
    if (is_idle && !profile_is_sound(profile))
        strbuf_format(&detail, "%sIn doubt: %s", detail.length ? " " : "", profile->doubts.items[0]);
    else if (is_idle && !detail.length)
        add_figures(&detail, profile);
    if (*outcome->unchecked) {
        strbuf_format(&detail, "%s%s.", detail.length ? " " : "", outcome->unchecked);
        strvec_push(&suite->unchecked_names, which->name);
    }
    suite->quiet_count += is_idle;
    suite->rows_changed |= suite->request->accept || has_new_row(which, outcome);
    progress_case_ended(&suite->progress, which->name, table_status(outcome, profile), strbuf_text(&detail),
                        !outcome->up_to_date);
    return case_outcome_write(which, outcome, err);
}

static bool case_ended(size_t index, struct case_outcome *outcome, void *context, struct error *err)
{
    struct suite_run *suite = context;
    struct suite_case *which = &suite->cases.items[index];
    struct case_news news = {0};
    which->news = suite->request->document ? &news : NULL;
    bool closed = close_case(suite, which, outcome, err);
    which->news = NULL;
    strvec_release(&news.gate_lines);
    free(news.change);
    free(news.previous_path);
    return closed;
}

/* The tag is the only markup; figures and metric names need no escaping. */
static void print_measurements(const struct suite_run *suite)
{
    const char *tag = suite->request->measurement_tag;
    VECTOR_EACH (row, &suite->ranking.rows) {
        if (!tag || !row->metric || !row->repeats || row->in_doubt)
            continue;
        printf("<%s type=\"numeric/double\" name=\"%s\">%.15g</%s>\n", tag, row->metric, row->spread.median, tag);
        if (row->coverage.measured > 1)
            printf("<%s type=\"numeric/double\" name=\"total_%s\">%.15g</%s>\n", tag, row->metric, row->total, tag);
    }
}

static bool conclude(struct suite_run *suite, struct error *err)
{
    const struct build_tree *tree = &suite->project->tree;
    ranking_finish(&suite->ranking);
    print_measurements(suite);
    VECTOR_EACH (result, &suite->shown.results) {
        putchar('\n');
        AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
        view_profile(&page, result, NULL, false);
    }
    bool has_news = suite->quiet_count < suite->cases.count;
    /* A lone case's row would only repeat the command's error. */
    bool has_lone_row = suite->request->all && suite->shown.results.count && !suite->failed_names.count;
    if (has_news && (suite->cases.count > 1 || has_lone_row)) {
        putchar('\n');
        AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
        view_ranking(&page, &suite->ranking);
    }
    fflush(stdout);
    if (!(suite->request->all ? table_write(tree, &suite->ranking, err)
                              : table_refresh(tree, suite->rows_changed, err)))
        return false;
    if (suite->request->document)
        run_document_put_path(suite->request->document, "index", tree->results_folder, "/index.html");
    if (has_news && suite->failed_names.count < suite->cases.count)
        message_note("\nReports and archives: %s/index.html", tree->results_folder);
    return true;
}

static char *list_names(const struct strvec *names)
{
    AUTO_STRBUF list = {0};
    for (size_t i = 0; i < names->count && i <= NAMES_LIMIT; i++)
        strbuf_add_item(&list, ", ", i < NAMES_LIMIT ? names->items[i] : "...");
    return strbuf_detach(&list);
}

/* By these words cmake/Targets.cmake has CTest report a skip, which would hide a failure: so they end only a success.
 */
static void warn_of_unchecked(const struct suite_run *suite)
{
    AUTO_FREE char *names = list_names(&suite->unchecked_names);
    if (suite->unchecked_names.count)
        message_warning("this run is not a pass of the gate, since limits were left unchecked in: %s", names);
}

static bool fail_as_cases_did(const struct suite_run *suite, struct error *err)
{
    const struct strvec *names = &suite->failed_names;
    if (suite->cases.count == 1) {
        *err = suite->failure;
        return fail_within(err, "%s", names->items[0]);
    }
    AUTO_FREE char *list = list_names(names);
    return fail(err, suite->failure.kind, "%zu of %zu cases failed: %s", names->count, suite->cases.count, list);
}

static void warn_of_idle_run(const struct suite_run *suite)
{
    bool has_baseline = false;
    VECTOR_EACH (which, &suite->cases)
        has_baseline = has_baseline || which->baseline;
    if (!suite->cases.count)
        message_warning("this shard has no case: there are more shards than cases");
    else if (suite->request->accept && !has_baseline)
        message_warning("no case has a BASELINE, so none will be written");
}

bool suite_run(const struct suite_request *request, struct project *project, const struct suite_hooks *hooks,
               struct error *err)
{
    AUTO(suite_release) struct suite_run suite = {.request = request, .hooks = hooks, .project = project};
    if (!open_cases(&suite, err) || !hooks->begin(suite.project, &suite.settings, hooks->context, err))
        return false;
    const struct pool_client client = {&suite.settings, suite.cases.items, suite.cases.count,
                                       measure,         case_ended,        &suite};
    if (request->worker)
        return pool_work(&client, request->device, err);

    warn_of_idle_run(&suite);
    suite.progress = (struct suite_progress){.total = suite.cases.count, .started_seconds = clock_seconds()};
    if (!pool_run(&client, err) || !hooks->end(hooks->context, err) || !conclude(&suite, err))
        return false;
    if (suite.failed_names.count)
        return fail_as_cases_did(&suite, err);
    warn_of_unchecked(&suite);
    return true;
}
