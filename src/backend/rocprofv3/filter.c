#include "backend/rocprofv3/filter.h"

#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char REGEX_PREFIX[] = "regex:";

json_t *launch_filter_record(const struct capture *capture)
{
    json_t *record = json_object();
    json_put_text(record, "kernel_name", capture->kernel_name);
    json_put(record, "skip", json_integer(capture->launch_skip > 0 ? capture->launch_skip : 0));
    json_put(record, "warm_up", json_integer(capture->warm_up > 0 ? capture->warm_up : 0));
    json_put(record, "count", json_integer(capture->launch_count > 0 ? capture->launch_count : 0));
    return record;
}

bool launch_filter_init(struct launch_filter *filter, const json_t *record, struct error *err)
{
    *filter = (struct launch_filter){.kernel_name = json_get_bytes(record, "kernel_name"),
                                     .skip = json_get_long(record, "skip", 0),
                                     .warm_up = json_get_long(record, "warm_up", 0),
                                     .count = json_get_long(record, "count", 0)};
    if (!filter->kernel_name || !text_starts_with(filter->kernel_name, REGEX_PREFIX))
        return true;
    int code = regcomp(&filter->pattern, filter->kernel_name + strlen(REGEX_PREFIX), REG_EXTENDED | REG_NOSUB);
    filter->has_pattern = code == 0;
    if (filter->has_pattern)
        return true;
    char why[200];
    regerror(code, &filter->pattern, why, sizeof(why));
    return fail(err, ERROR_INPUT, "--kernel-name %s is not a valid extended regular expression: %s",
                filter->kernel_name, why);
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

bool launch_filter_takes_kernel(const struct launch_filter *filter, const char *name)
{
    if (!filter->kernel_name || text_equal(filter->kernel_name, name))
        return true;
    if (filter->has_pattern)
        return regexec(&filter->pattern, name, 0, NULL, 0) == 0;
    AUTO_FREE char *qualified = qualified_name(name);
    const char *scope_end = strrchr(qualified, ':');
    AUTO_STRVEC globs = {0};
    strvec_split(&globs, filter->kernel_name, "|");
    return text_matches_any(qualified, (const char *const *)globs.items) ||
           (scope_end && text_matches_any(scope_end + 1, (const char *const *)globs.items));
}

void launch_filter_release(struct launch_filter *filter)
{
    if (filter->has_pattern)
        regfree(&filter->pattern);
    free(filter->kernel_name);
    *filter = (struct launch_filter){0};
}
