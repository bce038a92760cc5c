#include "sweep/run_entry.h"

#include "base/json.h"
#include "suite/document.h"
#include "suite/table.h"
#include "sweep/export.h"

void run_entry_add(json_t *document, const struct sweep_plan *plan, const struct sweep_result *result,
                   const struct error *failure)
{
    const char *status = failure->kind ? table_status(&(struct case_outcome){.error = *failure}, NULL) : "ok";
    json_t *entry = run_document_add(document, "sweeps", plan->name, status, failure);
    json_auto_t *paths = json_object();
    if (result) {
        size_t unusable_count = 0;
        VECTOR_EACH (point, &result->points)
            unusable_count += point->reason != NULL;
        json_put(entry, "point_count", json_integer((json_int_t)result->points.count));
        json_put(entry, "unusable_count", json_integer((json_int_t)unusable_count));
        json_auto_t *whole = sweep_result_to_json(result, false);
        size_t index = 0;
        json_t *shape = NULL;
        json_array_foreach (json_object_get(whole, "best"), index, shape)
            json_object_del(shape, "summary");
        json_put_members(entry, whole, "metric", "warnings", "best", "without_best", NULL);
        run_document_put_path(paths, "result", plan->output, "");
        run_document_put_path(paths, "summary", plan->output, "/" SWEEP_FILE);
        run_document_put_path(paths, "report", plan->output, "/" SWEEP_PAGE);
    }
    run_document_put_path(paths, "baseline", plan->baseline, "");
    json_put_shared(entry, "paths", paths);
}
