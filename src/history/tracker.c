#include "history/tracker.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "history/against.h"
#include "history/conditions.h"
#include "history/defaults.h"
#include "history/last_run.h"
#include "history/page.h"
#include "output/html/report.h"
#include "store/hash_cache.h"
#include "suite/from_cmake.h"
#include "suite/gate.h"

#include <stdlib.h>
#include <string.h>

enum batch_kind { BATCH_COMMITTED, BATCH_UNCOMMITTED, BATCH_THEIRS, BATCH_COUNT };

struct tracker {
    const struct suite_request *request;
    struct project *project;
    const struct suite_settings *settings;
    struct repository repository;
    struct work_state state; /* with no commit, there is no history */
    int64_t headers_ns;      /* when a tracked header was last written, if this run follows no build */
    bool is_unconfigured;    /* likewise, whether tracked CMake code is newer than the tree */
    bool has_measured;
    char *folder;
    struct batch batches[BATCH_COUNT];
    struct against against; /* with no commit, there is none */
};

static void tracker_release(struct tracker *tracker)
{
    against_release(&tracker->against);
    for (size_t i = 0; i < BATCH_COUNT; i++)
        batch_release(&tracker->batches[i]);
    free(tracker->folder);
    work_state_release(&tracker->state);
    repository_release(&tracker->repository);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int64_t modified_ns(const char *path)
{
    struct file_stamp stamp = {0};
    if (path)
        file_stamp_read(path, &stamp);
    return stamp.modified_ns;
}

/* No list says which headers a program was compiled from, so any of them may be one. */
static void read_times(struct tracker *tracker, const struct strvec *tracked)
{
    static const char *const headers[] = {"*.h", "*.hh", "*.hpp", "*.hxx", "*.cuh", "*.inc", "*.inl", "*.in", NULL};
    AUTO_FREE char *configured = path_join(tracker->project->tree.build_root, BUILD_TREE_FOLDER "/reconfigure");
    int64_t configured_ns = modified_ns(configured);
    VECTOR_EACH (name, tracked) {
        AUTO_FREE char *path = path_join(tracker->repository.top, *name);
        if (build_tree_is_cmake_code(*name))
            tracker->is_unconfigured |= modified_ns(path) > configured_ns;
        else if (text_matches_any(*name, headers) && modified_ns(path) > tracker->headers_ns)
            tracker->headers_ns = modified_ns(path);
    }
}

static bool read_checkout(struct tracker *tracker, struct error *err)
{
    AUTO_STRVEC tracked = {0};
    if (!repository_read_state(&tracker->repository, &tracker->state, err) ||
        !git_list_files(tracker->repository.top, &tracked, err))
        return false;
    if (tracker->request->measurement_tag)
        read_times(tracker, &tracked);
    return defaults_find_choices(tracker->repository.top, &tracked, tracker->project, err);
}

static bool begin(struct project *project, const struct suite_settings *settings, void *context, struct error *err)
{
    struct tracker *tracker = context;
    const char *revision = tracker->request->accept ? NULL : variable("MSOPPROF_AGAINST");
    bool is_worker = tracker->request->worker;
    tracker->project = project;
    tracker->settings = settings;
    if (is_worker && !revision)
        return true;
    struct error why = {0};
    if (!repository_open(project->tree.source_root, &tracker->repository, &why) ||
        (!is_worker && !read_checkout(tracker, &why))) {
        if (revision || why.kind == ERROR_INTERRUPTED)
            return fail(err, why.kind, "%s%s", revision ? "MSOPPROF_AGAINST needs the project's git repository: " : "",
                        why.message);
        if (variable("MSOPPROF_HISTORY"))
            message_warning("MSOPPROF_HISTORY is set, but results are kept by commit, and %s", why.message);
        return true;
    }
    tracker->folder = history_folder_of(&project->tree);
    for (size_t i = 0; i < BATCH_COUNT; i++)
        tracker->batches[i] = (struct batch){tracker->folder, &tracker->repository, tracker->state.commit,
                                             .uncommitted = i == BATCH_UNCOMMITTED};
    tracker->against = (struct against){project, settings, .repository = &tracker->repository};
    return !revision || against_open(&tracker->against, revision, err) || fail_within(err, "MSOPPROF_AGAINST");
}

static bool measure(const struct case_file *file, const struct pool_task *task, struct case_outcome *outcome,
                    void *context, struct error *err)
{
    struct tracker *tracker = context;
    return tracker->against.commit ? against_measure(&tracker->against, file, task, outcome, err)
                                   : from_cmake_measure(tracker->project, tracker->settings, file, task, outcome, err);
}

static bool is_untracked(const struct tracker *tracker, const char *path)
{
    const struct build_tree *tree = &tracker->project->tree;
    AUTO_FREE char *real = tracker->state.untracked.count ? path_resolve(NULL, path) : NULL;
    const char *relative = real ? path_below(tracker->repository.top, real) : NULL;
    if (!relative || (path_below(tree->build_root, path) && !text_equal(tree->build_root, tree->source_root)))
        return false;
    VECTOR_EACH (name, &tracker->state.untracked)
        if (text_ends_with(*name, "/") ? text_starts_with(relative, *name) : text_equal(relative, *name))
            return true;
    return false;
}

/* It is not if it has a source that git does not know. Nor if it is older than one: CTest builds nothing, so after a
 * checkout it measures the program of the commit before. */
static bool is_of_commit(const struct tracker *tracker, const struct profile *profile)
{
    const json_t *build = json_object_get(profile->provenance, "build");
    int64_t built_ns = 0;
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(build, "binaries"), index, entry) {
        AUTO_FREE char *path = json_get_bytes(entry, "path");
        built_ns = modified_ns(path) > built_ns ? modified_ns(path) : built_ns;
    }
    json_array_foreach (json_object_get(build, "compile_commands"), index, entry) {
        AUTO_FREE char *path = json_get_bytes(entry, "file");
        if (path && (is_untracked(tracker, path) ||
                     (built_ns && (modified_ns(path) > built_ns || tracker->headers_ns > built_ns))))
            return false;
    }
    return !tracker->state.is_edited && !tracker->is_unconfigured;
}

