#include "cmake_tree/step.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/process.h"
#include "base/tree.h"
#include "store/host_lock.h"

#include <string.h>

enum { TAIL_LINES = 20, TAIL_BYTES = 2800, HEARTBEAT_SECONDS = 30 };

bool step_fail(const struct step *step, const char *what, struct error *err)
{
    AUTO_FREE char *tail = file_tail(step->log_path, TAIL_LINES);
    size_t length = strlen(tail);
    if (!length)
        return fail(err, ERROR_ABORTED, "%s %s, and printed nothing", step->title, what);
    return fail(err, ERROR_ABORTED, "%s %s\nThe end of %s:\n%s", step->title, what, step->log_path,
                tail + (length > TAIL_BYTES ? length - TAIL_BYTES : 0));
}

bool step_run(const struct step *step, struct error *err)
{
    AUTO_LOCK host = {0};
    AUTO_STRVEC environment = {0};
    if (step->environment)
        strvec_extend(&environment, step->environment);
    else
        environment_inherit(&environment);
    host_lock_share(&host);
    host_lock_hand_down(&environment);
    const struct process_spec spec = {
        .argv = step->argv,
        .environment = &environment,
        .working_folder = step->working_folder,
        .stdout_path = step->log_path,
        .stderr_path = step->log_path,
        .timeout_seconds = step->timeout_seconds,
        .printed = step->printed,
        .heartbeat_seconds = HEARTBEAT_SECONDS,
        .label = step->title,
    };
    struct process_result result;
    if (!tree_create_parent(step->log_path, err))
        return false;
    if (!process_run_logged(&spec, &result, err)) {
        if (err->kind == ERROR_INTERRUPTED)
            return false;
        err->kind = ERROR_ABORTED;
        return fail_within(err, "%s", step->title);
    }
    if (result.return_code == 0)
        return true;
    AUTO_FREE char *end = process_describe_end(&result);
    return step_fail(step, end, err);
}
