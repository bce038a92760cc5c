#include "suite/outcome.h"

#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/tree.h"

#define OUTCOME_FILE "outcome.json"

bool case_outcome_read(const struct suite_case *which, struct case_outcome *out)
{
    AUTO_FREE char *path = path_join(which->work_folder, OUTCOME_FILE);
    json_auto_t *record = NULL;
    struct error ignored;
    bool found = json_read_file(path, &record, &ignored);
    *out = (struct case_outcome){
        .measured = json_get_bool(record, "measured"),
        .up_to_date = json_get_bool(record, "up_to_date"),
    };
    const char *device = json_get_text(record, "device");
    snprintf(out->device, sizeof(out->device), "%s", device ? device : "");
    AUTO_FREE char *warning = json_get_bytes(record, "warning");
    snprintf(out->warning, sizeof(out->warning), "%s", warning ? warning : "");
    AUTO_FREE char *unchecked = json_get_bytes(record, "unchecked");
    snprintf(out->unchecked, sizeof(out->unchecked), "%s", unchecked ? unchecked : "");
    long kind = json_get_long(record, "error", ERROR_NONE);
    AUTO_FREE char *message = json_get_bytes(record, "message");
    if (kind > ERROR_NONE && kind <= ERROR_UNJUDGED)
        error_set(&out->error, (enum error_kind)kind, "%s", message ? message : "");
    return found;
}

bool case_outcome_write(const struct suite_case *which, const struct case_outcome *outcome, struct error *err)
{
    AUTO_FREE char *path = path_join(which->work_folder, OUTCOME_FILE);
    AUTO_FREE char *message = secret_redact(outcome->error.message);
    json_auto_t *record =
        json_pack("{sb sb so si so}", "measured", outcome->measured, "up_to_date", outcome->up_to_date, "device",
                  json_text(outcome->device), "error", (int)outcome->error.kind, "message", json_text(message));
    json_put_text(record, "warning", outcome->warning);
    json_put_text(record, "unchecked", outcome->unchecked);
    json_auto_t *old = NULL;
    struct error ignored;
    if (json_read_file(path, &old, &ignored) && json_equal(old, record))
        return true;
    return tree_create(which->work_folder, err) && json_write_file(path, record, err);
}

bool case_outcome_forget(const struct suite_case *which, struct error *err)
{
    AUTO_FREE char *path = path_join(which->work_folder, OUTCOME_FILE);
    return tree_remove(path, err);
}

void case_outcome_release(struct case_outcome *outcome)
{
    profile_free(STEAL(&outcome->profile));
}
