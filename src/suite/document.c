#include "suite/document.h"

#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "compare/compare.h"
#include "output/view/kernel_order.h"
#include "profile/summary.h"
#include "store/collection.h"
#include "suite/failure.h"
#include "suite/gate.h"
#include "suite/table.h"

/* The summary has every kernel. */
enum { KERNEL_LIMIT = 5 };

json_t *run_document_new(void)
{
    return json_pack("{ss si sn s[] s[] sn}", "schema", RUN_SCHEMA, "exit_status", 0, "error", "cases", "sweeps",
                     "index");
}

static json_t *error_to_json(const struct error *failure)
{
    AUTO_FREE char *message = failure->kind ? secret_redact(failure->message) : NULL;
    return json_text(message);
}

json_t *run_document_add(json_t *document, const char *list, const char *name, const char *status,
                         const struct error *failure)
{
    json_t *entry = json_pack("{so ss so}", "name", json_text(name), "status", status, "error", error_to_json(failure));
    json_array_append_new(json_object_get(document, list), entry);
    return entry;
}

void run_document_put_path(json_t *paths, const char *key, const char *stem, const char *suffix)
{
    AUTO_FREE char *path = stem ? xasprintf("%s%s", stem, suffix) : NULL;
    if (path && path_exists(path))
        json_put_text(paths, key, path);
}

static json_t *findings_of(const struct diagnosis *diagnosis)
{
    json_auto_t *whole = summary_diagnosis(diagnosis);
    return json_incref(json_object_get(whole, "findings"));
}

static json_t *kernels_to_json(const struct profile *profile)
{
    struct arena arena = {0};
    struct kernel_order order = kernel_order_make(&arena, profile, NULL, KERNEL_LIMIT);
    json_t *kernels = json_array();
    VECTOR_EACH (ordered, &order.kernels) {
        const struct kernel *kernel = ordered->kernel;
        const struct diagnosis *diagnosis = &kernel->diagnosis;
        json_array_append_new(kernels, json_pack("{so so so so so}", "name", json_text(kernel->name), "value",
                                                 json_quantity(metric_spread(kernel_total(profile, kernel)).median),
                                                 "bound", json_text(bound_name(diagnosis->bound)), "limited_by",
                                                 json_text(diagnosis->verdict), "findings", findings_of(diagnosis)));
    }
    arena_release(&arena);
    return kernels;
}

static void put_figures(json_t *entry, const struct profile *profile)
{
    const struct metric *total = profile_total(profile);
    struct spread spread = metric_spread(total);
    json_put_text(entry, "backend", profile->backend);
    json_put_text(entry, "metric", profile->main_metric);
    json_put(entry, "value", json_quantity(spread.median));
    json_put(entry, "min", json_quantity(spread.minimum));
    json_put(entry, "max", json_quantity(spread.maximum));
    json_put(entry, "repeats", total ? json_integer((json_int_t)total->samples.count) : NULL);
    json_put(entry, "coverage", summary_coverage(profile_coverage(profile)));
    json_put(entry, "doubts", summary_texts(&profile->doubts));
    json_put(entry, "warnings", summary_texts(&profile->warnings));
    json_put(entry, "findings", findings_of(&profile->diagnosis));
    json_put(entry, "kernel_count", json_integer((json_int_t)profile->kernels.count));
    json_put(entry, "kernels", kernels_to_json(profile));
}

static const char *verdict_of(const struct case_news *news, enum error_kind kind)
{
    if (kind == ERROR_LIMIT || kind == ERROR_UNJUDGED)
        return outcome_name(kind == ERROR_LIMIT ? OUTCOME_EXCEEDED : OUTCOME_UNJUDGED);
    return kind ? NULL : news->verdict;
}

/* A case that failed may still have the collection of an earlier program, which must not pass for this one's. */
static json_t *paths_to_json(const struct suite_case *which, bool has_result)
{
    json_t *paths = json_object();
    const char *root = has_result ? which->collection_root : NULL;
    run_document_put_path(paths, "result", root, "");
    run_document_put_path(paths, "summary", root, "/" COLLECTION_SUMMARY);
    run_document_put_path(paths, "report", root, "/" COLLECTION_REPORT);
    run_document_put_path(paths, "changes", root, GATE_PAGE_SUFFIX);
    run_document_put_path(paths, "previous", which->news->previous_path, "");
    run_document_put_path(paths, "baseline", which->baseline, "");
    run_document_put_path(paths, "log", which->collection_root, FAILURE_SUFFIX);
    return paths;
}

void run_document_add_case(json_t *document, const struct suite_case *which, const struct case_outcome *outcome,
                           const struct profile *profile)
{
    const struct case_news *news = which->news;
    json_t *entry = run_document_add(document, "cases", which->name, table_status(outcome, profile), &outcome->error);
    json_put_text(entry, "group", which->group);
    json_put_text(entry, "verdict", verdict_of(news, outcome->error.kind));
    json_put(entry, "gate", json_texts(&news->gate_lines));
    json_put(entry, "since_last_run",
             news->change
                 ? json_pack("{so so}", "change_pct", json_quantity(news->change_pct), "text", json_text(news->change))
                 : NULL);
    if (profile)
        put_figures(entry, profile);
    json_put(entry, "paths", paths_to_json(which, profile != NULL));
}

void run_document_finish(json_t *document, const struct error *failure)
{
    json_put(document, "exit_status", json_integer(failure->kind));
    json_put(document, "error", error_to_json(failure));
}
