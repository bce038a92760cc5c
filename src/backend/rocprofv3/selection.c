#include "backend/rocprofv3/selection.h"

#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char REGEX_PREFIX[] = "regex:";

json_t *selection_record(const struct capture *capture)
{
    json_t *record = json_object();
    json_put_text(record, "kernel_name", capture->kernel_name);
    json_put(record, "skip", json_integer(capture->launch_skip > 0 ? capture->launch_skip : 0));
    json_put(record, "warm_up", json_integer(capture->warm_up > 0 ? capture->warm_up : 0));
    json_put(record, "count", json_integer(capture->launch_count > 0 ? capture->launch_count : 0));
    return record;
}

bool selection_init(struct selection *selection, const json_t *record, struct error *err)
{
    *selection = (struct selection){.kernel_name = json_get_bytes(record, "kernel_name"),
                                    .skip = json_get_long(record, "skip", 0),
                                    .warm_up = json_get_long(record, "warm_up", 0),
                                    .count = json_get_long(record, "count", 0)};
    if (!selection->kernel_name || !text_starts_with(selection->kernel_name, REGEX_PREFIX))
        return true;
    int code = regcomp(&selection->pattern, selection->kernel_name + strlen(REGEX_PREFIX), REG_EXTENDED | REG_NOSUB);
    selection->has_pattern = code == 0;
    if (selection->has_pattern)
        return true;
    char why[200];
    regerror(code, &selection->pattern, why, sizeof(why));
    return fail(err, ERROR_INPUT, "--kernel-name %s is not a valid extended regular expression: %s",
                selection->kernel_name, why);
}

/* "void ns::add<float>(float*)" gives "ns::add". */
static char *qualified_name(const char *signature)
{
    static const char anonymous[] = "(anonymous namespace)::";
    const char *start = signature;
    const char *at = signature;
    for (; *at && *at != '<'; at++) {
        if (text_starts_with(at, anonymous)) {
            at += strlen(anonymous) - 1;
            start = at + 1;
        } else if (*at == '(') {
            break;
        } else if (*at == ' ') {
            start = at + 1;
        }
    }
    return xstrndup(start, (size_t)(at - start));
}

bool selection_takes_kernel(const struct selection *selection, const char *name)
{
    if (!selection->kernel_name || text_equal(selection->kernel_name, name))
        return true;
    if (selection->has_pattern)
        return regexec(&selection->pattern, name, 0, NULL, 0) == 0;
    AUTO_FREE char *qualified = qualified_name(name);
    const char *scope_end = strrchr(qualified, ':');
    AUTO_STRVEC globs = {0};
    strvec_split(&globs, selection->kernel_name, "|");
    return text_matches_any(qualified, (const char *const *)globs.items) ||
           (scope_end && text_matches_any(scope_end + 1, (const char *const *)globs.items));
}

void selection_release(struct selection *selection)
{
    if (selection->has_pattern)
        regfree(&selection->pattern);
    free(selection->kernel_name);
    *selection = (struct selection){0};
}
