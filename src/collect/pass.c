#include "collect/pass.h"

#include "backend/driver.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/secret.h"
#include "base/tree.h"
#include "collect/toolkit/devices.h"
#include "store/host_lock.h"
#include "v2/entry.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_WORTHY_BYTES = 4 << 20 };

bool pass_take_device(const struct backend *backend, const struct job *job, device_locks *locks, struct error *err)
{
    if (!backend->device_variable || (backend->uses_device && !backend->uses_device(job)))
        return true;
    AUTO_STRVEC devices = {0};
    devices_list_physical(backend, job->environment, &devices);
    return device_lock_acquire(locks, backend->device_family ? backend->device_family : backend->name, &devices, err);
}

struct pass_record *pass_new_record(struct journal *journal, const struct pass *pass, const char *name, long repeat)
{
    struct pass_record *record = journal_new_record(journal, name);
    string_replace(&record->metric, pass->metric);
    record->role = pass->role;
    record->blocks = pass->blocks;
    record->repeat = repeat;
    record->gives_samples = pass->gives_samples;
    return record;
}

bool pass_copy_as(const char *source, const char *target, struct error *err)
{
    AUTO_STRVEC files = {0};
    if (!path_is_folder(source))
        return file_copy(source, target, err);
    if (!tree_list_files(source, &files, err))
        return false;
    VECTOR_EACH (file, &files) {
        AUTO_FREE char *from = path_join(source, *file);
        AUTO_FREE char *to = path_join(target, *file);
        if (!tree_create_parent(to, err) || !file_copy(from, to, err))
            return false;
    }
    return true;
}

bool pass_copy_into(const char *source, const char *folder, struct error *err)
{
    AUTO_FREE char *target = path_join(folder, path_name(source));
    return pass_copy_as(source, target, err);
}

static void release_invocation(struct invocation *invocation)
{
    strvec_release(&invocation->argv);
    strvec_release(&invocation->environment);
}

static bool make_command(const struct pass_task *task, const struct journal *journal, struct pass_record *record,
                         const char *run_folder, struct invocation *invocation, struct error *err)
{
    AUTO_FREE char *aside_folder = journal_path(journal, record, "");
    strvec_extend(&invocation->environment, task->job.program.environment);
    if (!task->request->backend->invoke(&task->job, task->pass, run_folder, aside_folder, invocation, err))
        return false;
    record_command_set(&record->command, &invocation->argv, task->job.program.working_folder);
    return true;
}

bool pass_describe(const struct pass_task *task, const struct journal *journal, struct pass_record *record,
                   struct error *err)
{
    AUTO(release_invocation) struct invocation invocation = {0};
    verdict_set(&record->verdict, record->blocks, STATUS_PLANNED, NULL);
    string_replace(&record->command.condition, task->pass->condition);
    AUTO_FREE char *run_folder = journal_path(journal, record, "run");
    return record->role == PASS_COPY || make_command(task, journal, record, run_folder, &invocation, err);
}

/* So that a first run can be followed under the log's public name. A later one must leave that name to the manifest in
 * place. */
static void publish_live_log(const struct workspace *workspace, const char *name, const char *stream, const char *path)
{
    struct error ignored;
    AUTO_FREE char *relative = v2_log_path(name, stream);
    AUTO_FREE char *public_path = workspace_path(workspace, relative);
    AUTO_CLOSE int log = workspace->manifest ? -1 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (log >= 0)
        file_link(path, public_path, &ignored);
}

static bool scrub_logs(const struct run *run, struct error *err)
{
    return secret_scrub_log(run->stdout_path, err) && secret_scrub_log(run->stderr_path, err);
}

static bool run_profiler(const struct pass_task *task, const struct workspace *workspace, struct pass_record *record,
                         const struct run *run, const char *run_folder, struct error *err)
{
    AUTO(release_invocation) struct invocation invocation = {0};
    if (!make_command(task, &workspace->journal, record, run_folder, &invocation, err))
        return false;
    if (task->request->backend->times_host)
        host_lock_hand_down(&invocation.environment);
    publish_live_log(workspace, record->name, "stdout", run->stdout_path);
    publish_live_log(workspace, record->name, "stderr", run->stderr_path);
    AUTO_FREE char *progress_path = journal_path(&workspace->journal, record, "progress.log");
    struct process_spec spec = {
        .argv = &invocation.argv,
        .environment = &invocation.environment,
        .working_folder = task->job.program.working_folder,
        .stdout_path = run->stdout_path,
        .stderr_path = run->stderr_path,
        .timeout_seconds = (double)record->command.timeout_seconds,
        .start_seconds = task->stands_in ? (double)task->request->run.preflight_timeout_seconds : 0,
        .has_started = task->request->backend->shows_launch,
        .start_subject = run_folder,
        .stop_signal = task->request->backend->stop_signal,
        .repeats_stop = task->request->backend->repeats_stop,
        .grace_seconds = task->request->backend->grace_seconds,
        .heartbeat_seconds = (double)task->request->run.heartbeat_seconds,
        .label = record->name,
        .progress_path = progress_path,
    };
    if (!process_run(&spec, &record->command.result, err)) {
        struct error ignored;
        scrub_logs(run, &ignored);
        return false;
    }
    record->command.ran = true;
    if (record->command.result.never_started)
        record->command.timeout_seconds = task->request->run.preflight_timeout_seconds;
    AUTO_FCLOSE FILE *log = record_timed_out(record) ? fopen(run->stderr_path, "ae") : NULL;
    if (log)
        fprintf(log, "\nTIMEOUT after %ld seconds\n", record->command.timeout_seconds);
    return true;
}

