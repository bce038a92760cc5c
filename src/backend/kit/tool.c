#include "backend/kit/tool.h"

#include "base/environment.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

bool tool_locate(const struct strvec *environment, const char *requested, const char *program, const char *remedy,
                 char **path, struct error *err)
{
    *path = path_find_program(requested ? requested : program, environment_get(environment, "PATH"));
    if (*path)
        return true;
    if (!requested)
        return fail(err, ERROR_INPUT, "%s is not on PATH; %s, or name it with --profiler", program, remedy);
    AUTO_FREE char *file = path_resolve(NULL, requested);
    *path = path_find_program(file, NULL);
    return *path || fail(err, ERROR_INPUT, "the profiler %s %s; correct the path, or %s", requested,
                         path_exists(file) ? "is not an executable file" : "does not exist", remedy);
}

bool tool_ask(struct process_spec spec, const char *const *words, struct tool_answer *out, struct error *err)
{
    AUTO_STRVEC argv = {0};
    if (spec.argv)
        strvec_extend(&argv, spec.argv);
    for (; words && *words; words++)
        strvec_push(&argv, *words);
    spec.argv = &argv;
    if (spec.timeout_seconds <= 0)
        spec.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    struct process_result result;
    AUTO_STRBUF output = {0};
    AUTO_STRBUF errors = {0};
    if (!process_capture(&spec, &result, &output, &errors, err))
        return false;
    *out = (struct tool_answer){result.return_code == 0, process_describe_end(&result), strbuf_detach(&output),
                                strbuf_detach(&errors)};
    return true;
}

void tool_answer_release(struct tool_answer *answer)
{
    free(answer->ending);
    free(answer->output);
    free(answer->errors);
    *answer = (struct tool_answer){0};
}

char *tool_version(const char *text, const char *mark)
{
    const char *found = text ? strstr(text, mark) : NULL;
    if (!found)
        return NULL;
    found += strlen(mark);
    return xstrndup(found, strcspn(found, "\n"));
}

char *tool_escape_percent(const char *path)
{
    AUTO_STRBUF escaped = {0};
    for (; *path; path++) {
        if (*path == '%')
            strbuf_add_char(&escaped, '%');
        strbuf_add_char(&escaped, *path);
    }
    return strbuf_detach(&escaped);
}
