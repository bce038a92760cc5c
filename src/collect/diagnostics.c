#include "collect/diagnostics.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/tree.h"
#include "store/record_json.h"
#include "v2/entry.h"

#include <string.h>

enum { LOCKS_LIMIT_BYTES = 8 << 20 };

static bool save(const struct workspace *workspace, const char *folder, const char *name, const char *text,
                 const char *key, json_t *record, struct error *err)
{
    AUTO_FREE char *relative = path_join(folder, name);
    json_put_text(json_object_get(record, "files"), key, relative);
    return workspace_write(workspace, relative, text, err);
}

static bool save_processes(const struct workspace *workspace, const char *folder, json_t *record, struct error *err)
{
    AUTO_STRVEC argv = {0};
    /* Names only: command lines can hold anybody's credentials, and this file ends up in archives. */
    strvec_push_all(&argv, "ps", "-eo", "pid,ppid,pgid,stat,etimes,wchan:32,comm", NULL);
    AUTO(record_command_release) struct record_command command = {0};
    record_command_set(&command, &argv, NULL);
    struct error why = {0};
    AUTO_STRBUF out = {0};
    AUTO_STRBUF errors = {0};
    bool ran = process_capture(&(struct process_spec){.argv = &argv, .timeout_seconds = 10}, &command.result, &out,
                               &errors, &why);
    json_put(record, "process_snapshot",
             ran ? record_process_json(&command)
                 : json_pack("{snso}", "return_code", "reason", json_text(why.message)));
    return save(workspace, folder, "processes.stdout.log", strbuf_text(&out), "processes_stdout", record, err) &&
           save(workspace, folder, "processes.stderr.log", strbuf_text(&errors), "processes_stderr", record, err);
}

bool diagnostics_collect(const struct run_context *context, const struct job *job, const struct pass_record *failed,
                         const struct workspace *workspace, struct account *account, struct error *err)
{
    bool is_canary = account_preflight_failed(account);
    const char *stage = is_canary ? "preflight" : block_rows[record_first_block(failed)].id;
    json_t *result = is_canary ? v2_preflight_entry(context, account, &workspace->journal)
                               : v2_block_entry(context, account, record_first_block(failed));
    json_auto_t *record = json_pack("{ss so so s{}}", "created_at", clock_now().text, "reason",
                                    json_text(account->abort_reason), "command_result", result, "files");
    AUTO_FREE char *folder = xasprintf(COLLECTION_INTERNAL "/diagnostics/%s", stage);
    AUTO_FREE char *absolute = tree_contained_path(workspace->root, folder, err);
    if (!absolute || !workspace_begin_change(workspace, err) || !tree_create(absolute, err))
        return false;

    AUTO_STRBUF locks = {0};
    struct error why = {0};
    json_put_text(record, "proc_locks_error",
                  file_read("/proc/locks", LOCKS_LIMIT_BYTES, &locks, &why) ? NULL : why.message);
    if (!save(workspace, folder, "proc_locks.txt", strbuf_text(&locks), "proc_locks", record, err) ||
        !save_processes(workspace, folder, record, err))
        return false;
    if (context->backend->diagnose)
        context->backend->diagnose(job, absolute, record);
    account->diagnostics = path_join(folder, "device_diagnostics.json");
    return workspace_write_json(workspace, account->diagnostics, secret_redact_json(record), err);
}
