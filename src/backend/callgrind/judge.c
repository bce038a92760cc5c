#include "backend/callgrind/judge.h"

#include "backend/callgrind/log.h"
#include "backend/callgrind/machine.h"
#include "backend/callgrind/read.h"
#include "backend/callgrind/selection.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

#include <math.h>

enum {
    GIVEN_BLOCKS =
        BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA) | BLOCK_BIT(BLOCK_SOURCE),
};

/* NULL if the program ended well. */
static char *describe_bad_end(const struct run *run)
{
    if (!run->process || (run->process->return_code == 0 && !run->process->timed_out))
        return NULL;
    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *last_words = run->stderr_path ? file_tail(run->stderr_path, 1) : xstrdup("");
    return xasprintf("the program %s%s%.300s", end, *last_words ? ": " : "", last_words);
}

/* A launch that ended before a crash is sound. A count of half a program, or of one that reports failure, is not. */
static bool survives_bad_end(const struct job *job, const struct run *run)
{
    return job->capture->kernel_name && run->process->return_code < 0 && !run->process->timed_out &&
           !json_get_bool(json_object_get(job->findings, SELECTION_KEY), "averaged");
}

static bool discover(const struct job *job, const dump_set *dumps, struct verdict *verdict, struct profile *profile,
                     struct error *err)
{
    if (!job->requested)
        return selection_list(dumps, job->capture->kernel_name, profile, err);
    json_t *selection = NULL;
    if (!selection_choose(dumps, job->capture, &selection, err))
        return false;
    json_put(verdict->findings.values, SELECTION_KEY, selection);
    return true;
}

static void record_run(const struct job *job, const char *bad_end, struct verdict *verdict)
{
    json_t *record = json_pack("{so}", "conditions", machine_conditions());
    if (bad_end)
        json_put_text(record, "warning", bad_end);
    json_put(verdict->findings.values, RUN_KEY, record);
    json_t *selection = json_object_get(job->findings, SELECTION_KEY);
    if (selection)
        json_put_shared(verdict->findings.values, SELECTION_KEY, selection);
}

static const char *find_flaw(const struct verdict *verdict, const struct read_report *report)
{
    const char *undercount = json_get_text(json_object_get(verdict->findings.values, SELECTION_KEY), "undercount");
    const char *bad_end = json_get_text(json_object_get(verdict->findings.values, RUN_KEY), "warning");
    if (bad_end || undercount)
        return bad_end ? bad_end : undercount;
    if (report->cut)
        return "a dump is cut short, so the counts are too low; profile again";
    return report->lost_launches ? "a function that ran in the discovery pass has no launch in this one" : NULL;
}

static void judge_blocks(block_set blocks, const struct read_report *report, const struct profile *profile,
                         struct verdict *verdict)
{
    const char *flaw = find_flaw(verdict, report);
    if (flaw)
        verdict_set(verdict, blocks, STATUS_PARTIAL, "%s", flaw);
    else
        verdict_set(verdict, blocks, STATUS_OK, NULL);
    verdict_set(verdict, blocks & ~(block_set)GIVEN_BLOCKS, STATUS_UNAVAILABLE, GAP_NO_DEVICE);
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

static bool measure(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                    struct profile *profile, struct error *err)
{
    struct native native = {
        .path = run->location, .blocks = pass->blocks, .findings = job ? verdict->findings.values : NULL};
    struct read_report report;
    if (!callgrind_read_reporting(&native, profile, &report, err))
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

static bool judge_run(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                      struct profile *profile, struct error *err)
{
    const char *explanation = callgrind_explain_log(run, verdict);
    AUTO_FREE char *bad_end = describe_bad_end(run);
    /* A program may try an instruction, catch the signal, and carry on without it. */
    if (explanation && bad_end) {
        verdict->hopeless = true;
        return fail(err, ERROR_ABORTED, "%s", explanation);
    }
    if (bad_end && !survives_bad_end(job, run))
        return fail(err, ERROR_ABORTED, "%s", bad_end);
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(run->location, &dumps);
    if (!dumps.count)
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
        sound = discover(job, &dumps, verdict, profile, err);
        verdict->hopeless = !sound;
    } else {
        record_run(job, bad_end, verdict);
        sound = measure(job, pass, run, verdict, profile, err);
    }
    if (!sound && (bad_end || explanation))
        return fail_within(err, "%s", bad_end ? bad_end : explanation);
    return sound;
}

void callgrind_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile)
{
    struct error err = {0};
    bool sound = job && run->process ? judge_run(job, pass, run, verdict, profile, &err)
                                     : measure(NULL, pass, run, verdict, profile, &err);
    if (!sound)
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", err.message);
}
