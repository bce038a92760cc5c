/* After a hang: what the card says, and who holds the driver's file locks. */
#include "backend/msprof/msprof.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { SMI_TIMEOUT_SECONDS = 15, PROC_LIMIT_BYTES = 8 << 20, ANCESTOR_COUNT = 3 };

static json_t *describe_process(const struct strvec *argv, const struct process_result *result)
{
    json_t *termination = result->timed_out ? json_pack("{sb sb si}", "term_sent", result->stop_sent, "kill_sent",
                                                        result->kill_sent, "process_group", result->pid)
                                            : json_object();
    return json_pack("{so si sf ss ss si sb so si sn}", "argv", json_texts(argv), "return_code", result->return_code,
                     "elapsed_seconds", result->elapsed_seconds, "started_at",
                     clock_timestamp(result->started_epoch_seconds).text, "finished_at",
                     clock_timestamp(result->started_epoch_seconds + result->elapsed_seconds).text, "pid", result->pid,
                     "timed_out", result->timed_out, "termination", termination, "heartbeat_count", 0, "cwd");
}

static json_t *ask_card(const struct job *job, const char *folder)
{
    AUTO_FREE char *program = path_find_program("npu-smi", environment_get(job->environment, "PATH"));
    AUTO_FREE char *stdout_path = path_join(folder, "npu_smi.stdout.log");
    AUTO_FREE char *stderr_path = path_join(folder, "npu_smi.stderr.log");
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, program ? program : "npu-smi", "info", NULL);
    struct process_spec spec = {.argv = &argv,
                                .environment = job->environment,
                                .stdout_path = stdout_path,
                                .stderr_path = stderr_path,
                                .timeout_seconds = SMI_TIMEOUT_SECONDS};
    struct process_result result;
    struct error why = {.message = "npu-smi is not on PATH"};
    if (program && process_run(&spec, &result, &why))
        return describe_process(&argv, &result);
    return json_pack("{sn so}", "return_code", "reason", json_text(why.message));
}

static void add_lock_files_below(const char *root, struct strvec *out)
{
    AUTO_FREE char *pattern = xasprintf("%s/driver/lib64/{driver,common}/sink_file_mutex_*", root);
    glob_t found = {0};
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strvec_push_unique(out, found.gl_pathv[i]);
    globfree(&found);
}

static json_t *list_lock_files(const struct strvec *environment)
{
    static const char *const variables[] = {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"};
    AUTO_STRVEC paths = {0};
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
        const char *home = environment_get(environment, variables[i]);
        AUTO_FREE char *folder = home && *home ? xstrdup(home) : NULL;
        for (int level = 0; folder && level <= ANCESTOR_COUNT; level++) {
            add_lock_files_below(folder, &paths);
            AUTO_FREE char *below = STEAL(&folder);
            folder = path_parent(below);
        }
    }
    if (!paths.count)
        add_lock_files_below("/usr/local/Ascend", &paths);
    json_t *files = json_array();
    struct stat status;
    VECTOR_EACH (path, &paths)
        if (stat(*path, &status) == 0)
            json_array_append_new(files,
                                  json_pack("{so sI sI sI}", "path", json_text(*path), "inode",
                                            (json_int_t)status.st_ino, "dev_major", (json_int_t)major(status.st_dev),
                                            "dev_minor", (json_int_t)minor(status.st_dev)));
    return files;
}

/* A line is "1: [->] FLOCK ADVISORY WRITE PID MAJOR:MINOR:INODE START END", with the device in hexadecimal. */
static json_t *match_lock(const char *line, const json_t *files)
{
    AUTO_STRVEC words = {0};
    strvec_split(&words, line, " :");
    bool waiting = strvec_contains(&words, "->");
    if (words.count < 8U + waiting)
        return NULL;
    char *const *field = words.items + 1 + waiting;
    size_t index = 0;
    json_t *file = NULL;
    json_array_foreach (files, index, file) {
        if (strtol(field[4], NULL, 16) != json_get_long(file, "dev_major", -1) ||
            strtol(field[5], NULL, 16) != json_get_long(file, "dev_minor", -1) ||
            strtol(field[6], NULL, 10) != json_get_long(file, "inode", -1))
            continue;
        json_t *lock = json_copy(file);
        json_put_text(lock, "raw", line);
        json_put(lock, "waiting", json_boolean(waiting));
        json_put_text(lock, "lock_type", field[0]);
        json_put_text(lock, "mode", field[2]);
        json_put(lock, "pid", json_integer(strtol(field[3], NULL, 10)));
        return lock;
    }
    return NULL;
}