/* A link to the run folder would not do, since a profiler may refuse one. */
static bool run_without_spaces(const struct pass_task *task, const struct workspace *workspace,
                               struct pass_record *record, const struct run *run, const char *run_folder,
                               struct error *err)
{
    AUTO_SCRATCH char *detour = scratch_new_without_spaces(err);
    if (!detour)
        return false;
    struct error later = {0};
    bool ran = run_profiler(task, workspace, record, run, detour, err);
    return (rename(detour, run_folder) == 0 || pass_copy_as(detour, run_folder, ran ? err : &later)) && ran;
}

struct hashing {
    struct workspace *workspace;
    struct pass_record *record;
    const struct run *run;
    bool hashed;
    bool logs_are_clean;
    struct error *err;
};

static void *hash_files(void *context)
{
    struct hashing *hashing = context;
    struct workspace *workspace = hashing->workspace;
    const struct run *run = hashing->run;
    hashing->hashed = journal_hash_files(&workspace->journal, &workspace->hashes, hashing->record, hashing->err);
    hashing->logs_are_clean =
        !run->stdout_path || (secret_log_is_clean(run->stdout_path) && secret_log_is_clean(run->stderr_path));
    return NULL;
}

/* Hashing and parsing each take a core's worth of time on a large trace or log, so they then run side by side. */
static bool is_worth_a_thread(const struct pass_record *record, const struct run *run)
{
    struct file_stamp stamp;
    uint64_t total_bytes = 0;
    VECTOR_EACH (file, &record->files.list)
        total_bytes += file->size_bytes;
    const char *const logs[] = {run->stdout_path, run->stderr_path};
    for (size_t i = 0; i < ARRAY_SIZE(logs); i++)
        total_bytes += logs[i] && file_stamp_read(logs[i], &stamp) ? stamp.size_bytes : 0;
    return total_bytes >= THREAD_WORTHY_BYTES;
}

static bool start_hashing(pthread_t *thread, struct hashing *hashing)
{
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    bool started = pthread_create(thread, NULL, hash_files, hashing) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return started;
}

/* Moves the files into the collection, and judges them there. `run` needs no location. */
static bool place_and_judge(const struct backend *backend, const struct job *job, const struct pass *pass,
                            struct run run, struct workspace *workspace, struct pass_record *record, struct error *err)
{
    if ((record->role != PASS_CENSUS && !journal_place(&workspace->journal, record, err)) ||
        !journal_list_files(&workspace->journal, record, err))
        return false;
    AUTO_FREE char *location = record_location(record) ? workspace_path(workspace, record_location(record))
                                                       : journal_path(&workspace->journal, record, "run");
    run.location = location;
    struct hashing hashing = {.workspace = workspace, .record = record, .run = &run, .err = err};
    pthread_t thread;
    bool threaded = is_worth_a_thread(record, &run) && start_hashing(&thread, &hashing);
    record->profile = backend_judge(backend, job, pass, &run, &record->verdict);
    if (threaded)
        pthread_join(thread, NULL);
    else
        hash_files(&hashing);
    return hashing.hashed && (hashing.logs_are_clean || scrub_logs(&run, err));
}

/* What a stopped profiler leaves can look whole, so a timeout overrules whatever else was found. */
static void overrule(struct pass_record *record, const struct error *finishing)
{
    block_set overruled = record_usable_blocks(record);
    if (record_timed_out(record)) {
        bool is_early = record->command.result.never_started;
        const char *remedy = record->verdict.timeout_remedy ? record->verdict.timeout_remedy : "";
        overruled = record->blocks;
        verdict_set(&record->verdict, overruled, STATUS_FAILED,
                    "timed out after %ld s%s; check that the program ends and the device is free, or raise %s%s",
                    record->command.timeout_seconds, is_early ? " with no sign of a kernel" : "",
                    is_early || record->role == PASS_CANARY ? "--preflight-timeout" : "--timeout or --block-timeout",
                    remedy);
    } else if (finishing->kind) {
        verdict_set(&record->verdict, overruled ? overruled : record->blocks, STATUS_FAILED, "%s", finishing->message);
    } else {
        return;
    }
    BLOCK_EACH (block, overruled)
        record->verdict.blocks[block].settled = false;
}

