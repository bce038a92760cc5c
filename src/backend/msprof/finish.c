/* What is added to a run once the profiler has ended: its version, and bins without source. */
#include "backend/msprof/msprof.h"

#include "backend/kit/tool.h"
#include "backend/msprof/findings.h"
#include "backend/msprof/toolkit.h"
#include "base/text.h"

enum { VERSION_TIMEOUT_SECONDS = 20 };

/* 26.0 has no --version, and later releases all print its number, so the toolkit's release goes beside it. */
static bool ask_version(const struct job *job, char **out, struct error *err)
{
    /* A sweep would otherwise start the profiler once more for each point. */
    static char *known_for;
    static char *known;
    AUTO_FREE char *release = toolkit_release_name(job->environment);
    AUTO_FREE char *question = xasprintf("%s\n%s", job->profiler, release ? release : "");
    if (text_equal(question, known_for)) {
        *out = xstrdup(known);
        return true;
    }
    AUTO_STRVEC argv = {0};
    AUTO_TOOL_ANSWER answer = {0};
    msprof_start_command(job->profiler, false, &argv);
    struct process_spec spec = {
        .argv = &argv, .environment = job->environment, .timeout_seconds = VERSION_TIMEOUT_SECONDS};
    if (offer_has_option(job->offer, "version") && !tool_ask(spec, TEXT_LIST("--version"), &answer, err))
        return false;
    AUTO_FREE char *own = tool_version(answer.output, "msopprof vesion is ");
    own = own ? own : tool_version(answer.output, "msopprof version is ");
    *out = xasprintf("%s%s%s%s", own ? text_trim(own) : "", own && release ? ", " : "", release ? "CANN " : "",
                     release ? text_trim(release) : "");
    string_replace(&known_for, question);
    string_replace(&known, *out);
    return true;
}

bool msprof_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err)
{
    struct msprof_findings *findings = job->findings;
    if (pass->role == PASS_MEASURE && !findings->profiler_version &&
        !ask_version(job, &findings->profiler_version, err))
        return false;
    bool shares_with_source = (pass->blocks & SOURCE_BLOCKS) && (pass->blocks & ~SOURCE_BLOCKS);
    return !shares_with_source || msprof_derive(run_folder, err);
}
