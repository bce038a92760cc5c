/* The request's choice of launches, so that a collection is always read as it was judged. */
#include "backend/rocprofv3/rocprofv3.h"

#include "base/json.h"

#include <stdlib.h>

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

const struct findings_type rocprofv3_findings_type = {
    .size_bytes = sizeof(struct launch_choice), .save = save, .load = load, .release = release};
