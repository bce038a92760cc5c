#include "backend/msprof/causes.h"

#include "backend/msprof/toolkit.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

/* NULL if no toolkit is named at all. */
static char *explain_missing_worker(const struct strvec *environment)
{
    const char *searched = environment_get(environment, "ASCEND_TOOLKIT_HOME");
    bool is_searched = searched && *searched;
    const char *home = is_searched ? searched : toolkit_home(environment);
    AUTO_FREE char *worker = toolkit_find_worker(home);
    if (!home)
        return NULL;
    if (!worker)
        return xasprintf(
            "the toolkit %s has no msopprof, the worker that `msprof op` starts: it was looked for at " TOOLKIT_WORKER
            " and " TOOLKIT_OLD_WORKER " there; install the whole CANN toolkit, or "
            "name a msopprof with --profiler",
            home);
    return xasprintf("`msprof op` does not start its worker %s; name %s with --profiler",
                     is_searched ? "through a link" : "without ASCEND_TOOLKIT_HOME", worker);
}

char *causes_explain(const struct job *job, const struct msprof_log *log, const struct symptom *symptom)
{
    if (job && text_equal(symptom->phrase, PHRASE_UNSUPPORTED) && !toolkit_sees_device())
        return xstrdup(NO_DEVICE "; " REMEDY_DEVICE);
    char *cause =
        job && text_equal(symptom->phrase, PHRASE_NO_WORKER) ? explain_missing_worker(job->environment) : NULL;
    return cause ? cause : msprof_log_explain(log, symptom);
}

char *causes_explain_no_result(const struct msprof_log *log)
{
    AUTO_FREE char *errors = msprof_log_quote_errors(log);
    if (!errors)
        return xstrdup("the profiler reported success but wrote no result; check the space in the output folder, "
                       "then run again or pass --retries");
    return xasprintf("the profiler could not analyse the run (%s); it must read back what it wrote, which a network or "
                     "shared mount may prevent: choose an --output on a local disk that has room",
                     errors);
}

static bool is_python(const char *program)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(program, &ignored);
    char head[256] = {0};
    if (descriptor >= 0 && read(descriptor, head, sizeof(head) - 1) > 0)
        head[strcspn(head, "\n")] = '\0';
    return text_starts_with(path_name(program), "python") || text_matches(head, "#!*python*");
}

const char *causes_lines_hint(const struct job *job)
{
    return job && is_python(job->program.path)
               ? "; for a Triton kernel, set TRITON_DISABLE_LINE_INFO=false and clear Triton's cache"
               : "";
}
