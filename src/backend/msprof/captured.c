/* What the user should know about the kernels that a pass captured. */
#include "backend/msprof/judge.h"

#include "base/message.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/kernel_name.h"

#include <string.h>

enum { NAMES_SHOWN = 8 };

static char *list_kernels(const struct profile *profile)
{
    AUTO_STRBUF names = {0};
    for (size_t i = 0; i < profile->kernels.count && i < NAMES_SHOWN; i++) {
        const struct kernel *kernel = profile->kernels.items[i];
        strbuf_add_item(&names, ", ", kernel->name);
        if (kernel->symbol)
            strbuf_format(&names, " (%s)", kernel->symbol);
    }
    if (profile->kernels.count > NAMES_SHOWN)
        strbuf_format(&names, " and %zu more", profile->kernels.count - NAMES_SHOWN);
    return strbuf_detach(&names);
}

/* Whether the filter has only plain names, none of them this kernel's. */
static bool matched_by_prefix(const char *filter, const char *name, const char *symbol)
{
    return !strchr(filter, '*') && !kernel_name_passes(name, filter) && !kernel_name_passes(symbol, filter);
}

/* Why the kernel captured may not be the one that the user meant; or NULL. */
static char *describe_choice(const struct capture *capture, const struct profile *profile)
{
    const struct kernel *first = profile->kernels.items[0];
    if (!capture->kernel_name)
        return capture->launch_count > 1 || capture->launch_skip > 0
                   ? NULL
                   : xasprintf("no --kernel-name was given, so the first kernel launched was taken: %s; "
                               "`msopprof-collect kernels` lists them all",
                               first->name);
    VECTOR_EACH (slot, &profile->kernels) {
        const char *symbol = (*slot)->symbol ? (*slot)->symbol : (*slot)->name;
        if (matched_by_prefix(capture->kernel_name, (*slot)->name, symbol))
            return xasprintf("--kernel-name %s is a prefix, and captured %s", capture->kernel_name, symbol);
    }
    return NULL;
}

static bool reached_launch_limit(const struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels)
        VECTOR_EACH (launch, &(*kernel)->launches)
            if (launch->index == MSPROF_ANALYSED_LIMIT - 1)
                return true;
    return false;
}

bool captured_fewer_than_allowed(const struct job *job, const struct pass *pass, const struct profile *profile)
{
    /* The allowance is for each device, so the total proves it for all of them. */
    long count = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        count += (long)(*kernel)->launches.count;
    return count < msprof_launch_count(job, pass) && !reached_launch_limit(profile);
}

bool captured_all(const struct job *job, const struct pass *pass, const struct profile *profile)
{
    const struct msprof_options *options = job->options;
    return options->config || (job->capture->launch_skip <= 0 && captured_fewer_than_allowed(job, pass, profile));
}

void captured_judge_census(const struct job *job, const struct msprof_log *log, struct verdict *verdict,
                           struct profile *profile)
{
    for (size_t i = 0; i < log->skipped_counts.count && !log->skipped_more; i++) {
        const char *symbol = log->skipped_symbols.keys.items[i].bytes;
        AUTO_FREE char *name = kernel_name_readable(symbol);
        if (msprof_filter_takes(job->capture->kernel_name, symbol))
            profile_count_launches(profile, name, symbol, log->skipped_counts.items[i]);
    }
    if (profile->census.known) {
        verdict_set(verdict, BLOCK_BIT(BLOCK_DISCOVERY), STATUS_OK, NULL);
        return;
    }
    verdict_set(verdict, BLOCK_BIT(BLOCK_DISCOVERY), STATUS_UNAVAILABLE, "%s",
                log->skipped_more ? "the program launches 50,000 distinct kernels or more"
                                  : "this profiler does not log the launches that it skips; use --launch-count all");
    verdict->blocks[BLOCK_DISCOVERY].settled = true;
}

/* OPPROF_* and an empty tmp_dump in it may be there before the program starts. Anything else is taken for a launch's,
 * since a wrong "no" would stop a good run. */
static enum tree_step find_launch(const struct tree_entry *entry, void *found)
{
    if (entry->depth == 1 || text_equal(entry->name, "tmp_dump"))
        return TREE_CONTINUE;
    *(bool *)found = true;
    return TREE_STOP;
}

bool msprof_shows_launch(const char *run_folder)
{
    bool found = false;
    struct error ignored;
    tree_walk(run_folder, find_launch, &found, &ignored);
    return found;
}

void captured_announce(const struct job *job, struct profile *profile, struct msprof_findings *findings)
{
    const struct msprof_findings *earlier = job->findings;
    const struct msprof_options *options = job->options;
    AUTO_FREE char *choice = options->config ? NULL : describe_choice(job->capture, profile);
    findings->captured_kernels = list_kernels(profile);
    if (!text_equal(findings->captured_kernels, earlier->captured_kernels)) {
        message_note("captured %s", findings->captured_kernels);
        if (choice)
            message_note("%s", choice);
    }

    if (choice)
        strvec_push(&findings->notes, choice);
    if (job->capture->launch_count > MSPROF_ANALYSED_LIMIT && reached_launch_limit(profile))
        strvec_push(&findings->notes, "the profiler analyses only the first 1,000 launches of each kernel");
    if (msprof_instrumentation_skews(job) && !(job->requested & COUNTER_BLOCKS) && job->requested)
        strvec_push(&findings->notes, "any duration here is of an instrumented kernel, and may be far from the true "
                                      "one; add the feature raw-data, or use the timing preset");
    VECTOR_EACH (note, &findings->notes)
        profile_warn(profile, "%s", *note);
}
