#include "suite/table.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "output/export/export.h"
#include "output/html/report.h"
#include "store/collection.h"
#include "suite/failure.h"
#include "suite/from_cmake.h"
#include "suite/gate.h"

#include <string.h>

const char *table_status(const struct case_outcome *outcome, const struct profile *profile)
{
    if (outcome->error.kind == ERROR_LIMIT)
        return "exceeded";
    if (profile && !profile_is_sound(profile) && (!outcome->error.kind || outcome->error.kind == ERROR_UNJUDGED))
        return "partial";
    if (outcome->error.kind == ERROR_UNJUDGED)
        return "unjudged";
    if (outcome->error.kind || !profile)
        return "failed";
    if (*outcome->unchecked)
        return "unchecked";
    if (outcome->up_to_date)
        return "up to date";
    return text_equal(json_get_text(profile->provenance, "status"), "partial") ? "partial" : "ok";
}

static char *find_link(const struct suite_case *which)
{
    static const char *const suffixes[] = {GATE_PAGE_SUFFIX, "/" COLLECTION_REPORT};
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
        AUTO_FREE char *path = xasprintf("%s%s", which->collection_root, suffixes[i]);
        if (path_is_file(path))
            return xasprintf("%s%s", which->name, suffixes[i]);
    }
    return NULL;
}

void table_add(struct ranking *ranking, const struct suite_case *which, const struct case_outcome *outcome,
               const struct profile *profile)
{
    AUTO_FREE char *reason = secret_redact(outcome->error.message);
    reason[strcspn(reason, "\n")] = '\0';
    AUTO_FREE char *link = profile ? find_link(which) : NULL;
    struct ranking_case about = {
        .name = which->name,
        .group = which->group,
        .status = table_status(outcome, profile),
        .reason = *reason               ? reason
                  : *outcome->unchecked ? outcome->unchecked
                  : *outcome->warning   ? outcome->warning
                                        : NULL,
        .link = link,
        .failed = outcome->error.kind != ERROR_NONE,
        .unranked = profile && which->group && gate_knows_count_wanders(which, profile) ? RANKING_WANDERS : NULL,
    };
    if (!profile)
        failure_describe(which, &ranking->arena, &about);
    ranking_add(ranking, &about, profile);
}

static bool lock_table(const struct build_tree *tree, struct lock *lock, struct error *err)
{
    AUTO_FREE char *path = path_join(tree->folder, "index.lock");
    return lock_acquire(lock, path, LOCK_MODE_EXCLUSIVE, "the table of cases", err);
}

/* It is there while the files hold every case that has been run. */
static char *whole_mark(const struct build_tree *tree)
{
    return path_join(tree->folder, "index.whole");
}

static bool write_files(const struct build_tree *tree, const struct ranking *ranking, bool has_all, struct error *err)
{
    AUTO_FREE char *mark = whole_mark(tree);
    AUTO_FREE char *json_path = path_join(tree->results_folder, "index.json");
    AUTO_FREE char *csv_path = path_join(tree->results_folder, "index.csv");
    AUTO_FREE char *html_path = path_join(tree->results_folder, "index.html");
    json_auto_t *document = export_ranking_json(ranking);
    AUTO_WRITER csv = {0};
    if (!tree_remove(mark, err) || !tree_create(tree->results_folder, err) ||
        !json_write_file(json_path, document, err) || !file_writer_open(&csv, csv_path, 0644, err))
        return false;
    export_ranking_csv(csv.stream, ranking);
    return file_writer_commit(&csv, err) && report_write_index(html_path, ranking, err) &&
           (!has_all || file_write(mark, "", 0, err));
}

bool table_write(const struct build_tree *tree, const struct ranking *ranking, struct error *err)
{
    AUTO_LOCK lock = {0};
    AUTO_STRVEC names = {0};
    build_tree_list_cases(tree, &names);
    build_tree_list_sweeps(tree, &names);
    return lock_table(tree, &lock, err) && write_files(tree, ranking, ranking->rows.count == names.count, err);
}

static void add_as_last_ended(const struct build_tree *tree, const char *name, struct ranking *ranking)
{
    AUTO_CASE_FILE file = {0};
    AUTO_RESULTS opened = {0};
    struct case_outcome outcome;
    struct error ignored;
    if (!case_file_read(tree, name, &file, &ignored))
        return;
    const struct suite_case which = from_cmake_describe(&file);
    if (!case_outcome_read(&which, &outcome))
        return;
    if (!outcome.measured)
        table_add(ranking, &which, &outcome, NULL);
    else if (result_open_one(which.collection_root, &(struct result_options){.prefer_summary = true}, &opened,
                             &ignored))
        table_add(ranking, &which, &outcome, opened.results.items[0].profile);
}

/* A sweep has no one figure, so its row only tells how it last ended, and leads to its page. */
static void add_sweep(const struct build_tree *tree, const char *name, struct ranking *ranking)
{
    AUTO_CASE_FILE file = {0};
    struct case_outcome outcome;
    struct error ignored;
    if (!case_file_read(tree, name, &file, &ignored))
        return;
    const struct suite_case which = from_cmake_describe(&file);
    if (!case_outcome_read(&which, &outcome))
        return;
    AUTO_FREE char *link = xasprintf("%s/sweep.html", name);
    outcome.error.message[strcspn(outcome.error.message, "\n")] = '\0';
    const struct ranking_case about = {
        .name = name,
        .group = "sweeps",
        .status = outcome.error.kind ? table_status(&outcome, NULL) : "ok",
        .reason = outcome.error.kind ? outcome.error.message : NULL,
        .link = outcome.measured ? link : NULL,
        .failed = outcome.error.kind != ERROR_NONE,
    };
    ranking_add(ranking, &about, NULL);
}

static bool is_whole(const struct build_tree *tree)
{
    AUTO_FREE char *mark = whole_mark(tree);
    AUTO_FREE char *page = path_join(tree->results_folder, "index.html");
    return path_exists(mark) && path_exists(page);
}

bool table_refresh(const struct build_tree *tree, bool rows_changed, struct error *err)
{
    AUTO_LOCK lock = {0};
    AUTO_RANKING ranking = {0};
    AUTO_STRVEC names = {0};
    if (!rows_changed && is_whole(tree))
        return true;
    if (!lock_table(tree, &lock, err))
        return false;
    build_tree_list_cases(tree, &names);
    VECTOR_EACH (name, &names)
        add_as_last_ended(tree, *name, &ranking);
    AUTO_STRVEC sweeps = {0};
    build_tree_list_sweeps(tree, &sweeps);
    VECTOR_EACH (name, &sweeps)
        add_sweep(tree, *name, &ranking);
    ranking_finish(&ranking);
    return write_files(tree, &ranking, true, err);
}
