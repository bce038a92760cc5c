#include "sweep/worker.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/kept_build.h"
#include "sweep/trial.h"

#include <stdlib.h>
#include <string.h>

/* A worker must have time to stop its own profiler politely. */
enum { GRACE_SECONDS = 60 };

static char *answer_path(const char *path)
{
    return xasprintf("%s.answer", path);
}

bool worker_start(const char *path, const struct records *task, const struct strvec *launcher, struct process **out,
                  struct error *err)
{
    AUTO_FREE char *answer = answer_path(path);
    AUTO_STRVEC argv = {0};
    if (launcher)
        strvec_extend(&argv, launcher);
    strvec_take(&argv, path_of_self());
    strvec_push_all(&argv, "sweep", "--worker", path, NULL);
    const struct process_spec spec = {.argv = &argv, .stderr_path = PROCESS_INHERIT, .grace_seconds = GRACE_SECONDS};
    if (!tree_create_parent(path, err) || !tree_remove(answer, err) || !records_write(path, task, err))
        return false;
    return process_start(&spec, out, err) || (launcher && launcher->count && fail_within(err, "MSOPPROF_LAUNCHER"));
}

static bool build(const struct records *task, struct records *answer, struct error *err)
{
    AUTO_FREE char *folder = path_parent(records_get(task, BUILD_CASE));
    AUTO_FREE char *name = xstrdup(path_name(records_get(task, BUILD_CASE)));
    name[strlen(name) - strlen(".case")] = 0;
    AUTO_PROJECT project = {0};
    AUTO_CASE_FILE file = {0};
    AUTO_STRVEC definitions = {0};
    AUTO_STRVEC variant = {0};
    records_get_all(task, "DEFINITIONS", &definitions);
    records_get_all(task, "VARIANT", &variant);
    const struct kept_build_spec spec = {
        .tree_name = records_get(task, BUILD_TREE),
        .definitions = definitions,
        .variant = variant,
        .with_lines = records_get(task, BUILD_WITH_LINES) != NULL,
        .stamp = records_get(task, BUILD_STAMP),
        .store = records_get(task, BUILD_STORE),
    };
    if (!project_open(folder, &project, err) || !case_file_read(&project.tree, name, &file, err))
        return false;
    AUTO_STRBUF warnings = {0};
    message_hold(&warnings);
    bool built = kept_build_make(&project, &file, &spec, answer, err);
    message_hold(NULL);
    if (warnings.length)
        message_warning("%s", text_trim(warnings.data));
    if (built || err->kind != ERROR_ABORTED)
        return built;
    AUTO_FREE char *reason = secret_redact(err->message);
    records_add(answer, BUILD_FAILURE, reason);
    return true;
}

static bool measure(const struct records *task, struct records *answer, struct error *err)
{
    AUTO(hash_cache_release) struct hash_cache hashes = {0};
    AUTO_MEASUREMENT measurement = {0};
    bool holds = false;
    hash_cache_load(&hashes, records_get(task, TASK_HASHES));
    if (!trial_measure(task, &hashes, &holds, &measurement, err))
        return false;
    hash_cache_save(&hashes, records_get(task, TASK_HASHES));
    json_auto_t *record = measurement_to_json(&measurement);
    AUTO_FREE char *text = json_dumps(record, JSON_COMPACT);
    records_add(answer, holds ? "holds" : "measurement", text);
    return true;
}

bool worker_run(const char *path, struct error *err)
{
    AUTO_KEY_VALUES task = {0};
    AUTO_KEY_VALUES answer = {0};
    AUTO_FREE char *answer_file = answer_path(path);
    if (!records_read(path, &task, err))
        return false;
    const char *case_path = records_get(&task, BUILD_CASE);
    if (case_path ? !text_ends_with(case_path, ".case") : !records_get(&task, TASK_HASHES))
        return fail(err, ERROR_INPUT, "%s is not a task of a sweep; --worker is for the sweep's own use", path);
    if (!(case_path ? build : measure)(&task, &answer, err)) {
        if (err->kind == ERROR_INTERRUPTED) {
            /* The sweep says why it stopped its workers, or that it lost one. */
            *err->message = '\0';
            return false;
        }
        AUTO_FREE char *kind = xasprintf("%d", (int)err->kind);
        records_add(&answer, "error_kind", kind);
        records_add(&answer, "error", err->message);
    }
    return records_write(answer_file, &answer, err);
}

bool worker_take_answer(const char *path, const struct process_result *end, struct records *out, struct error *err)
{
    AUTO_FREE char *answer = answer_path(path);
    AUTO_FREE char *how = process_describe_end(end);
    long kind = ERROR_NONE;
    if (!records_read(answer, out, err))
        return fail(err, ERROR_ABORTED,
                    "a worker %s, and left no result. A launcher must wait for its command, on a machine that shares "
                    "this folder",
                    how);
    const char *failed = records_get(out, "error_kind");
    const char *message = records_get(out, "error");
    if (failed && text_to_long(failed, &kind))
        return fail(err, (enum error_kind)kind, "%s", message ? message : "");
    return tree_remove(path, err) && tree_remove(answer, err);
}

bool worker_take_measurement(const char *path, const struct process_result *end, bool *holds, struct measurement *out,
                             struct error *err)
{
    AUTO_KEY_VALUES answer = {0};
    json_auto_t *record = NULL;
    if (!worker_take_answer(path, end, &answer, err))
        return false;
    const char *text = records_get(&answer, "measurement");
    *holds = !text;
    if (*holds)
        return true;
    if (!json_read_bytes(text, strlen(text), path, &record, err))
        return false;
    json_put_text(record, "name", out->name.hex);
    measurement_from_json(record, out);
    return true;
}
