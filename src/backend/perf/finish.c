/* What is done to a run's folder once its command has ended: the recording becomes a tally. */
#include "backend/perf/perf.h"

#include "backend/kit/snapshot.h"
#include "backend/perf/execs.h"
#include "backend/perf/lines.h"
#include "backend/perf/read/selection.h"
#include "backend/perf/stopwatch.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/tree.h"

#include <stdlib.h>
#include <unistd.h>

enum { SCRIPT_TIMEOUT_SECONDS = 600 };

static bool write_subject(const struct job *job, const struct pass *pass, const char *folder, struct error *err)
{
    bool wants_samples = job->capture->kernel_name || (pass->blocks & SAMPLED_BLOCKS);
    json_auto_t *subject = json_pack("{so so so so}", "program", json_text(path_name(job->program.path)), "kernel_name",
                                     json_text(job->capture->kernel_name), "conditions", perf_conditions(), "unsampled",
                                     json_text(wants_samples ? perf_sampling_obstacle(job->offer) : NULL));
    AUTO_FREE char *path = path_join(folder, SUBJECT_FILE);
    return json_write_file(path, subject, err);
}

/* perf looks for every object below one root, so the twins with symbols need the other libraries beside them. */
static bool link_objects(const struct job *job, const char *root, struct error *err)
{
    VECTOR_EACH (binary, job->program.binaries) {
        AUTO_FREE char *real = path_resolve(NULL, *binary);
        AUTO_FREE char *twin = xasprintf("%s%s", job->symbols_root, real);
        AUTO_FREE char *link = xasprintf("%s%s", root, real);
        if (!tree_create_parent(link, err))
            return false;
        if (!path_exists(link) && symlink(path_is_file(twin) ? twin : real, link) != 0)
            return fail_errno(err, "cannot create %s", link);
    }
    return true;
}

static bool read_recording(const struct job *job, const char *recording, struct script *out, struct error *err)
{
    AUTO_SCRATCH char *scratch = scratch_new(err);
    if (!scratch || (job->capture->kernel_name && !execs_forget_earlier_mappings(recording, err)))
        return false;
    AUTO_FREE char *printed = path_join(scratch, "script");
    AUTO_FREE char *log = path_join(scratch, "log");
    AUTO_FREE char *objects = path_join(scratch, "objects");
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, job->profiler, "script", "--force", "--input", recording, "--fields", SCRIPT_FIELDS, "--ns",
                    "--no-inline", "--no-demangle", "--show-lost-events", NULL);
    if (job->symbols_root) {
        strvec_push_all(&argv, "--symfs", objects, NULL);
        if (!link_objects(job, objects, err))
            return false;
    }
    /* With a server named here, perf would ask the network for every library's symbols. */
    AUTO_STRVEC environment = {0};
    strvec_extend(&environment, job->environment);
    environment_set(&environment, "DEBUGINFOD_URLS", NULL);
    const struct process_spec spec = {.argv = &argv,
                                      .environment = &environment,
                                      .stdout_path = printed,
                                      .stderr_path = log,
                                      .timeout_seconds = SCRIPT_TIMEOUT_SECONDS};
    struct process_result result;
    if (!process_run(&spec, &result, err))
        return false;
    if (!result.return_code)
        return script_read(printed, STOPWATCH_PROCESS_NAME, out, err);
    AUTO_FREE char *end = process_describe_end(&result);
    AUTO_FREE char *tail = file_tail(log, 1);
    return fail(err, ERROR_ABORTED,
                "perf script %s (%.300s); use the preset timing and no kernel name, which need no perf", end, tail);
}

static bool keep_sources(const struct job *job, const struct sample_tally *tally, const char *folder, struct error *err)
{
    AUTO_STRVEC sources = {0};
    VECTOR_EACH (line, &tally->lines)
        strvec_push_unique(&sources, line->file);
    return snapshot_take(job, &sources, folder, err);
}

static bool tally_recording(const struct job *job, const struct pass *pass, const char *folder, const char *recording,
                            struct error *err)
{
    AUTO_FREE char *times_path = path_join(folder, SAMPLED_TIMES_FILE);
    AUTO_FREE char *tally_path = path_join(folder, TALLY_FILE);
    AUTO_TIMINGS sampled = {0};
    AUTO_SCRIPT script = {0};
    AUTO_SAMPLE_TALLY tally = {0};
    struct error ignored;
    /* Runs that did not come to a good end are for the judge to report. */
    if (!timings_read(times_path, &sampled, &ignored) || (sampled.return_code && !job->allow_program_failure))
        return true;
    if (!read_recording(job, recording, &script, err) ||
        !selection_apply(&script, job->capture->kernel_name, sampled.period_us, &tally, err))
        return false;
    if ((pass->blocks & BLOCK_BIT(BLOCK_SOURCE)) &&
        (!sample_lines_count(&script, job->environment, &tally, err) || !keep_sources(job, &tally, folder, err)))
        return false;
    return sample_tally_write(&tally, tally_path, err);
}

bool perf_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err)
{
    AUTO_FREE char *recording = path_join(run_folder, RECORDING_FILE);
    bool finished = write_subject(job, pass, run_folder, err) &&
                    (!path_exists(recording) || tally_recording(job, pass, run_folder, recording, err));
    struct error later;
    return tree_remove(recording, finished ? err : &later) && finished;
}
