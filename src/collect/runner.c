#include "collect/runner.h"

#include "backend/driver.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/reuse.h"
#include "store/journal.h"
#include "v2/entry.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct hashing {
    struct workspace *workspace;
    const json_t *record;
    const struct run *run;
    json_t *files;
    bool logs_are_clean;
    struct error err;
};

static void *hash_files(void *context)
{
    struct hashing *hashing = context;
    hashing->files = journal_hash_files(hashing->workspace, hashing->record, &hashing->err);
    const struct run *run = hashing->run;
    hashing->logs_are_clean =
        !run->stdout_path || (secret_log_is_clean(run->stdout_path) && secret_log_is_clean(run->stderr_path));
    return NULL;
}

static bool scrub_logs(const struct run *run, struct error *err)
{
    return secret_scrub_log(run->stdout_path, err) && secret_scrub_log(run->stderr_path, err);
}

/* Hashing and parsing each take a core's worth of time on a large trace, so they run side by side. */
static bool judge_and_hash(struct collector *collector, const struct job *job, const struct pass *pass,
                           const struct run *run, json_t *record, struct verdict *verdict, struct error *err)
{
    struct hashing hashing = {.workspace = &collector->workspace, .record = record, .run = run};
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, hash_files, &hashing) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);

    const struct backend *backend = collector->request->backend;
    struct profile *profile = backend_judge(backend, job, pass, run, verdict);
    *VECTOR_PUSH(&collector->progress.judged) = (struct judged_pass){record, profile};

    if (threaded)
        pthread_join(thread, NULL);
    else
        hash_files(&hashing);
    if (!hashing.files) {
        *err = hashing.err;
        return false;
    }
    json_put(record, "files", hashing.files);
    return hashing.logs_are_clean || scrub_logs(run, err);
}

/* A copy in which each path in the collection is relative to it. */
static json_t *make_relative(const char *root, json_t *value)
{
    json_t *copy = json_is_object(value) ? json_object() : json_is_array(value) ? json_array() : NULL;
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    json_object_foreach (value, key, member)
        json_put(copy, key, make_relative(root, member));
    json_array_foreach (value, index, member)
        json_array_append_new(copy, make_relative(root, member));
    if (copy)
        return copy;
    AUTO_FREE char *path = json_bytes(json_string_value(value));
    const char *relative = path ? path_below(root, path) : NULL;
    return relative ? json_text(relative) : json_incref(value);
}

static void record_verdict_of(const struct collector *collector, const struct pass *pass, const struct verdict *verdict,
                              json_t *record)
{
    json_t *blocks = json_object();
    BLOCK_EACH (block, pass->blocks) {
        const struct block_verdict *judged = &verdict->blocks[block];
        json_t *entry = json_pack("{ss so sb}", "status", status_name(judged->status ? judged->status : STATUS_EMPTY),
                                  "reason", secret_redact_json(json_text(judged->reason)), "settled", judged->settled);
        json_put_shared(entry, "coverage", judged->coverage);
        if (status_is_usable(judged->status))
            json_put(entry, "artifacts", make_relative(collector->output_root, judged->artifacts));
        json_put(blocks, block_rows[block].id, entry);
    }
    json_put(record, "blocks", blocks);
    json_auto_t *launches = json_array();
    VECTOR_EACH (launch, &verdict->launches)
        json_array_append_new(launches,
                              json_pack("{so so sI so}", "device",
                                        launch->device < 0 ? json_null() : json_integer(launch->device), "kernel",
                                        json_text(launch->kernel), "index", (json_int_t)launch->index, "result_dir",
                                        json_text(launch->result_dir)));
    json_put(record, "launches", make_relative(collector->output_root, launches));
    json_put(record, "findings", findings_save(&verdict->findings));
    json_put_shared(record, "gaps", verdict->gaps);
    json_put(record, "warnings", secret_redact_json(json_texts(&verdict->warnings)));
}

static bool copy_as(const char *source, const char *target, struct error *err)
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

static bool copy_into(const char *source, const char *folder, struct error *err)
{
    AUTO_FREE char *target = path_join(folder, path_name(source));
    return copy_as(source, target, err);
}

static json_t *start_record(struct collector *collector, const struct pass *pass, const char *name, long repeat)
{
    json_t *record = journal_new_record(&collector->workspace);
    json_put_text(record, "name", name);
    json_put_text(record, "metric", pass->metric);
    json_put(record, "repeat", json_integer(repeat));
    json_put(record, "gives_samples", json_boolean(pass->gives_samples));
    json_array_append_new(collector->account.new_records, record);
    return record;
}