static void make_relative(const char *root, char **path)
{
    const char *relative = *path ? path_below(root, *path) : NULL;
    AUTO_FREE char *absolute = relative ? STEAL(path) : NULL;
    if (absolute)
        *path = xstrdup(relative);
}

/* A copy in which each path in the collection is relative to it. */
static json_t *relative_artifacts(const char *root, json_t *value)
{
    if (json_is_string(value)) {
        AUTO_FREE char *path = json_bytes(json_string_value(value));
        make_relative(root, &path);
        return json_text(path);
    }
    json_t *copy = json_is_object(value) ? json_object() : json_is_array(value) ? json_array() : json_incref(value);
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    json_object_foreach (value, key, member)
        json_put(copy, key, relative_artifacts(root, member));
    json_array_foreach (value, index, member)
        json_array_append_new(copy, relative_artifacts(root, member));
    return copy;
}

static void redact(char **text)
{
    AUTO_FREE char *plain = STEAL(text);
    *text = plain ? secret_redact(plain) : NULL;
}

/* Makes the back end's verdict fit to keep: with no secret, and no path that would break if the collection moved. */
static void keep_verdict(const char *root, struct pass_record *record)
{
    struct verdict *verdict = &record->verdict;
    BLOCK_EACH (block, record->blocks) {
        struct block_verdict *judged = &verdict->blocks[block];
        json_auto_t *artifacts = STEAL(&judged->artifacts);
        judged->status = judged->status ? judged->status : STATUS_EMPTY;
        judged->artifacts = status_is_usable(judged->status) ? relative_artifacts(root, artifacts) : NULL;
        redact(&judged->reason);
    }
    VECTOR_EACH (launch, &verdict->launches)
        make_relative(root, &launch->result_dir);
    VECTOR_EACH (warning, &verdict->warnings)
        redact(warning);
    VECTOR_EACH (doubt, &verdict->doubts)
        redact(doubt);
    if (!record_usable_blocks(record))
        json_decref(STEAL(&verdict->census));
    record->findings = findings_save(&verdict->findings);
}

/* A device's pass takes no part: it may last many minutes, and would stall the other devices behind a timed case. */
static bool take_host(const struct backend *backend, struct lock *lock, struct error *err)
{
    if (backend->times_host)
        return host_lock_take(lock, err);
    if (!backend->device_variable)
        host_lock_share(lock);
    return true;
}

bool pass_run(const struct pass_task *task, struct workspace *workspace, struct pass_record *record, struct error *err)
{
    const struct backend *backend = task->request->backend;
    const struct journal *journal = &workspace->journal;
    AUTO_FREE char *run_folder = journal_path(journal, record, "run");
    AUTO_FREE char *stdout_path = journal_path(journal, record, "stdout.log");
    AUTO_FREE char *stderr_path = journal_path(journal, record, "stderr.log");
    struct run run = {0};
    struct error finishing = {0};
    AUTO_LOCK host = {0};
    if (!take_host(backend, &host, err) || !journal_begin(journal, record, err))
        return false;
    if (record->role == PASS_COPY) {
        if (!pass_copy_into(task->pass->source_file, run_folder, err))
            return false;
    } else {
        run = (struct run){.stdout_path = stdout_path, .stderr_path = stderr_path, .process = &record->command.result};
        bool is_spoilt = (record->blocks & backend->spoilt_by_spaces) && strchr(run_folder, ' ');
        if (!(is_spoilt ? run_without_spaces : run_profiler)(task, workspace, record, &run, run_folder, err))
            return false;
        if (backend->finish && backend->finish(&task->job, task->pass, run_folder, &finishing))
            finishing = (struct error){0};
        if (finishing.kind == ERROR_INTERRUPTED || finishing.is_of_storage)
            return fail(err, finishing.kind, "%s", finishing.message);
    }
    if (!place_and_judge(backend, &task->job, task->pass, run, workspace, record, err))
        return false;
    overrule(record, &finishing);
    keep_verdict(workspace->root, record);
    return record->role != PASS_CENSUS || tree_remove(run_folder, err);
}

bool pass_judge_import(const struct request *request, const struct pass *pass, struct workspace *workspace,
                       struct pass_record *record, struct error *err)
{
    const struct run run = {.profiler = request->environment.profiler};
    if (!place_and_judge(request->backend, NULL, pass, run, workspace, record, err))
        return false;
    keep_verdict(workspace->root, record);
    return true;
}
