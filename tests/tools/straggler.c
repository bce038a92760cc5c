/* straggler PID_FILE hang|exit: leaves three descendants that are hard to end, writes their pids and its own to
 * PID_FILE, then waits or exits. All three ignore signals and keep our output open: one stays in the process group, one
 * starts a session, and one is also orphaned by a double fork. Each gives up after two minutes. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void linger(void)
{
    alarm(120);
    for (;;)
        pause();
}

static void leave_one(int pids, bool new_session, bool orphaned)
{
    if (fork() != 0)
        return;
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (new_session)
        setsid();
    if (orphaned && fork() != 0)
        _exit(0);
    pid_t pid = getpid();
    if (write(pids, &pid, sizeof(pid)) < 0)
        _exit(1);
    linger();
}

int main(int count, char **arguments)
{
    int channel[2];
    char aside[4096];
    if (count != 3 || pipe(channel) != 0)
        return 2;
    leave_one(channel[1], false, false);
    leave_one(channel[1], true, false);
    leave_one(channel[1], true, true);
    pid_t pids[3];
    for (int i = 0; i < 3; i++)
        if (read(channel[0], &pids[i], sizeof(*pids)) != sizeof(*pids))
            return 1;
    snprintf(aside, sizeof(aside), "%s.new", arguments[1]);
    FILE *file = fopen(aside, "w");
    if (!file || fprintf(file, "%d %d %d %d\n", pids[0], pids[1], pids[2], getpid()) < 0 || fclose(file) != 0 ||
        rename(aside, arguments[1]) != 0)
        return 1;
    if (strcmp(arguments[2], "hang") == 0)
        linger();
    return 0;
}
