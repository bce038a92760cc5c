#include "double.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct options {
    const char *output;
    const char *group;
    bool ai_core;
    char **program;
};

static volatile pid_t child;

bool has_fault(const char *name)
{
    const char *fault = getenv("DOUBLE_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void refuse(const char *option, const char *why, const char *value)
{
    printf("[ERROR] Argument %s%s%s\n", option, why, value);
    exit(255);
}

static const char *value_of(const char *word, const char *option)
{
    size_t length = strlen(option);
    return strncmp(word, option, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

static struct options parse(char **words)
{
    struct options options = {".", "PipeUtilization", true, NULL};
    for (; *words && **words == '-'; words++) {
        if (value_of(*words, "--output"))
            options.output = value_of(*words, "--output");
        else if (value_of(*words, "--aic-metrics"))
            options.group = value_of(*words, "--aic-metrics");
        else if (value_of(*words, "--ai-core"))
            options.ai_core = strcmp(*words, "--ai-core=on") == 0;
        else if (strcmp(*words, "--task-time=on") != 0 && strcmp(*words, "--aic-mode=task-based") != 0)
            refuse(*words, ": invalid value:", "");
    }
    char **kept = options.program = words;
    for (; *words; words++)
        if (**words)
            *kept++ = *words;
    *kept = NULL;
    const char *lacked = getenv("DOUBLE_LACKS");
    if (!group_is_known(options.group) || (lacked && strcmp(lacked, options.group) == 0))
        refuse("--aic-metrics", ": invalid value:", options.group);
    struct stat status;
    mkdir(options.output, 0750);
    if (strpbrk(options.output, "\"'\\%<>|&$;`") || stat(options.output, &status) != 0)
        refuse("--output", ": invalid value:", options.output);
    if (status.st_mode & S_IWGRP)
        refuse("--output=", options.output, " is writable by groups.");
    return options;
}

static void record_call(char **words)
{
    const char *path = getenv("DOUBLE_CALLS");
    FILE *calls = path ? fopen(path, "ae") : NULL;
    for (; calls && *words; words++)
        fprintf(calls, "%s%c", *words, words[1] ? ' ' : '\n');
    if (calls)
        fclose(calls);
}

static void pass_on(int signal_number)
{
    if (child > 0)
        kill(child, signal_number);
}

static void run_program(char **words)
{
    fflush(stdout);
    signal(SIGINT, pass_on);
    child = fork();
    if (!child) {
        execvp(words[0], words);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    child = 0;
    if (status)
        printf("[WARNING] An exception has occurred in process App, return code: %s.\n",
               strerror(WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
}

static int export_all(FILE *launches, const struct options *options)
{
    if (ungetc(getc(launches), launches) == EOF) {
        puts("[ERROR] Failed to find profiling data\n[ERROR] Running profiling failed.");
        return 255;
    }
    char folder[4200];
    bool more = true;
    for (int device = 0; more; device++) {
        snprintf(folder, sizeof(folder), "%s/PROF_000001_2026010100000000%d_%08dABCDEFGH", options->output, device % 10,
                 getpid());
        more = export_process(launches, folder, device, options->ai_core ? options->group : NULL);
    }
    if (has_fault("no-exporter")) {
        puts("[WARNING] No analysis script found");
        return 0;
    }
    if (has_fault("exporter"))
        puts("[WARNING] An exception has occurred in process Export, return code: Operation not permitted.");
    printf("[INFO] Export all data in %s done.\n[INFO] Profiling finished.\n", strrchr(folder, '/') + 1);
    printf("[INFO] Process profiling data complete. Data is saved in %s\n", folder);
    return 0;
}

int main(int count, char **words)
{
    if (count < 2 || strcmp(words[1], "--help") == 0) {
        puts(
            "Usage: msprof [--options] <app> [app arguments]\n  --output\n  --task-time\n  --ai-core\n  --aic-metrics");
        return 0;
    }
    record_call(words + 1);
    struct options options = parse(words + 1);
    if (!options.program[0])
        refuse("--application", ": expected one argument", "");
    FILE *launches = tmpfile();
    char path[64];
    snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), fileno(launches));
    setenv("DOUBLE_LAUNCH_FILE", path, 1);
    puts("[INFO] Start profiling...");
    run_program(options.program);
    return export_all(launches, &options);
}
