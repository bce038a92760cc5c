#include "base/process.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/keeper.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CAPTURE_LIMIT_BYTES = 64 << 20, PRINTED_LIMIT_BYTES = 256 << 20, TIMEOUT_RETURN_CODE = 124 };

const char PROCESS_INHERIT[] = "(inherit)";

struct process {
    pid_t keeper;
    int report_descriptor;
    double started_seconds;
    double timeout_seconds;
    double heartbeat_seconds;
    double start_seconds;
    bool (*has_started)(const char *subject);
    const char *start_subject;
    char *label;
    char *progress_path;
    struct process_result result;
};

static const int interrupting_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[ARRAY_SIZE(interrupting_signals)];
static volatile sig_atomic_t caught_signal;
static unsigned live_count;

static void note_signal(int number)
{
    caught_signal = number;
}

/* Signals are caught only while a child lives. At other times dying at once is safe, and quicker. */
static void count_child(bool started)
{
    if (started ? live_count++ > 0 : --live_count > 0)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(interrupting_signals); i++) {
        int number = interrupting_signals[i];
        sigaction(number, started ? NULL : &earlier_actions[i], started ? &earlier_actions[i] : NULL);
        bool under_nohup = number == SIGHUP && earlier_actions[i].sa_handler == SIG_IGN;
        if (started && !under_nohup)
            sigaction(number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

int process_interrupt_signal(void)
{
    return caught_signal;
}

static bool fail_interrupted(struct error *err)
{
    return fail(err, ERROR_INTERRUPTED, "interrupted (%s)", strsignal(caught_signal));
}

/* On ext4, closing a file that was truncated starts writing all of it to disk. An empty one is spared that. */
static int open_log(const char *path)
{
    struct stat status;
    int emptying = stat(path, &status) == 0 && status.st_size == 0 ? 0 : O_TRUNC;
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | emptying, 0644);
}

static int open_output(const char *path, int own_stream, struct error *err)
{
    int descriptor =
        path == PROCESS_INHERIT ? fcntl(own_stream, F_DUPFD_CLOEXEC, 3) : open_log(path ? path : "/dev/null");
    if (descriptor < 0)
        error_set_errno(err, "cannot write %s", path ? path : "/dev/null");
    return descriptor;
}

static bool read_report(const struct process *process, struct keeper_report *report)
{
    return read(process->report_descriptor, report, sizeof(*report)) == (ssize_t)sizeof(*report);
}

static bool fork_keeper(struct keeper_task *task, struct process *process, struct error *err)
{
    int channel[2];
    if (pipe2(channel, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot start %s", task->program);
    task->report_descriptor = channel[1];
    task->supervisor = getpid();
    /* Were it inherited as ignored, the kernel would reap the child and drop its status. */
    signal(SIGCHLD, SIG_DFL);

    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    process->keeper = fork();
    if (process->keeper == 0)
        keeper_main(task);
    if (process->keeper > 0)
        count_child(true);
    else
        error_set_errno(err, "cannot start %s", task->program);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    close(channel[1]);
    process->report_descriptor = channel[0];
    return process->keeper > 0;
}

/* `captured` holds descriptors that replace the spec's two output paths, or -1. */
static bool start(const struct process_spec *spec, const int captured[2], struct process **out, struct error *err)
{
    if (caught_signal)
        return fail_interrupted(err);
    const char *name = spec->argv->items[0];
    const char *search = spec->environment ? environment_get(spec->environment, "PATH") : getenv("PATH");
    AUTO_FREE char *program = strchr(name, '/') ? xstrdup(name) : path_find_program(name, search);
    if (!program)
        return fail(err, ERROR_INPUT, "cannot run %s: it is not on PATH; install it or give its full path", name);
    if (spec->working_folder && !path_is_folder(spec->working_folder))
        return fail(err, ERROR_INPUT, "cannot run %s: its working folder %s does not exist; create it", name,
                    spec->working_folder);

    bool one_log = spec->stdout_path != PROCESS_INHERIT && text_equal(spec->stdout_path, spec->stderr_path);
    AUTO_CLOSE int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int output = open_output(spec->stdout_path, STDOUT_FILENO, err);
    AUTO_CLOSE int errors = one_log ? -1 : open_output(spec->stderr_path, STDERR_FILENO, err);
    if (output < 0 || (!one_log && errors < 0))
        return false;
    int error_log = one_log ? output : errors;
    struct keeper_task task = {
        .program = program,
        .argv = spec->argv->items,
        .environment = spec->environment ? spec->environment->items : environ,
        .working_folder = spec->working_folder,
        .streams = {input, captured[0] >= 0 ? captured[0] : output, captured[1] >= 0 ? captured[1] : error_log},
        .timeout_seconds = spec->timeout_seconds,
        .memory_limit_bytes = spec->memory_limit_bytes,
        .file_limit_bytes = spec->file_limit_bytes,
        .stop_signal = spec->stop_signal ? spec->stop_signal : SIGTERM,
        .repeats_stop = spec->repeats_stop,
        .grace_seconds = spec->grace_seconds > 0 ? spec->grace_seconds : 3,
    };

    struct process *process = xmalloc(sizeof(*process));
    *process = (struct process){
        .report_descriptor = -1,
        .started_seconds = clock_seconds(),
        .timeout_seconds = spec->timeout_seconds,
        .heartbeat_seconds = spec->heartbeat_seconds,
        .start_seconds = spec->start_seconds,
        .has_started = spec->has_started,
        .start_subject = spec->start_subject,
        .label = xstrdup(spec->label ? spec->label : path_name(name)),
        .progress_path = spec->progress_path ? xstrdup(spec->progress_path) : NULL,
        .result.started_epoch_seconds = clock_epoch_seconds(),
    };
    struct keeper_report report = {.start_errno = ECHILD};
    bool forked = fork_keeper(&task, process, err);
    if (forked && read_report(process, &report) && !report.start_errno) {
        process->result.pid = report.pid;
        *out = process;
        return true;
    }
    process_free(process);
    errno = report.start_errno;
    return forked && fail_errno(err, "cannot run %s", program);
}

bool process_start(const struct process_spec *spec, struct process **out, struct error *err)
{
    return start(spec, (const int[]){-1, -1}, out, err);
}

int process_end_descriptor(const struct process *process)
{
    return process->report_descriptor;
}

void process_ask_to_stop(const struct process *process)
{
    kill(process->keeper, KEEPER_STOP_SIGNAL);
}

void process_free(struct process *process)
{
    if (!process)
        return;
    if (process->keeper > 0) {
        kill(process->keeper, KEEPER_STOP_SIGNAL);
        waitpid(process->keeper, NULL, 0);
        count_child(false);
    }
    auto_close(&process->report_descriptor);
    free(process->label);
    free(process->progress_path);
    free(process);
}

/* Beats if one is due. Returns the seconds until the next. */
static double keep_heartbeat(struct process *process)
{
    if (process->heartbeat_seconds <= 0)
        return INFINITY;
    double elapsed = clock_seconds() - process->started_seconds;
    if (elapsed >= (process->result.heartbeat_count + 1) * process->heartbeat_seconds) {
        process->result.heartbeat_count = (unsigned)(elapsed / process->heartbeat_seconds);
        AUTO_STRBUF line = {0};
        strbuf_format(&line, "%s: pid %d still running after %.0f s", process->label, process->result.pid, elapsed);
        if (process->timeout_seconds > 0)
            strbuf_format(&line, " (limit %.0f s)", process->timeout_seconds);
        message_waiting("%s", line.data);
        AUTO_FCLOSE FILE *log = process->progress_path ? fopen(process->progress_path, "ae") : NULL;
        if (log)
            fprintf(log, "%s\n", line.data);
    }
    return (process->result.heartbeat_count + 1) * process->heartbeat_seconds - elapsed;
}

/* Stops a child that is due to have started and has not. Returns the seconds until it is due. */
static double check_start(struct process *process)
{
    if (process->start_seconds <= 0)
        return INFINITY;
    double left = process->started_seconds + process->start_seconds - clock_seconds();
    if (left > 0)
        return left;
    process->start_seconds = 0;
    process->result.never_started = !process->has_started(process->start_subject);
    if (process->result.never_started)
        kill(process->keeper, KEEPER_STOP_SIGNAL);
    return INFINITY;
}

static void collect_result(const struct process *process, struct process_result *result)
{
    /* A keeper that was killed takes its child with it. */
    struct keeper_report report = {.wait_status = SIGKILL};
    read_report(process, &report);
    *result = process->result;
    result->elapsed_seconds = clock_seconds() - process->started_seconds;
    result->never_started &= report.stop_sent;
    result->timed_out = report.timed_out || result->never_started;
    result->stop_sent = report.stop_sent;
    result->kill_sent = report.kill_sent;
    result->return_code = result->timed_out               ? TIMEOUT_RETURN_CODE
                          : WIFEXITED(report.wait_status) ? WEXITSTATUS(report.wait_status)
                                                          : -WTERMSIG(report.wait_status);
}

/* The index of a slot whose keeper has reported, or `slot_count` after a signal. */
static size_t await_report(struct process **slots, size_t slot_count)
{
    AUTO_FREE struct pollfd *waits = xcalloc(slot_count, sizeof(*waits));
    sigset_t blocked;
    sigset_t earlier;
    sigemptyset(&blocked);
    for (size_t i = 0; i < ARRAY_SIZE(interrupting_signals); i++)
        sigaddset(&blocked, interrupting_signals[i]);
    /* Blocked outside ppoll, so that none slips in between the test of the flag and the wait. */
    pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
    size_t ready = slot_count;
    while (ready == slot_count && !caught_signal) {
        double pause = 3600;
        for (size_t i = 0; i < slot_count; i++) {
            waits[i] = (struct pollfd){slots[i] ? slots[i]->report_descriptor : -1, POLLIN, 0};
            pause = slots[i] ? fmin(pause, fmin(keep_heartbeat(slots[i]), check_start(slots[i]))) : pause;
        }
        ppoll(waits, slot_count, &(struct timespec){(time_t)pause, (long)(fmod(pause, 1) * 1e9)}, &earlier);
        for (ready = 0; ready < slot_count && !waits[ready].revents;)
            ready++;
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return ready;
}

bool process_wait_any(struct process **slots, size_t slot_count, size_t *index, struct process_result *result,
                      struct error *err)
{
    *index = await_report(slots, slot_count);
    if (*index < slot_count) {
        collect_result(slots[*index], result);
        process_free(STEAL(&slots[*index]));
    }
    if (!caught_signal)
        return true;

    /* All are asked at once, and all have their grace period, before any is waited for. */
    for (size_t i = 0; i < slot_count; i++)
        if (slots[i])
            kill(slots[i]->keeper, KEEPER_STOP_SIGNAL);
    for (size_t i = 0; i < slot_count; i++) {
        struct keeper_report ignored;
        if (slots[i])
            read_report(slots[i], &ignored);
        process_free(STEAL(&slots[i]));
    }
    return fail_interrupted(err);
}

bool process_run(const struct process_spec *spec, struct process_result *result, struct error *err)
{
    return process_capture(spec, result, NULL, NULL, err);
}

bool process_run_logged(const struct process_spec *spec, struct process_result *result, struct error *err)
{
    bool ran = process_run(spec, result, err) &&
               (!spec->printed || file_read(spec->stdout_path, PRINTED_LIMIT_BYTES, spec->printed, err));
    struct error later;
    return secret_scrub_log(spec->stdout_path, ran ? err : &later) &&
           secret_scrub_log(spec->stderr_path, ran ? err : &later) && ran;
}

static bool read_captured(int descriptor, const char *name, struct strbuf *out, struct error *err)
{
    if (!out)
        return true;
    AUTO_FREE char *subject = xasprintf("the output of %s", name);
    lseek(descriptor, 0, SEEK_SET);
    return file_read_descriptor(descriptor, subject, CAPTURE_LIMIT_BYTES, out, err);
}

bool process_capture(const struct process_spec *spec, struct process_result *result, struct strbuf *out,
                     struct strbuf *errors, struct error *err)
{
    const char *name = spec->argv->items[0];
    AUTO_CLOSE int out_file = out ? memfd_create("stdout", MFD_CLOEXEC) : -1;
    AUTO_CLOSE int errors_file = errors ? memfd_create("stderr", MFD_CLOEXEC) : -1;
    if ((out && out_file < 0) || (errors && errors_file < 0))
        return fail_errno(err, "cannot capture the output of %s", name);
    struct process *process = NULL;
    size_t index = 0;
    return start(spec, (const int[]){out_file, errors_file}, &process, err) &&
           process_wait_any(&process, 1, &index, result, err) && read_captured(out_file, name, out, err) &&
           read_captured(errors_file, name, errors, err);
}

char *process_describe_end(const struct process_result *result)
{
    if (result->timed_out)
        return xasprintf("timed out after %.0f s", result->elapsed_seconds);
    if (result->return_code < 0)
        return xasprintf("was killed by signal %d (%s)", -result->return_code, strsignal(-result->return_code));
    return xasprintf("exited with status %d", result->return_code);
}