static bool describe_command(struct collector *collector, const struct job *job, const struct pass *pass,
                             json_t *record, struct invocation *invocation, struct error *err)
{
    AUTO_FREE char *run_folder = journal_path(&collector->workspace, record, "run");
    AUTO_FREE char *aside_folder = journal_path(&collector->workspace, record, "");
    strvec_extend(&invocation->environment, job->program.environment);
    if (!collector->request->backend->invoke(job, pass, run_folder, aside_folder, invocation, err))
        return false;
    json_put(record, "argv", secret_redact_words(&invocation->argv));
    json_put_text(record, "cwd", job->program.working_folder);
    json_put(record, "timeout_seconds", json_integer(timeouts_of_pass(&collector->timeouts, pass)));
    return true;
}

static void release_invocation(struct invocation *invocation)
{
    strvec_release(&invocation->argv);
    strvec_release(&invocation->environment);
}

/* So that a first run can be followed under the log's public name. A later one must leave that name to the manifest in
 * place. */
static void publish_live_log(const struct collector *collector, const json_t *record, const char *stream,
                             const char *path)
{
    struct error ignored;
    AUTO_FREE char *relative = entry_log_path(json_get_text(record, "name"), stream);
    AUTO_FREE char *public_path = workspace_path(&collector->workspace, relative);
    if (!collector->workspace.manifest && file_write(path, "", 0, &ignored))
        file_link(path, public_path, &ignored);
}

static bool run_profiler(struct collector *collector, const struct job *job, const struct pass *pass, json_t *record,
                         const struct run *run, struct process_result *result, struct error *err)
{
    const struct backend *backend = collector->request->backend;
    AUTO(release_invocation) struct invocation invocation = {0};
    if (!describe_command(collector, job, pass, record, &invocation, err))
        return false;
    publish_live_log(collector, record, "stdout", run->stdout_path);
    publish_live_log(collector, record, "stderr", run->stderr_path);
    AUTO_FREE char *progress_path = journal_path(&collector->workspace, record, "progress.log");
    struct process_spec spec = {
        .argv = &invocation.argv,
        .environment = &invocation.environment,
        .working_folder = job->program.working_folder,
        .stdout_path = run->stdout_path,
        .stderr_path = run->stderr_path,
        .timeout_seconds = json_get_double(record, "timeout_seconds"),
        .stop_signal = backend->stop_signal,
        .grace_seconds = backend->grace_seconds,
        .heartbeat_seconds = (double)collector->request->run.heartbeat_seconds,
        .label = json_get_text(record, "name"),
        .progress_path = progress_path,
    };
    collector->progress.pass_count++;
    if (!process_run(&spec, result, err)) {
        struct error ignored;
        scrub_logs(run, &ignored);
        return false;
    }
    json_put(record, "process", entry_process(&invocation.argv, spec.working_folder, result));
    AUTO_FCLOSE FILE *log = result->timed_out ? fopen(run->stderr_path, "ae") : NULL;
    if (log)
        fprintf(log, "\nTIMEOUT after %.0f seconds\n", spec.timeout_seconds);
    return true;
}

static char *absolute_location(const struct collector *collector, const json_t *record)
{
    AUTO_FREE char *relative = json_bytes(record_location(record));
    return relative ? workspace_path(&collector->workspace, relative)
                    : journal_path(&collector->workspace, record, "run");
}

static bool plan_only(struct collector *collector, const struct job *job, const struct pass *pass, json_t *record,
                      struct verdict *verdict, struct error *err)
{
    AUTO(release_invocation) struct invocation invocation = {0};
    verdict_set(verdict, pass->blocks, STATUS_PLANNED, NULL);
    record_verdict_of(collector, pass, verdict, record);
    if (pass->condition)
        json_put_text(record, "condition", pass->condition);
    return pass->role == PASS_COPY || describe_command(collector, job, pass, record, &invocation, err);
}

/* What a stopped profiler leaves can look whole, so a timeout overrules whatever else was found. */
static void overrule(const struct pass *pass, const json_t *record, const struct run *run,
                     const struct error *finishing, struct verdict *verdict)
{
    block_set usable = 0;
    BLOCK_EACH (block, pass->blocks)
        usable |= status_is_usable(verdict->blocks[block].status) ? BLOCK_BIT(block) : 0;
    if (run->process && run->process->timed_out) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED,
                    "timed out after %ld s; check that the program ends and the device is free, or raise %s",
                    json_get_long(record, "timeout_seconds", 0),
                    pass->role == PASS_CANARY ? "--preflight-timeout" : "--timeout or --block-timeout");
        usable = pass->blocks;
    } else if (finishing->kind) {
        verdict_set(verdict, usable ? usable : pass->blocks, STATUS_FAILED, "%s", finishing->message);
    } else {
        return;
    }
    BLOCK_EACH (block, usable)
        verdict->blocks[block].settled = false;
}

