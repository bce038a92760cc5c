/* Finds msprof, and writes the command of one run. */
#include "backend/msprof_task/msprof_task.h"

#include "backend/kit/launcher.h"
#include "backend/kit/tool.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { HELP_TIMEOUT_SECONDS = 20, WORD_LIMIT = 512, OWN_WORD_COUNT = 9, OUTPUT_LIMIT_BYTES = 1024 };

bool msprof_task_locate(const struct job *job, const char *requested, char **path, UNUSED struct strvec *companions,
                        struct error *err)
{
    if (requested && text_starts_with(path_name(requested), "msopprof"))
        return fail(err, ERROR_INPUT, "%s is the program behind `msprof op`; msprof-task needs msprof itself",
                    requested);
    return tool_locate(job->environment, requested, "msprof", REMEDY_CANN, path, err);
}

/* Which groups a chip has shows only in a run, so the help serves just to tell one release from another. */
bool msprof_task_probe(const struct job *job, struct offer *out, struct error *err)
{
    const struct process_spec spec = {.environment = job->environment, .timeout_seconds = HELP_TIMEOUT_SECONDS};
    AUTO_TOOL_ANSWER help = {0};
    if (!tool_ask(spec, TEXT_LIST(job->profiler, "--help"), &help, err))
        return false;
    if (!help.succeeded && !*help.output)
        return fail(err, ERROR_INPUT, "`%s --help` %s: %.500s; " REMEDY_CANN, job->profiler, help.ending,
                    *help.errors ? text_trim(help.errors) : "no message");
    for (const char *const *group = msprof_task_groups; *group; group++)
        strvec_push(&out->metrics, *group);
    out->help_text = STEAL(&help.output);
    return true;
}

static bool check_output(const char *folder, struct error *err)
{
    for (const char *at = folder; *at; at++)
        if (iscntrl((unsigned char)*at) || strchr("\"'\\%<>|&$;`", *at))
            return fail(err, ERROR_INPUT,
                        "msprof refuses a path with a quote, a control character or any of \\%%<>|&$;` and %s has "
                        "one; choose another --output",
                        folder);
    return strlen(folder) <= OUTPUT_LIMIT_BYTES ||
           fail(err, ERROR_INPUT, "msprof refuses a path of more than %d bytes; choose a shorter --output",
                OUTPUT_LIMIT_BYTES);
}

bool msprof_task_check_command(const struct job *job, struct error *err)
{
    if (job->program.arguments && job->program.arguments->count > WORD_LIMIT - OWN_WORD_COUNT)
        return fail(err, ERROR_INPUT, "msprof passes on at most %d arguments; start the program from a script",
                    WORD_LIMIT - OWN_WORD_COUNT);
    return !job->output_root || check_output(job->output_root, err);
}

bool msprof_task_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                        UNUSED const char *aside_folder, struct invocation *out, struct error *err)
{
    if (!check_output(run_folder, err))
        return false;
    strvec_push(&out->argv, job->profiler);
    strvec_format(&out->argv, "--output=%s", run_folder);
    /* The level below this one would lose the shapes and the block counts. */
    strvec_push(&out->argv, "--task-time=on");
    if (text_equal(pass->metric, GROUP_NONE)) {
        strvec_push(&out->argv, "--ai-core=off");
    } else {
        strvec_push_all(&out->argv, "--ai-core=on", "--aic-mode=task-based", NULL);
        strvec_format(&out->argv, "--aic-metrics=%s", pass->metric);
    }
    /* No `--` may come first: a dashed word with no `=` swallows the next. Empty arguments would be dropped. */
    if (strvec_contains(job->program.arguments, "")) {
        launcher_add_command(&out->argv, job->program.path, job->program.arguments, false);
    } else {
        strvec_push(&out->argv, job->program.path);
        strvec_extend(&out->argv, job->program.arguments);
    }
    return true;
}