static bool judge(const struct suite_case *which, const struct case_file *file, const struct result *result,
                  void *context, struct error *err)
{
    struct tracker *tracker = context;
    if (!tracker->against.commit)
        return gate_judge(which, result, err);
    bool is_same_tree =
        text_equal(tracker->against.commit, tracker->state.commit) && is_of_commit(tracker, result->profile);
    return against_judge(&tracker->against, which, file, result, is_same_tree, &tracker->batches[BATCH_THEIRS], err);
}

static bool keep(struct tracker *tracker, const struct case_file *file, const struct result *result, bool up_to_date,
                 struct case_news *news, struct error *err)
{
    const struct profile *profile = result->profile;
    AUTO_FREE char *summary = last_run_update(file, result, up_to_date, news, err);
    if (!summary || !tracker->state.commit)
        return summary;
    AUTO_FREE char *conditions = conditions_of(tracker->project, &tracker->project->tree, file, profile);
    tracker->has_measured |= !up_to_date;
    conditions_remember(tracker->project, file, conditions);
    return batch_add(&tracker->batches[is_of_commit(tracker, profile) ? BATCH_COMMITTED : BATCH_UNCOMMITTED],
                     file->name, conditions, profile, summary, err);
}

/* A history that cannot be written must not fail a measurement that worked. */
static void measured(const struct case_file *file, const struct result *result, bool up_to_date, struct case_news *news,
                     void *context)
{
    struct error why = {0};
    if (batch_takes(result->profile) && !keep(context, file, result, up_to_date, news, &why))
        message_warning("the result of %s is not in the history: %s", file->name, why.message);
}

/* Scripts are read and variants are built as the run goes, so an edit or a checkout meanwhile may be in the results. */
static bool check_state_again(struct tracker *tracker, struct error *err)
{
    AUTO(work_state_release) struct work_state now = {0};
    if (!repository_read_state(&tracker->repository, &now, err))
        return false;
    tracker->batches[BATCH_COMMITTED].uncommitted = now.is_edited || !text_equal(now.commit, tracker->state.commit);
    return true;
}

static bool write_history(struct tracker *tracker, struct error *err)
{
    bool is_new = false;
    if (tracker->has_measured && !check_state_again(tracker, err))
        return false;
    for (size_t i = 0; i < BATCH_COUNT; i++)
        if (!batch_commit(&tracker->batches[i], &is_new, err))
            return false;
    AUTO_FREE char *page = path_join(tracker->project->tree.results_folder, REPORT_HISTORY_PAGE);
    /* Drawing reads the whole history, which each of CTest's tests would do again. */
    bool is_due = path_exists(page) ? is_new && !tracker->request->measurement_tag : path_exists(tracker->folder);
    return !is_due || history_page_refresh(page, tracker->folder, &tracker->repository, err);
}

static bool end(void *context, struct error *err)
{
    struct tracker *tracker = context;
    struct error why = {0};
    if (!tracker->state.commit || write_history(tracker, &why))
        return true;
    if (why.kind == ERROR_INTERRUPTED)
        *err = why;
    else
        message_warning("the history was not brought up to date: %s", why.message);
    return why.kind != ERROR_INTERRUPTED;
}

bool tracker_run(const struct suite_request *request, struct project *project, struct error *err)
{
    AUTO(tracker_release) struct tracker tracker = {.request = request};
    return suite_run(request, project, &(struct suite_hooks){begin, measure, judge, measured, end, &tracker}, err);
}
