#include "backend/kit/launch_filter.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <stdlib.h>
#include <string.h>

static const char REGEX_PREFIX[] = "regex:";

struct launch_choice launch_choice_of(const struct capture *capture, const struct pass *pass)
{
    bool is_limited = capture->launch_count > 0 && capture->launch_count != LAUNCH_COUNT_ALL;
    struct launch_choice choice = {.is_recorded = true,
                                   .skip = capture->launch_skip > 0 ? capture->launch_skip : 0,
                                   .warm_up = capture->warm_up > 0 ? capture->warm_up : 0,
                                   .count = is_limited ? capture->launch_count : 0};
    string_replace(&choice.kernel_name, capture->kernel_name);
    /* A listing of the kernels is not cut at a number of launches. */
    if (pass->blocks == BLOCK_BIT(BLOCK_DISCOVERY))
        choice.count = -1;
    return choice;
}

bool launch_filter_init(struct launch_filter *filter, const struct launch_choice *choice, struct error *err)
{
    if (choice)
        filter->choice = *choice;
    if (!filter->choice.kernel_name || !text_starts_with(filter->choice.kernel_name, REGEX_PREFIX))
        return true;
    int code = regcomp(&filter->pattern, filter->choice.kernel_name + strlen(REGEX_PREFIX), REG_EXTENDED | REG_NOSUB);
    filter->has_pattern = code == 0;
    if (filter->has_pattern)
        return true;
    char why[200];
    regerror(code, &filter->pattern, why, sizeof(why));
    return fail(err, ERROR_INPUT, "--kernel-name %s is not a valid extended regular expression: %s",
                filter->choice.kernel_name, why);
}

bool launch_filter_takes_kernel(const struct launch_filter *filter, const char *name)
{
    if (!filter->choice.kernel_name)
        return true;
    if (filter->has_pattern)
        return regexec(&filter->pattern, name, 0, NULL, 0) == 0;
    return kernel_name_passes(name, filter->choice.kernel_name);
}

void launch_filter_release(struct launch_filter *filter)
{
    if (filter->has_pattern)
        regfree(&filter->pattern);
    *filter = (struct launch_filter){0};
}

#define CHOICE_KEY "launch_filter"

static json_t *save(const void *findings)
{
    const struct launch_choice *choice = findings;
    if (!choice->is_recorded)
        return json_object();
    json_t *saved = json_pack("{so sI sI}", "kernel_name", json_text(choice->kernel_name), "skip",
                              (json_int_t)choice->skip, "warm_up", (json_int_t)choice->warm_up);
    if (choice->count >= 0)
        json_put(saved, "count", json_integer(choice->count));
    return json_pack("{so}", CHOICE_KEY, saved);
}

static void release(void *findings)
{
    free(((struct launch_choice *)findings)->kernel_name);
}

static void load(void *findings, const json_t *all)
{
    const json_t *saved = json_object_get(all, CHOICE_KEY);
    if (!saved)
        return;
    release(findings);
    *(struct launch_choice *)findings = (struct launch_choice){.is_recorded = true,
                                                               .kernel_name = json_get_bytes(saved, "kernel_name"),
                                                               .skip = json_get_long(saved, "skip", 0),
                                                               .warm_up = json_get_long(saved, "warm_up", 0),
                                                               .count = json_get_long(saved, "count", -1)};
}

const struct findings_type launch_choice_findings = {
    .size_bytes = sizeof(struct launch_choice), .save = save, .load = load, .release = release};
