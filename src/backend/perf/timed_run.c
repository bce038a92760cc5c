#include "backend/perf/timed_run.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_START_STATUS = 127 };

struct run_start {
    double queued_us;
    double seconds;
};

/* How long the first thread of a process has been ready with no processor free. It may have ended, if it is not
 * yet reaped. */
static double read_queued_us(pid_t process)
{
    AUTO_FREE char *path = xasprintf("/proc/%ld/schedstat", (long)process);
    AUTO_STRBUF text = {0};
    struct error ignored;
    const char *second = file_read(path, 256, &text, &ignored) ? strchr(strbuf_text(&text), ' ') : NULL;
    return second ? strtod(second, NULL) / 1e3 : (double)NAN;
}

/* The child tells when it starts the program, so that the fork is not timed; and then why, if it could not. */
static _Noreturn void become_program(const struct timed_run_spec *spec, const int go[2], int report)
{
    char byte;
    close(go[1]);
    /* `main` ignores it, and an ignored signal would outlive the exec. */
    signal(SIGXFSZ, SIG_DFL);
    if (dup2(spec->output_descriptor, STDOUT_FILENO) >= 0 && dup2(spec->error_descriptor, STDERR_FILENO) >= 0 &&
        read(go[0], &byte, 1) == 0) {
        struct run_start now = {.queued_us = read_queued_us(getpid())};
        now.seconds = clock_seconds();
        if (write(report, &now, sizeof(now)) > 0)
            execv(spec->argv[0], spec->argv);
    }
    int cause = errno;
    _exit(write(report, &cause, sizeof(cause)) > 0 ? CANNOT_START_STATUS : EXIT_FAILURE);
}

static double microseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e6 + (double)time.tv_usec;
}

static bool reap(pid_t child, struct timing *out, double *ended_seconds, int *return_code, struct error *err)
{
    siginfo_t ending;
    struct rusage usage;
    if (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0)
        return fail_errno(err, "cannot wait for the program");
    *ended_seconds = clock_seconds();
    out->queued_us = read_queued_us(child);
    if (wait4(child, NULL, 0, &usage) != child)
        return fail_errno(err, "cannot wait for the program");
    out->cpu_us = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
    out->peak_bytes = (double)usage.ru_maxrss * 1024;
    *return_code = ending.si_code == CLD_EXITED ? ending.si_status : -ending.si_status;
    return true;
}

bool timed_run(const struct timed_run_spec *spec, struct timing *out, int *return_code, struct error *err)
{
    int go[2];
    int report[2];
    if (pipe2(go, O_CLOEXEC) != 0 || pipe2(report, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot start %s", spec->argv[0]);
    AUTO_CLOSE int reports = report[0];
    /* After vfork or posix_spawn the kernel would count our own memory towards the program's peak. */
    pid_t child = fork();
    if (child == 0)
        become_program(spec, go, report[1]);
    int cause = errno;
    struct counters counters;
    if (child > 0 && spec->events)
        counters_open(&counters, spec->events, child);
    close(report[1]);
    close(go[0]);
    close(go[1]);
    struct run_start started;
    double ended = NAN;
    if (child > 0 && !reap(child, out, &ended, return_code, err))
        return false;
    if (child > 0 && spec->events)
        counters_close(&counters, spec->counts);
    if (read(reports, &started, sizeof(started)) != (ssize_t)sizeof(started) ||
        read(reports, &cause, sizeof(cause)) > 0)
        return fail(err, ERROR_ABORTED, "cannot start %s: %s", spec->argv[0], strerror(cause));
    out->wall_us = round((ended - started.seconds) * 1e7) / 10;
    out->queued_us = round(out->queued_us - started.queued_us);
    return true;
}
