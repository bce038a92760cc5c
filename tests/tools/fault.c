/* fault KIND N ACTION REPORT COMMAND...: runs the command and acts at its Nth system call of one kind.
 *
 * KIND    write, rename, close (of a file open for writing), create (files, folders, links), or step: any of those, a
 *         removal, or the start of or wait for a child
 * ACTION  fail (EIO), full (ENOSPC, for this and every later write or create), KILL, TERM, INT or HUP
 * REPORT  gets the number of calls seen, then the one acted on, if any. N = 0 only counts
 *
 * It traces, because a preloaded library would not see the writes that stdio makes. Only the command's first thread is
 * traced, not its children. The exit status is the command's, or 128 + its signal. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITE = 1, RENAME = 2, CLOSE = 4, CREATE = 8, OTHER_STEP = 16, TOOL_FAILED = 125 };

struct call {
    long number;
    const char *name;
    int kind;
};

#define CALL(name, kind)                                                                                               \
    {                                                                                                                  \
        SYS_##name, #name, kind                                                                                        \
    }
static const struct call calls[] = {
    CALL(write, WRITE),      CALL(writev, WRITE),     CALL(pwrite64, WRITE),   CALL(fsync, WRITE),
    CALL(fdatasync, WRITE),  CALL(renameat, RENAME),  CALL(renameat2, RENAME), CALL(close, CLOSE),
    CALL(openat, CREATE),    CALL(mkdirat, CREATE),   CALL(linkat, CREATE),    CALL(unlinkat, OTHER_STEP),
    CALL(clone, OTHER_STEP), CALL(ppoll, OTHER_STEP), CALL(wait4, OTHER_STEP),
#ifdef __x86_64__
    CALL(rename, RENAME),    CALL(mkdir, CREATE),     CALL(link, CREATE),      CALL(unlink, OTHER_STEP),
    CALL(rmdir, OTHER_STEP),
#endif
};

struct plan {
    int kinds;
    long target;
    int signal_number;
    int errno_value;
    long seen;
    char acted_on[PATH_MAX + 32];
};

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "fault: %s: %s\n", what, strerror(errno));
    exit(TOOL_FAILED);
}

/* At entry this cancels the call; at exit it sets the result. */
static void rewrite_call(pid_t pid, bool at_entry, int errno_value)
{
    struct user_regs_struct registers;
    struct iovec all = {&registers, sizeof(registers)};
    require(ptrace(PTRACE_GETREGSET, pid, NT_PRSTATUS, &all) == 0, "read registers");
#ifdef __x86_64__
    if (at_entry)
        registers.orig_rax = -1ULL;
    else
        registers.rax = -(unsigned long long)errno_value;
#else
    int none = -1;
    if (at_entry)
        require(ptrace(PTRACE_SETREGSET, pid, NT_ARM_SYSTEM_CALL, &(struct iovec){&none, sizeof(none)}) == 0, "cancel");
    else
        registers.regs[0] = -(unsigned long long)errno_value;
#endif
    require(ptrace(PTRACE_SETREGSET, pid, NT_PRSTATUS, &all) == 0, "write registers");
}

/* The mode of a link in /proc/PID/fd tells how the file was opened. */
static bool is_written_file(pid_t pid, int descriptor, char path[PATH_MAX])
{
    char link[64];
    snprintf(link, sizeof(link), "/proc/%d/fd/%d", pid, descriptor);
    struct stat how;
    struct stat what;
    return lstat(link, &how) == 0 && (how.st_mode & S_IWUSR) && stat(link, &what) == 0 && S_ISREG(what.st_mode) &&
           descriptor > STDERR_FILENO && readlink(link, path, PATH_MAX - 1) > 0;
}

static const struct call *identify(pid_t pid, const struct __ptrace_syscall_info *info, char path[PATH_MAX])
{
    for (const struct call *call = calls; call < calls + sizeof(calls) / sizeof(*calls); call++) {
        if (call->number != (long)info->entry.nr)
            continue;
        if (call->kind == WRITE || call->kind == CLOSE)
            return is_written_file(pid, (int)info->entry.args[0], path) ? call : NULL;
        return call->number != SYS_openat || (info->entry.args[2] & O_CREAT) ? call : NULL;
    }
    return NULL;
}

