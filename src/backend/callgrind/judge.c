/* Whether a run of Valgrind can be trusted. */
#include "backend/callgrind/callgrind.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

#include <math.h>

/* NULL if the program ended well. */
static char *describe_bad_end(const struct run *run)
{
    if (!run->process || (run->process->return_code == 0 && !run->process->timed_out))
        return NULL;
    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *last_words = run->stderr_path ? file_tail(run->stderr_path, 1) : xstrdup("");
    return xasprintf("the program %s%s%.300s", end, *last_words ? ": " : "", last_words);
}

/* A launch that ended before a crash is sound. A count of half a program, or of one that reports failure, is kept only
 * on request. */
static bool survives_bad_end(const struct job *job, const struct run *run)
{
    const struct callgrind_findings *findings = job->findings;
    bool was_killed = run->process->return_code < 0;
    return !run->process->timed_out &&
           (job->allow_program_failure || (job->capture->kernel_name && was_killed && !findings->selection.averaged));
}

static bool discover(const struct job *job, const dump_set *dumps, struct verdict *verdict, struct profile *profile,
                     struct error *err)
{
    struct callgrind_findings *findings = verdict->findings.values;
    bool by_address = callgrind_needs_addresses(job);
    return job->requested ? discovery_select(dumps, job->capture, by_address, &findings->selection, err)
                          : discovery_list(dumps, job->capture->kernel_name, by_address, profile, err);
}

/* A pass is read again with only its own findings, so they repeat the selection. */
static void record_run(const struct job *job, const char *bad_end, struct callgrind_findings *out)
{
    const struct callgrind_findings *known = job->findings;
    out->conditions = host_conditions();
    string_replace(&out->bad_end, bad_end);
    out->by_address = callgrind_needs_addresses(job);
    out->without_startup = !job->capture->kernel_name;
    out->skips_children = !callgrind_follows_children(job);
    callgrind_selection_copy(&out->selection, &known->selection);
}

static void judge_blocks(block_set blocks, const struct read_report *report, const struct profile *profile,
                         struct verdict *verdict)
{
    if (report->flaw)
        verdict_set(verdict, blocks, STATUS_PARTIAL, "%s", report->flaw);
    else
        verdict_set(verdict, blocks, STATUS_OK, NULL);
    verdict_set(verdict, blocks & ~(COUNTER_BLOCKS | BLOCK_BIT(BLOCK_SOURCE)), STATUS_UNAVAILABLE, GAP_NO_DEVICE);
    const struct kernel *kernel = profile->kernels.items[0];
    if (isnan(measure_get(&kernel->launches.items[0].measures, event_metric(EVENT_L1_READ_MISSES))))
        verdict_set(verdict, blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL), STATUS_UNAVAILABLE, GAP_NO_CACHES);
    if (!report->has_own_lines && (blocks & BLOCK_BIT(BLOCK_SOURCE))) {
        verdict_set(verdict, BLOCK_BIT(BLOCK_SOURCE), STATUS_UNAVAILABLE, GAP_NO_LINES);
        verdict->blocks[BLOCK_SOURCE].settled = true;
    }
    BLOCK_EACH (block, blocks)
        if (status_is_usable(verdict->blocks[block].status))
            verdict->blocks[block].coverage = json_pack("{sI sI}", "functions", (json_int_t)kernel->functions.count,
                                                        "source_lines", (json_int_t)kernel->lines.count);
}

static bool measure(const struct pass *pass, const struct run *run, const dump_set *dumps, struct verdict *verdict,
                    struct profile *profile, struct error *err)
{
    struct native native = {.path = run->location, .blocks = pass->blocks, .findings = verdict->findings.values};
    struct read_report report;
    if (!callgrind_read_dumps(&native, dumps, profile, &report, err))
        return false;
    judge_blocks(pass->blocks, &report, profile, verdict);
    if (!path_is_folder(run->location)) {
        AUTO_FREE char *folder = path_parent(run->location);
        verdict_list_launches(verdict, profile, folder);
    }
    VECTOR_EACH (warning, &profile->warnings)
        verdict_add_warning(verdict, *warning, SIZE_MAX);
    return true;
}

static bool judge_run(const struct job *job, const struct pass *pass, const struct run *run, const dump_set *dumps,
                      struct verdict *verdict, struct profile *profile, struct error *err)
{
    AUTO_FREE char *explanation = callgrind_explain_log(run, verdict);
    AUTO_FREE char *bad_end = describe_bad_end(run);
    /* A program may try an instruction, catch the signal, and carry on without it. */
    if (explanation && bad_end) {
        verdict->hopeless = true;
        return fail(err, ERROR_ABORTED, "%s", explanation);
    }
    if (bad_end && !survives_bad_end(job, run))
        return fail(err, ERROR_ABORTED, "%s", bad_end);
    if (!dumps->count)
        return fail(err, ERROR_ABORTED, "%s",
                    bad_end       ? bad_end
                    : explanation ? explanation
                                  : "callgrind wrote no counts, as when a program replaces itself with another; add "
                                    "--callgrind-children yes");
    if (explanation)
        verdict_add_warning(verdict, explanation, SIZE_MAX);

    bool sound = false;
    if (pass->role == PASS_DISCOVERY) {
        verdict_set(verdict, pass->blocks, STATUS_OK, NULL);
        sound = discover(job, dumps, verdict, profile, err);
        verdict->hopeless = !sound;
    } else {
        record_run(job, bad_end, verdict->findings.values);
        sound = measure(pass, run, dumps, verdict, profile, err);
    }
    if (!sound && (bad_end || explanation))
        return fail_within(err, "%s", bad_end ? bad_end : explanation);
    return sound;
}

void callgrind_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile)
{
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(run->location, &dumps);
    struct error err = {0};
    bool sound = job && run->process ? judge_run(job, pass, run, &dumps, verdict, profile, &err)
                                     : measure(pass, run, &dumps, verdict, profile, &err);
    if (!sound)
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", err.message);
}
