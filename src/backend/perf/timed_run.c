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

/* On a busy machine, a thread that loses its processor or wakes up may wait about this long for one. */
static const double TURN_US = 10e3;

struct first_thread {
    double ran_us;
    double queued_us; /* it was ready, with no processor free */
};

struct run_start {
    double queued_us;
    double seconds;
};

struct run_end {
    double seconds;
    struct first_thread first;
    struct rusage usage;
};

/* The process may have ended, if it is not yet reaped. */
static struct first_thread read_first_thread(pid_t process)
{
    AUTO_FREE char *path = xasprintf("/proc/%ld/schedstat", (long)process);
    AUTO_STRBUF text = {0};
    struct error ignored;
    const char *second = file_read(path, 256, &text, &ignored) ? strchr(strbuf_text(&text), ' ') : NULL;
    if (!second)
        return (struct first_thread){NAN, NAN};
    return (struct first_thread){strtod(text.data, NULL) / 1e3, strtod(second, NULL) / 1e3};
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
        struct run_start now = {.queued_us = read_first_thread(getpid()).queued_us};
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

static bool reap(pid_t child, struct run_end *out, int *return_code, struct error *err)
{
    siginfo_t ending;
    if (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0)
        return fail_errno(err, "cannot wait for the program");
    out->seconds = clock_seconds();
    out->first = read_first_thread(child);
    if (wait4(child, NULL, 0, &out->usage) != child)
        return fail_errno(err, "cannot wait for the program");
    *return_code = ending.si_code == CLD_EXITED ? ending.si_status : -ending.si_status;
    return true;
}

static struct timing timing_between(const struct run_start *start, const struct run_end *end)
{
    struct timing run = {.wall_us = round((end->seconds - start->seconds) * 1e7) / 10,
                         .cpu_us = microseconds(end->usage.ru_utime) + microseconds(end->usage.ru_stime),
                         .queued_us = round(end->first.queued_us - start->queued_us),
                         .peak_bytes = (double)end->usage.ru_maxrss * 1024};
    /* Linux does not tell how long the other threads and the children queued, but only how often they could have. */
    bool others_worked = end->first.ran_us < 0.9 * run.cpu_us;
    double may_have_queued_us = others_worked ? TURN_US * (double)(end->usage.ru_nvcsw + end->usage.ru_nivcsw) : 0;
    double rest_us = round(run.wall_us - run.cpu_us - run.queued_us);
    run.asleep_us = rest_us <= may_have_queued_us ? 0 : rest_us;
    return run;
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
    struct run_end ended = {0};
    if (child > 0 && !reap(child, &ended, return_code, err))
        return false;
    if (child > 0 && spec->events)
        counters_close(&counters, spec->counts);
    if (read(reports, &started, sizeof(started)) != (ssize_t)sizeof(started) ||
        read(reports, &cause, sizeof(cause)) > 0)
        return fail(err, ERROR_ABORTED, "cannot start %s: %s", spec->argv[0], strerror(cause));
    *out = timing_between(&started, &ended);
    return true;
}