/* Returns the errno that the call is to fail with, or 0. */
static int enter_call(pid_t pid, const struct __ptrace_syscall_info *info, struct plan *plan)
{
    char path[PATH_MAX] = "";
    const struct call *call = identify(pid, info, path);
    if (!call)
        return 0;
    bool chosen = (call->kind & plan->kinds) && ++plan->seen == plan->target;
    bool disk_full = *plan->acted_on && plan->errno_value == ENOSPC && (call->kind & (WRITE | CREATE));
    if (chosen)
        snprintf(plan->acted_on, sizeof(plan->acted_on), "%s %s", call->name, path);
    if (!chosen && !disk_full)
        return 0;
    if (plan->signal_number)
        kill(pid, plan->signal_number);
    else if (call->kind != CLOSE) /* Linux releases the descriptor even when close fails. */
        rewrite_call(pid, true, 0);
    return plan->errno_value;
}

/* Returns the wait status. */
static int trace(pid_t pid, struct plan *plan)
{
    int status = 0;
    require(waitpid(pid, &status, 0) == pid, "wait");
    if (!WIFSTOPPED(status))
        return status;
    require(ptrace(PTRACE_SETOPTIONS, pid, 0, PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL) == 0,
            "set options");
    int pending_errno = 0;
    for (long forwarded = 0;;) {
        /* Letting go early is quicker, and lets LeakSanitizer, which itself traces, check the error path. */
        bool finished = *plan->acted_on && !pending_errno && plan->errno_value != ENOSPC;
        ptrace(finished ? PTRACE_DETACH : PTRACE_SYSCALL, pid, 0, forwarded);
        require(waitpid(pid, &status, 0) == pid, "wait");
        if (!WIFSTOPPED(status))
            return status;
        forwarded = (WSTOPSIG(status) & 0x7f) == SIGTRAP ? 0 : WSTOPSIG(status);
        struct __ptrace_syscall_info info = {0};
        require(ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof(info), &info) > 0, "read the call (needs Linux 5.3)");
        if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
            pending_errno = enter_call(pid, &info, plan);
        } else if (info.op == PTRACE_SYSCALL_INFO_EXIT && pending_errno) {
            rewrite_call(pid, false, pending_errno);
            pending_errno = 0;
        }
    }
}

struct word {
    const char *text;
    int value;
};

static int look_up(const struct word *words, const char *text)
{
    while (words->text && strcmp(words->text, text) != 0)
        words++;
    return words->value;
}

int main(int count, char **arguments)
{
    static const struct word kinds[] = {{"write", WRITE},   {"rename", RENAME}, {"close", CLOSE},
                                        {"create", CREATE}, {"step", ~0},       {0}};
    static const struct word signals[] = {{"KILL", SIGKILL}, {"TERM", SIGTERM}, {"INT", SIGINT}, {"HUP", SIGHUP}, {0}};
    static const struct word failures[] = {{"fail", EIO}, {"full", ENOSPC}, {0}};
    errno = EINVAL;
    require(count > 5, "usage: fault KIND N ACTION REPORT COMMAND...");
    struct plan plan = {
        .kinds = look_up(kinds, arguments[1]),
        .target = strtol(arguments[2], NULL, 10),
        .signal_number = look_up(signals, arguments[3]),
        .errno_value = look_up(failures, arguments[3]),
    };
    require(plan.kinds && (plan.signal_number || plan.errno_value), "unknown KIND or ACTION");

    pid_t pid = fork();
    require(pid >= 0, "fork");
    if (pid == 0) {
        /* A background job or nohup would have left them ignored. */
        signal(SIGINT, SIG_DFL);
        signal(SIGHUP, SIG_DFL);
        require(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0, "ptrace");
        execvp(arguments[5], arguments + 5);
        require(false, arguments[5]);
    }
    int status = trace(pid, &plan);
    FILE *report = fopen(arguments[4], "w");
    require(report && fprintf(report, "%ld %s\n", plan.seen, plan.acted_on) > 0 && fclose(report) == 0, arguments[4]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
