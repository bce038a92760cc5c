/* Whether the runs of a pass can be trusted. */
#include "backend/perf/perf.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

enum { LOG_TAIL_LINES = 25 };

/* Why the stopwatch or the sampler did not end well. */
static char *explain_bad_end(const struct run *run)
{
    AUTO_FREE char *times = path_join(run->location, TIMES_FILE);
    bool was_timed = path_is_file(times);
    AUTO_FREE char *tail = file_tail(run->stderr_path, was_timed ? LOG_TAIL_LINES : 1);
    AUTO_FREE char *end = process_describe_end(run->process);
    return was_timed ? perf_explain_failure(tail) : xasprintf("the stopwatch %s: %.300s", end, tail);
}

static bool check_runs(const struct job *job, const struct run *run, const struct timed_pass *files, struct error *err)
{
    AUTO_FREE char *failure = timed_pass_describe_failure(files);
    if (!failure || !job || job->allow_program_failure)
        return true;
    /* Under the sampler, the last words are not the program's. */
    AUTO_FREE char *last_words = files->timed.return_code ? file_tail(run->stderr_path, 1) : xstrdup("");
    return fail(err, ERROR_ABORTED, "%s%s%.300s", failure, *last_words ? ": " : "", last_words);
}

static bool read_run(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile, struct error *err)
{
    AUTO_TIMED_PASS files = {0};
    bool was_read = timed_pass_read(run->location, &files, err);
    if (was_read && !check_runs(job, run, &files, err))
        return false;
    AUTO_FREE char *bad_end = run->process && run->process->return_code ? explain_bad_end(run) : NULL;
    /* The whole program's time must not stand in for a kernel's in one repeat of several. */
    if (bad_end && (!was_read || files.kernel_name))
        return fail(err, ERROR_ABORTED, "%s", bad_end);
    const struct native native = {.path = run->location, .blocks = pass->blocks};
    if (!was_read || !perf_read_pass(&files, &native, profile, err))
        return false;
    if (profile_is_sound(profile))
        verdict_set(verdict, pass->blocks, STATUS_OK, NULL);
    else
        verdict_set(verdict, pass->blocks, STATUS_PARTIAL, "%s", profile->doubts.items[0]);
    if (!(pass->blocks & TIMED_BLOCKS))
        profile->doubts.count = 0;
    if (bad_end) {
        verdict_set(verdict, pass->blocks & SAMPLED_BLOCKS, STATUS_FAILED, "%s", bad_end);
    } else if (json_get_text(profile->gaps, "source")) {
        verdict_set(verdict, pass->blocks & BLOCK_BIT(BLOCK_SOURCE), STATUS_UNAVAILABLE, "%s",
                    json_get_text(profile->gaps, "source"));
        verdict->blocks[BLOCK_SOURCE].settled = true;
    }
    return true;
}

void perf_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                struct profile *profile)
{
    struct error err = {0};
    if (!read_run(job, pass, run, verdict, profile, &err))
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", err.message);
    verdict_set(verdict, pass->blocks & ~(TIMED_BLOCKS | BLOCK_BIT(BLOCK_SOURCE)), STATUS_UNAVAILABLE, GAP_NO_DEVICE);
}
