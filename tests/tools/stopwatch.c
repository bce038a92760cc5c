/* stopwatch FILE COMMAND...: runs the command and appends "wall_ms cpu_ms peak_mib" to FILE. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double to_ms(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 2;
    double start_ms = now_ms();
    pid_t child = fork();
    if (child == 0) {
        execvp(arguments[2], arguments + 2);
        perror(arguments[2]);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return 1;
    double wall_ms = now_ms() - start_ms;
    FILE *file = fopen(arguments[1], "a");
    if (!file)
        return 1;
    fprintf(file, "%.1f %.1f %.1f\n", wall_ms, to_ms(usage.ru_utime) + to_ms(usage.ru_stime),
            (double)usage.ru_maxrss / 1024);
    fclose(file);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
