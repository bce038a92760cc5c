#include "suite/routine.h"

#include "base/message.h"
#include "base/path.h"
#include "cmake_tree/step.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { ROUTINE_TIMEOUT_SECONDS = 1200 };

static void describe_commands(const command_list *list, struct strvec *words, struct strvec *files)
{
    strvec_format(words, "%zu", list->count);
    VECTOR_EACH (command, list) {
        strvec_take(words, strvec_shell_line(command));
        char *program = strchr(command->items[0], '/') ? NULL : path_find_program(command->items[0], getenv("PATH"));
        if (program)
            strvec_take(files, program);
        strvec_extend(files, command);
    }
}

void routine_describe(const struct routine *routine, struct strvec *words, struct strvec *files)
{
    describe_commands(&routine->setup, words, files);
    describe_commands(&routine->verify, words, files);
    if (routine->pass_regex)
        strvec_push(words, routine->pass_regex);
}

static struct step step_for(const struct request *request, const struct strvec *environment)
{
    long timeout_seconds = request->run.timeout_seconds;
    return (struct step){
        .environment = environment,
        .working_folder = request->program.app_cwd,
        .timeout_seconds = timeout_seconds > 0 ? (double)timeout_seconds : ROUTINE_TIMEOUT_SECONDS,
    };
}

static bool run_commands(const struct suite_case *which, const char *kind, const command_list *list, struct step step,
                         struct error *err)
{
    for (size_t i = 0; i < list->count; i++) {
        AUTO_FREE char *line = strvec_shell_line(&list->items[i]);
        AUTO_FREE char *title = xasprintf("the %s step `%.300s`", kind, line);
        AUTO_FREE char *log_path = xasprintf("%s/%s-%zu.log", which->work_folder, kind, i + 1);
        message_note("%s: %s", kind, line);
        step.title = title;
        step.argv = &list->items[i];
        step.log_path = log_path;
        if (!step_run(&step, err))
            return false;
    }
    return true;
}

bool routine_set_up(const struct suite_case *which, const struct strvec *environment, struct error *err)
{
    const struct request *request = which->program.request;
    if (!run_commands(which, "setup", &which->routine.setup, step_for(request, environment), err))
        return false;
    /* Only now, since a setup step may write one. */
    VECTOR_EACH (input, &request->program.inputs) {
        AUTO_FREE char *path = path_join(request->program.operator_path, *input);
        if (!path_exists(path))
            return fail(err, ERROR_INPUT, "the input %s does not exist; create it, or correct INPUTS", path);
    }
    return true;
}

/* As in CTest, the pattern may span lines; ^ and $ also match at the ends of each line. */
static bool search(const char *pattern, const char *text, bool *found, struct error *err)
{
    static const int modes[] = {REG_NEWLINE, 0};
    for (size_t i = 0; i < ARRAY_SIZE(modes) && !*found; i++) {
        regex_t regex;
        int status = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB | modes[i]);
        if (status != 0) {
            char reason[200];
            regerror(status, &regex, reason, sizeof(reason));
            return fail(err, ERROR_INPUT, "PASS_REGEX \"%s\" is not a regular expression: %s", pattern, reason);
        }
        *found = regexec(&regex, text, 0, NULL, 0) == 0;
        regfree(&regex);
    }
    return true;
}

static bool check_output(const struct step *step, const char *pattern, struct error *err)
{
    struct strbuf *output = step->printed;
    bool found = false;
    for (size_t i = 0; i < output->length; i++)
        if (!output->data[i])
            output->data[i] = ' ';
    if (!search(pattern, strbuf_text(output), &found, err))
        return false;
    AUTO_FREE char *what = xasprintf("printed nothing that matches PASS_REGEX \"%s\"", pattern);
    return found || step_fail(step, what, err);
}

bool routine_verify(const struct suite_case *which, const struct strvec *environment, struct error *err)
{
    const struct request *request = which->program.request;
    const char *pattern = which->routine.pass_regex;
    if (!pattern && !which->routine.verify.count)
        return true;
    AUTO_STRVEC argv = {0};
    strvec_push(&argv, request->program.app);
    strvec_extend(&argv, &request->program.arguments);
    AUTO_FREE char *log_path = path_join(which->work_folder, "plain-run.log");
    AUTO_FREE char *title = xasprintf("the plain run of %s", path_name(request->program.app));
    struct step step = step_for(request, environment);
    step.title = title;
    step.argv = &argv;
    step.log_path = log_path;
    AUTO_STRBUF printed = {0};
    step.printed = pattern ? &printed : NULL;
    message_note("checking a plain run");
    return step_run(&step, err) && (!pattern || check_output(&step, pattern, err)) &&
           run_commands(which, "verify", &which->routine.verify, step_for(request, environment), err);
}