bool runner_run(struct collector *collector, const struct pass *pass, const char *name, long repeat, json_t **record,
                struct verdict *verdict, struct error *err)
{
    const struct backend *backend = collector->request->backend;
    struct workspace *workspace = &collector->workspace;
    struct job job = collector_job_for(collector, pass->blocks);
    *record = start_record(collector, pass, name, repeat);
    if (job.dry_run)
        return plan_only(collector, &job, pass, *record, verdict, err);

    bool copy = pass->role == PASS_COPY;
    AUTO_FREE char *run_folder = journal_path(workspace, *record, "run");
    AUTO_FREE char *stdout_path = copy ? NULL : journal_path(workspace, *record, "stdout.log");
    AUTO_FREE char *stderr_path = copy ? NULL : journal_path(workspace, *record, "stderr.log");
    struct process_result result;
    struct run run = {.stdout_path = stdout_path, .stderr_path = stderr_path, .process = copy ? NULL : &result};
    if (!journal_begin(workspace, *record, err) ||
        !(copy ? copy_into(pass->source_file, run_folder, err)
               : run_profiler(collector, &job, pass, *record, &run, &result, err)))
        return false;
    struct error finishing = {0};
    if (!copy && backend->finish && backend->finish(&job, pass, run_folder, &finishing))
        finishing.kind = ERROR_NONE;
    if (finishing.kind == ERROR_INTERRUPTED) {
        *err = finishing;
        return false;
    }

    const char *mirror = pass->role == PASS_CANARY ? COLLECTION_INTERNAL "/preflight_output" : NULL;
    if (!journal_place(workspace, *record, block_rows[block_next(pass->blocks, 0)].folder, mirror, err))
        return false;
    AUTO_FREE char *location = absolute_location(collector, *record);
    run.location = location;
    if (!judge_and_hash(collector, &job, pass, &run, *record, verdict, err))
        return false;
    overrule(pass, *record, &run, &finishing, verdict);
    record_verdict_of(collector, pass, verdict, *record);
    return reuse_stamp(collector, pass, *record, err) && journal_finish(workspace, *record, err);
}

/* Extracting can mean running the vendor's program, so it is done once, before anything is judged. */
static bool stage(const struct request *request, struct import_source *source, struct error *err)
{
    return (source->staged = scratch_new(err)) && copy_into(source->path, source->staged, err) &&
           (request->backend->finish_import(source->staged, request->environment.profiler, err) ||
            fail_within(err, "%s cannot be imported", source->path));
}

bool runner_examine(const struct request *request, struct import_source *source, struct error *err)
{
    block_set claimed = source->blocks;
    source->blocks = 0;
    if (request->backend->finish_import && !stage(request, source, err))
        return false;
    AUTO_VERDICT verdict = {0};
    const struct run run = {.location = source->staged ? source->staged : source->path,
                            .profiler = request->environment.profiler,
                            .found_in = source->found_in};
    profile_free(backend_judge(request->backend, NULL, &(struct pass){.blocks = claimed}, &run, &verdict));
    block_set usable = 0;
    BLOCK_EACH (block, claimed)
        usable |= status_is_usable(verdict.blocks[block].status) ? BLOCK_BIT(block) : 0;
    const char *reason = verdict.blocks[block_next(claimed, 0)].reason;
    block_set beyond_discovery = usable & ~BLOCK_BIT(BLOCK_DISCOVERY);
    source->blocks = beyond_discovery ? beyond_discovery : usable;
    return usable ||
           fail(err, ERROR_INPUT, "%s holds no usable data: %s", source->path, reason ? reason : "it is empty");
}

bool runner_import(struct collector *collector, const struct import_source *source, const struct pass *pass,
                   json_t **record, struct error *err)
{
    struct workspace *workspace = &collector->workspace;
    const struct block_row *first = &block_rows[block_next(pass->blocks, 0)];
    *record = start_record(collector, pass, first->id, source->repeat);
    json_put(*record, "imported", json_true());
    AUTO_FREE char *run_folder = journal_path(workspace, *record, "run");
    const char *profiler = collector->request->environment.profiler;
    if (!journal_begin(workspace, *record, err) ||
        !(source->staged ? copy_as(source->staged, run_folder, err) : copy_into(source->path, run_folder, err)) ||
        !journal_place(workspace, *record, first->folder, NULL, err))
        return false;
    AUTO_FREE char *location = absolute_location(collector, *record);
    AUTO_VERDICT verdict = {0};
    const struct run run = {.location = location, .profiler = profiler};
    if (!judge_and_hash(collector, NULL, pass, &run, *record, &verdict, err))
        return false;
    record_verdict_of(collector, pass, &verdict, *record);
    return journal_finish(workspace, *record, err);
}
