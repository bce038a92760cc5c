#include "backend/msprof/findings.h"

#include "backend/msprof/judge.h"
#include "backend/msprof/options.h"
#include "backend/msprof/symbol.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define FINDING_CAPTURED "captured_kernels"

enum { NAMES_SHOWN = 8, ANALYSED_LAUNCH_LIMIT = 1000 };

void findings_begin(const struct job *job, const struct log *log, json_t *findings)
{
    const struct msprof_options *options = job ? job->options : NULL;
    const char *filter = job ? job->capture->kernel_name : NULL;
    /* A single simulated launch leaves no name behind. */
    bool names_one = filter && options->simulator && !strpbrk(filter, "*|");
    json_put_text(findings, FINDING_SYMBOL, log->analysed_symbol ? log->analysed_symbol : names_one ? filter : NULL);
    if (!job)
        return;
    json_t *conditions = json_object();
    if (!options->simulator)
        json_put_text(conditions, "replay_mode", job->capture->replay_mode ? job->capture->replay_mode : "kernel");
    else if (options->soc_version)
        json_put_text(conditions, "chip", options->soc_version);
    json_put(findings, FINDING_CONDITIONS, conditions);
}

static void keep_true(const struct job *job, json_t *findings, const char *key, bool value)
{
    json_put(findings, key,
             json_boolean(value || json_get_bool(findings, key) || json_get_bool(job ? job->findings : NULL, key)));
}

void findings_add_launch(const struct job *job, const struct pass *pass, const struct launch_reading *launch,
                         json_t *findings)
{
    if (!launch->board)
        return;
    keep_true(job, findings, FINDING_SIMT, launch->board->basics.simt == SIMT_YES);
    /* The canary sees the first launch only, which says nothing about the others. */
    if (pass->blocks != BLOCK_BIT(BLOCK_DISCOVERY) || !job || job->capture->launch_count <= 1)
        keep_true(job, findings, FINDING_SIMT_KNOWN, launch->board->basics.simt != SIMT_UNKNOWN);
    const char *type = launch->kernel->type;
    if (type && !json_object_get(findings, "operator_type"))
        json_put_text(findings, "operator_type", type);
}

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
        if (symbol_matched_by_prefix(capture->kernel_name, (*slot)->name, symbol))
            return xasprintf("--kernel-name %s is a prefix, and captured %s", capture->kernel_name, symbol);
    }
    return NULL;
}

static bool reached_launch_limit(const struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels)
        VECTOR_EACH (launch, &(*kernel)->launches)
            if (launch->index == ANALYSED_LAUNCH_LIMIT - 1)
                return true;
    return false;
}

static bool warns_of_clock(const struct profile *profile)
{
    VECTOR_EACH (warning, &profile->warnings)
        if (text_starts_with(*warning, "low clock"))
            return true;
    return false;
}

void findings_finish(const struct job *job, const struct log *log, struct profile *profile, json_t *findings)
{
    if (!job || !profile->kernels.count)
        return;
    AUTO_FREE char *names = list_kernels(profile);
    AUTO_FREE char *choice = describe_choice(job->capture, profile);
    json_put_text(findings, FINDING_CAPTURED, names);
    if (!json_equal(json_object_get(findings, FINDING_CAPTURED), json_object_get(job->findings, FINDING_CAPTURED))) {
        message_note("captured %s", names);
        if (choice)
            message_note("%s", choice);
    }

    AUTO_STRVEC notes = {0};
    const struct phrase *low_clock = log_find(log, EFFECT_BIT(EFFECT_WARNS), BLOCK_ALL);
    if (choice)
        strvec_push(&notes, choice);
    if (job->capture->launch_count > ANALYSED_LAUNCH_LIMIT && reached_launch_limit(profile))
        strvec_push(&notes, "the profiler analyses only the first 1,000 launches of each kernel");
    if (low_clock && !warns_of_clock(profile))
        strvec_take(&notes, log_explain(log, low_clock));
    VECTOR_EACH (note, &notes)
        profile_warn(profile, "%s", *note);
    json_put(findings, FINDING_NOTES, json_texts(&notes));
}
