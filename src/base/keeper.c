#include "base/keeper.h"

#include "base/clock.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ORPHANED_SIGNAL SIGUSR1

static void send_bytes(int descriptor, const void *bytes, size_t length)
{
    /* If this fails the reader is dead, and there is nobody left to tell. */
    UNUSED ssize_t written = write(descriptor, bytes, length);
}

static bool apply_limit(__rlimit_resource_t resource, uint64_t limit)
{
    struct rlimit current;
    if (!limit || getrlimit(resource, &current) != 0 || current.rlim_cur <= limit)
        return true;
    return setrlimit(resource, &(struct rlimit){limit, limit}) == 0;
}

static _Noreturn void become_child(const struct keeper_task *task, int failure_descriptor)
{
    bool ready = setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
    for (int stream = 0; ready && stream < 3; stream++)
        ready = task->streams[stream] == stream || dup2(task->streams[stream], stream) >= 0;
    ready = ready && (!task->working_folder || chdir(task->working_folder) == 0) &&
            apply_limit(RLIMIT_AS, task->memory_limit_bytes) && apply_limit(RLIMIT_FSIZE, task->file_limit_bytes);

    /* A shell starts background jobs with SIGINT ignored, and the child would inherit that and never stop. */
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);
    /* The child is in a background group, where writing to the terminal may otherwise suspend it. */
    signal(SIGTTOU, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (ready)
        execve(task->program, task->argv, task->environment);
    int cause = errno;
    send_bytes(failure_descriptor, &cause, sizeof(cause));
    _exit(127);
}

static void start_child(const struct keeper_task *task, struct keeper_report *report)
{
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0) {
        report->start_errno = errno;
        return;
    }
    /* The keeper has one thread, with every signal blocked, and waits for the exec in any case. posix_spawn cannot set
     * limits or the signal for a parent's death. */
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (pid == 0)
        become_child(task, failure[1]);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    report->pid = pid;
    if (pid < 0) {
        report->start_errno = errno;
        return;
    }
    close(failure[1]);
    if (read(failure[0], &report->start_errno, sizeof(report->start_errno)) <= 0)
        report->start_errno = 0;
    close(failure[0]);
}

static pid_t parse_pid(const char *digits)
{
    pid_t pid = 0;
    for (; *digits >= '0' && *digits <= '9'; digits++)
        pid = pid * 10 + (*digits - '0');
    return pid;
}

static pid_t parent_of(int proc, const char *pid_name)
{
    AUTO_CLOSE int folder = openat(proc, pid_name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    AUTO_CLOSE int file = folder < 0 ? -1 : openat(folder, "stat", O_RDONLY | O_CLOEXEC);
    char line[256] = "";
    /* "pid (name) S ppid", where the name may itself hold brackets. */
    const char *name_end = file >= 0 && read(file, line, sizeof(line) - 1) > 0 ? strrchr(line, ')') : NULL;
    return name_end && strlen(name_end) > 4 ? parse_pid(name_end + 4) : 0;
}

/* Only direct children are signalled: until we reap one, its pid cannot be given to a stranger. */
static unsigned kill_children(void)
{
    AUTO_CLOSE int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[8192];
    unsigned killed = 0;
    for (long size; proc >= 0 && (size = syscall(SYS_getdents64, proc, entries, sizeof(entries))) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            pid_t pid = parse_pid(entry->d_name);
            if (pid > 0 && parent_of(proc, entry->d_name) == getpid() && kill(pid, SIGKILL) == 0)
                killed++;
            at += entry->d_reclen;
        }
    }
    return killed;
}

/* The signal that arrived, or 0 once the deadline has passed. */
static int await_signal(double deadline)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, KEEPER_STOP_SIGNAL);
    sigaddset(&awaited, ORPHANED_SIGNAL);
    for (double left; (left = deadline - clock_seconds()) > 0;) {
        left = left < 3600 ? left : 3600;
        struct timespec wait = {(time_t)left, (long)((left - (double)(time_t)left) * 1e9)};
        int number = sigtimedwait(&awaited, NULL, &wait);
        if (number > 0)
            return number;
    }
    return 0;
}

/* Reaps what has ended; sets report->pid to 0 once the child has. Returns whether any descendant is left. */
static bool reap(struct keeper_report *report)
{
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == report->pid) {
            report->wait_status = status;
            report->pid = 0;
        }
    }
    return pid == 0;
}

/* Returns when the child has ended, or must be killed. */
static void watch_child(const struct keeper_task *task, struct keeper_report *report)
{
    double deadline = task->timeout_seconds > 0 ? clock_seconds() + task->timeout_seconds : (double)INFINITY;
    double repeat_time = INFINITY;
    while (reap(report) && report->pid) {
        bool repeats = repeat_time < deadline;
        int number = await_signal(repeats ? repeat_time : deadline);
        if (number == SIGCHLD)
            continue;
        if (number == 0 && repeats) {
            kill(-report->pid, task->stop_signal);
            repeat_time = INFINITY;
            continue;
        }
        if (number == ORPHANED_SIGNAL || report->stop_sent)
            return;
        report->timed_out = number == 0;
        report->stop_sent = true;
        kill(-report->pid, task->stop_signal);
        kill(-report->pid, SIGCONT);
        deadline = clock_seconds() + task->grace_seconds;
        repeat_time = task->repeats_stop ? clock_seconds() + 1 : (double)INFINITY;
    }
}

/* Each death hands its orphans to us, so this goes round until none is left. A process stuck in a driver, or one that
 * we may not signal, would hold us for ever; it is given up after a while. */
static void kill_descendants(struct keeper_report *report)
{
    double deadline = clock_seconds() + 10;
    if (report->pid) {
        report->kill_sent = kill(-report->pid, SIGKILL) == 0;
        report->wait_status = SIGKILL;
    }
    while (reap(report) && (kill_children() || report->pid) && await_signal(deadline))
        continue;
}

_Noreturn void keeper_main(const struct keeper_task *task)
{
    /* Its own group and name keep the keeper out of a `kill -9` aimed at the collector's. */
    setpgid(0, 0);
    prctl(PR_SET_NAME, "msopprof-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, ORPHANED_SIGNAL);
    if (getppid() != task->supervisor)
        _exit(0);

    struct keeper_report report;
    memset(&report, 0, sizeof(report));
    start_child(task, &report);
    send_bytes(task->report_descriptor, &report, sizeof(report));
    if (report.pid > 0) {
        watch_child(task, &report);
        kill_descendants(&report);
    }
    send_bytes(task->report_descriptor, &report, sizeof(report));
    _exit(0);
}