static json_t *pick_status(const char *text)
{
    static const char *const keys[] = {"Name", "State", "PPid", "Uid", "Gid", "Threads", "VmRSS", NULL};
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, text, "\n");
    json_t *status = json_object();
    VECTOR_EACH (line, &lines) {
        char *value = *line;
        const char *key = strsep(&value, ":");
        if (value && text_matches_any(key, keys))
            json_put_text(status, key, text_trim(value));
    }
    return status;
}

static void put_error(json_t *process, const char *field, const char *message)
{
    AUTO_FREE char *key = xasprintf("%s_error", field);
    json_put_text(process, key, message);
}

static void add_field(json_t *process, long pid, const char *field)
{
    AUTO_FREE char *path = xasprintf("/proc/%ld/%s", pid, field);
    AUTO_STRBUF text = {0};
    struct error why = {0};
    if (!file_read(path, PROC_LIMIT_BYTES, &text, &why)) {
        put_error(process, field, why.message);
        return;
    }
    for (size_t i = 0; i + 1 < text.length; i++)
        if (!text.data[i])
            text.data[i] = ' ';
    AUTO_FREE char *redacted = secret_redact(strbuf_text(&text));
    json_put(process, field, text_equal(field, "status") ? pick_status(redacted) : json_text(redacted));
}

static json_t *describe_holder(long pid)
{
    json_t *process = json_pack("{sI}", "pid", (json_int_t)pid);
    add_field(process, pid, "status");
    add_field(process, pid, "cmdline");
    add_field(process, pid, "wchan");
    AUTO_FREE char *link = xasprintf("/proc/%ld/cwd", pid);
    char folder[PATH_MAX] = {0};
    if (readlink(link, folder, sizeof(folder) - 1) < 0)
        put_error(process, "cwd", strerror(errno));
    else
        json_put_text(process, "cwd", folder);
    return process;
}

static json_t *find_lock_holders(const struct strvec *environment)
{
    json_t *files = list_lock_files(environment);
    json_t *locks = json_array();
    json_t *processes = json_array();
    AUTO_STRBUF table = {0};
    AUTO_STRVEC lines = {0};
    AUTO_STRVEC pids = {0};
    struct error why = {0};
    bool readable = file_read("/proc/locks", PROC_LIMIT_BYTES, &table, &why);
    strvec_split(&lines, strbuf_text(&table), "\n");
    VECTOR_EACH (line, &lines) {
        json_t *lock = match_lock(*line, files);
        long pid = json_get_long(lock, "pid", -1);
        AUTO_FREE char *name = xasprintf("%ld", pid);
        if (pid > 0 && !strvec_contains(&pids, name)) {
            strvec_push(&pids, name);
            json_array_append_new(processes, describe_holder(pid));
        }
        if (lock)
            json_array_append_new(locks, lock);
    }
    return json_pack("{so so so so sI}", "candidate_lock_files", files, "matched_locks", locks, "processes", processes,
                     "proc_locks_error", json_text(readable ? NULL : why.message), "proc_locks_line_count",
                     (json_int_t)lines.count);
}

static void list_log(const struct job *job, const char *folder, const char *stream, json_t *files)
{
    const char *relative = path_below(job->output_root, folder);
    AUTO_FREE char *key = xasprintf("npu_smi_%s", stream);
    json_put(files, key, json_textf("%s/npu_smi.%s.log", relative ? relative : folder, stream));
}

void msprof_diagnose(const struct job *job, const char *folder, json_t *record)
{
    json_put(record, "npu_smi", ask_card(job, folder));
    json_put(record, "ascend_file_locks", find_lock_holders(job->environment));
    list_log(job, folder, "stdout", json_object_get(record, "files"));
    list_log(job, folder, "stderr", json_object_get(record, "files"));
}
