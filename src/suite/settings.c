#include "suite/settings.h"

#include "base/intern.h"
#include "base/text.h"
#include "store/device_lock.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS ",; "

enum { LAUNCHER_JOBS = 8, JOB_LIMIT = 256, NAMES_SHOWN = 600 };

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void read_list(const char *name, struct strvec *out)
{
    if (variable(name))
        strvec_split(out, variable(name), SEPARATORS);
}

static bool read_fresh(struct suite_settings *out, struct error *err)
{
    static const char *const yes[] = {"1", "on", "yes", "true", NULL};
    static const char *const no[] = {"0", "off", "no", "false", NULL};
    const char *text = variable("MSOPPROF_FRESH");
    AUTO_FREE char *folded = text_fold_name(text ? text : "0", '-');
    out->fresh = text_matches_any(folded, yes);
    return out->fresh || text_matches_any(folded, no) ||
           fail(err, ERROR_INPUT, "MSOPPROF_FRESH is \"%s\"; write 1 or 0", text);
}

static bool read_devices(struct suite_settings *out, struct error *err)
{
    AUTO_STRVEC words = {0};
    read_list("MSOPPROF_DEVICES", &words);
    VECTOR_EACH (word, &words) {
        if (!device_is_name(*word) || out->devices.count == JOB_LIMIT || strvec_contains(&out->devices, *word))
            return fail(err, ERROR_INPUT,
                        "MSOPPROF_DEVICES is \"%s\"; list each device once, by number or UUID, as in 0,1,2,3",
                        variable("MSOPPROF_DEVICES"));
        strvec_push(&out->devices, *word);
    }
    return true;
}

static bool read_shard(struct suite_settings *out, struct error *err)
{
    const char *text = variable("MSOPPROF_SHARD");
    AUTO_FREE char *number = xstrdup(text ? text : "1/1");
    char *slash = strchr(number, '/');
    if (slash)
        *slash = '\0';
    return (slash && text_to_long(number, &out->shard_number) && text_to_long(slash + 1, &out->shard_count) &&
            out->shard_number >= 1 && out->shard_number <= out->shard_count) ||
           fail(err, ERROR_INPUT, "MSOPPROF_SHARD is \"%s\"; write N/COUNT with N from 1 to COUNT, as in 2/5", text);
}

static bool read_jobs(struct suite_settings *out, struct error *err)
{
    const char *launcher = variable("MSOPPROF_LAUNCHER");
    const char *jobs = variable("MSOPPROF_JOBS");
    if (launcher && !strvec_split_shell(&out->launcher, launcher))
        return fail(err, ERROR_INPUT, "MSOPPROF_LAUNCHER has a quote that is not closed");
    out->job_count = out->devices.count ? (long)out->devices.count : out->launcher.count ? LAUNCHER_JOBS : 1;
    return !jobs || (text_to_long(jobs, &out->job_count) && out->job_count >= 1 && out->job_count <= JOB_LIMIT) ||
           fail(err, ERROR_INPUT, "MSOPPROF_JOBS is \"%s\"; write a number from 1 to %d", jobs, JOB_LIMIT);
}

bool suite_settings_read(struct suite_settings *out, struct error *err)
{
    read_list("MSOPPROF_CASES", &out->case_globs);
    read_list("MSOPPROF_FEATURES", &out->features);
    out->preset = variable("MSOPPROF_PRESET");
    return read_fresh(out, err) && read_devices(out, err) && read_shard(out, err) && read_jobs(out, err);
}

bool suite_settings_choose(const struct suite_settings *settings, const struct strvec *names, struct strvec *out,
                           struct error *err)
{
    AUTO_STRVEC matching = {0};
    VECTOR_EACH (name, names)
        if (!settings->case_globs.count || text_matches_any(*name, (const char *const *)settings->case_globs.items))
            strvec_push(&matching, *name);
    if (!names->count)
        return fail(err, ERROR_INPUT,
                    "the project has no case; call msopprof_collect(), or widen MSOPPROF_AUTO_TARGETS");
    if (!matching.count) {
        AUTO_FREE char *known = strvec_join(names, ", ");
        return fail(err, ERROR_INPUT, "MSOPPROF_CASES=%s matches no case; choose from %.*s%s",
                    variable("MSOPPROF_CASES"), NAMES_SHOWN, known, strlen(known) > NAMES_SHOWN ? "..." : "");
    }

    /* Dealt out by name, so that every machine gets the same shards whatever order it found the directories in. */
    AUTO_INTERN shard = {0};
    strvec_sort(&matching);
    for (size_t i = (size_t)settings->shard_number - 1; i < matching.count; i += (size_t)settings->shard_count)
        intern_add_text(&shard, matching.items[i]);
    VECTOR_EACH (name, names)
        if (intern_find_text(&shard, *name) != INTERN_ABSENT)
            strvec_push(out, *name);
    return true;
}

void suite_settings_release(struct suite_settings *settings)
{
    strvec_release(&settings->case_globs);
    strvec_release(&settings->features);
    strvec_release(&settings->launcher);
    strvec_release(&settings->devices);
    *settings = (struct suite_settings){0};
}
