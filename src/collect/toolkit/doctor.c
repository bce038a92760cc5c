#include "collect/toolkit/doctor.h"

#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "collect/toolkit/find.h"
#include "store/device_lock.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_folder(check_list *checks, const char *name, const char *path, const char *fix)
{
    AUTO_FREE char *existing = path_resolve(NULL, path);
    while (!path_exists(existing)) {
        char *parent = path_parent(existing);
        free(existing);
        existing = parent;
    }
    if (!path_is_folder(existing))
        check_add(checks, name, CHECK_FAILED, "not_a_folder", fix, "%s is not a folder", existing);
    else if (access(existing, W_OK | X_OK) != 0)
        check_add(checks, name, CHECK_FAILED, "not_writable", fix, "%s is not writable", existing);
    else
        check_add(checks, name, CHECK_OK, "writable", NULL, "%s is writable", existing);
}

static void check_folders(check_list *checks, const char *output)
{
    const char *temporary = getenv("TMPDIR");
    check_folder(checks, "output", output, "choose an --output that you may write");
    check_folder(checks, "working folder", ".",
                 "profilers write scratch files there: run from a folder that you may write");
    check_folder(checks, "device locks", device_lock_folder(),
                 "set MSOPPROF_LOCK_DIR to a folder that all users of the device can write");
    check_folder(checks, "temporary files", temporary && *temporary ? temporary : "/tmp", "set TMPDIR");
}

/* Releases the checks. Returns whether none failed. */
static bool add_section(json_t *sections, const char *name, const char *title, check_list *checks)
{
    static const char *const states[] = {"ok", "note", "failed"};
    json_t *rows = json_array();
    bool ok = true;
    VECTOR_EACH (check, checks) {
        ok = ok && check->state != CHECK_FAILED;
        json_array_append_new(rows, json_pack("{ss ss ss so so}", "name", check->name, "state", states[check->state],
                                              "status", check->status, "detail", json_text(check->detail), "fix",
                                              json_text(check->fix)));
    }
    json_array_append_new(sections, json_pack("{ss ss sb so}", "name", name, "title", title, "ok", ok, "checks",
                                              secret_redact_json(rows)));
    check_list_release(checks);
    return ok;
}

bool doctor_examine(const struct request *request, const char *output, json_t **out, struct error *err)
{
    AUTO_TOOLKIT toolkit = {0};
    AUTO_FREE char *here = path_resolve(NULL, ".");
    if (!toolkit_find_environment(request, here, &toolkit, err))
        return false;
    json_t *sections = json_array();
    check_list checks = {0};
    check_folders(&checks, output);
    bool ok = add_section(sections, "folders", "Folders", &checks);
    for (const struct backend *const *slot = backends; *slot; slot++) {
        const struct backend *backend = *slot;
        bool chosen = backend == request->backend;
        if (!chosen && request->environment.backend_name)
            continue;
        struct job job = {.capture = &request->capture,
                          .options = request_options_of(request, backend),
                          .environment = &toolkit.environment};
        backend->examine(&job, chosen ? request->environment.profiler : NULL, &checks);
        ok = (add_section(sections, backend->name, backend->title, &checks) || !chosen) && ok;
    }
    *out = json_pack("{sb ss so}", "ok", ok, "backend", request->backend->name, "sections", sections);
    return true;
}
