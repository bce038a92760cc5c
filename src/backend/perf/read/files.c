/* The files that a pass leaves. */
#include "backend/perf/read/read.h"

#include "base/json.h"
#include "base/path.h"
#include "base/process.h"

#include <math.h>

static bool read_subject(const char *folder, struct timed_pass *out, struct error *err)
{
    AUTO_FREE char *path = path_join(folder, SUBJECT_FILE);
    json_auto_t *file = NULL;
    if (!json_read_file(path, &file, err))
        return false;
    AUTO_FREE char *program = json_get_bytes(file, "program");
    AUTO_FREE char *kernel_name = json_get_bytes(file, "kernel_name");
    out->program = arena_copy(&out->arena, program);
    out->kernel_name = arena_copy(&out->arena, kernel_name);
    out->unsampled = arena_copy(&out->arena, json_get_text(file, "unsampled"));
    out->conditions = json_incref(json_object_get(file, "conditions"));
    return program || fail(err, ERROR_INPUT, "%s names no program; profile again", path);
}

bool timed_pass_read(const char *folder, struct timed_pass *out, struct error *err)
{
    AUTO_FREE char *times_path = path_join(folder, TIMES_FILE);
    AUTO_FREE char *sampled_path = path_join(folder, SAMPLED_TIMES_FILE);
    AUTO_FREE char *tally_path = path_join(folder, TALLY_FILE);
    if (!timings_read(times_path, &out->timed, err) || !read_subject(folder, out, err))
        return false;
    if (path_exists(sampled_path) && !timings_read(sampled_path, &out->sampled, err))
        return false;
    out->has_samples = path_exists(tally_path);
    if (!out->has_samples)
        return true;
    if (!(out->sampled.period_us > 0 && timings_sum(&out->sampled, TIMING_CPU) > 0))
        return fail(err, ERROR_INPUT, "%s does not say how the samples were taken; profile again", sampled_path);
    return sample_tally_read(tally_path, &out->tally, err);
}

bool timed_pass_has_time(const struct timed_pass *pass)
{
    return pass->timed.runs.count > 1;
}

/* Time in the system gives no samples, so they cover only a part of the CPU time. The kernel's own split between the
 * two goes by ticks, which a short program may never see. */
double timed_pass_sample_us(const struct timed_pass *pass)
{
    const struct sample_tally *tally = &pass->tally;
    double covered = (tally->total + tally->lost) * pass->sampled.period_us / timings_sum(&pass->sampled, TIMING_CPU);
    const struct timings *runs = timed_pass_has_time(pass) ? &pass->timed : &pass->sampled;
    return tally->total > 0 ? fmin(covered, 1) * timings_median(runs, TIMING_CPU).value / tally->total : 0;
}

char *timed_pass_describe_failure(const struct timed_pass *pass)
{
    const struct timings *failed = pass->timed.return_code ? &pass->timed : &pass->sampled;
    if (!failed->return_code)
        return NULL;
    AUTO_FREE char *end = process_describe_end(&(struct process_result){.return_code = failed->return_code});
    return xasprintf("the program %s%s", end, failed->failed_later ? " when it was run again" : "");
}

void timed_pass_release(struct timed_pass *pass)
{
    arena_release(&pass->arena);
    json_decref(pass->conditions);
    timings_release(&pass->timed);
    timings_release(&pass->sampled);
    sample_tally_release(&pass->tally);
}

void perf_recognise(const char *path, struct strvec *results)
{
    AUTO_FREE char *times = path_join(path, TIMES_FILE);
    AUTO_FREE char *subject = path_join(path, SUBJECT_FILE);
    if (path_is_file(times) && path_is_file(subject))
        strvec_push(results, path);
}
