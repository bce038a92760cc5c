/* One run: the application, the choice of launches, and the layout of what is written. */
#include "double.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DEVICE_LIMIT = 32, LAUNCH_LIMIT = 100000, ANALYSED_PER_KERNEL = 1000 };

static volatile sig_atomic_t interrupted;
static struct launch launches[LAUNCH_LIMIT];
static int launch_total;
static int captured_on[DEVICE_LIMIT];

static void note_interrupt(int number)
{
    (void)number;
    interrupted++;
}

static enum chip choose_chip(void)
{
    const char *name = variable("DOUBLE_CHIP", NULL);
    if (!name)
        return variable("DOUBLE_REPLAY", NULL) ? recorded_chip(variable("DOUBLE_REPLAY", "")) : CHIP_A2;
    settings.is_310b = strcmp(name, "310b") == 0;
    if (settings.is_310b)
        return CHIP_310P;
    const char *const names[] = {"310p", "a2", "950", "", "none", "unsupported"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum chip)(1U << i);
    fprintf(stderr, "unknown DOUBLE_CHIP %s\n", name);
    exit(98);
}

static void record_call(char **words)
{
    for (char **word = words; *word; word++)
        if (list_has("--help --version", ' ', *word) && !word[1])
            return;
    FILE *file = variable("DOUBLE_CALLS", NULL) ? fopen(variable("DOUBLE_CALLS", ""), "ae") : NULL;
    if (!file)
        return;
    for (; *words; words++)
        fprintf(file, "%s%c", *words, words[1] ? ' ' : '\n');
    fclose(file);
}

static void dawdle(void)
{
    long sleep_ms = number_variable("DOUBLE_SLEEP_MS", 0);
    if (sleep_ms)
        nanosleep(&(struct timespec){sleep_ms / 1000, sleep_ms % 1000 * 1000000}, NULL);
    while (fault("hang-deaf") || (fault("hang") && !interrupted) || (fault("swallows-interrupt") && interrupted < 2))
        usleep(100000);
}

/* Returns the wait status. The launch file lives in memory, so that a killed run leaves nothing behind. */
static int run_application(int launch_descriptor)
{
    setenv("DOUBLE_LAUNCH_FILE", text_of("/proc/%d/fd/%d", getpid(), launch_descriptor), 1);
    pid_t child = fork();
    if (child == 0) {
        execvp(settings.application[0], settings.application);
        dprintf(STDOUT_FILENO, "[ERROR] posix_spawnp failed\n");
        _exit(127);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    dawdle();
    return fault("app-exit") ? 3 << 8 : status;
}

static void report_application(int status)
{
    if (settings.times_out) {
        say("INFO", "The timeout has reached and the application will be forcibly killed.");
        interrupted = 1;
    }
    if (fault("launcher-fails") && asked("TimelineDetail"))
        puts("[WARN] <Launch> Child process exited with status 256");
    if (fault("no-snapshot") && !settings.replays_application)
        puts("[ERROR] <CreateSnapshot> failed to create memory snapshot for 0x12c0c0000000 ret=207001");
    if (interrupted)
        say("WARN", "Child process exited with status 2, The process is manually stopped.");
    if (interrupted || !status) {
        say("INFO", "Profiling running finished. All task success.");
        return;
    }
    if (settings.old_release)
        say("WARN", "Child process exited with status %d", status);
    else if (WIFEXITED(status))
        say("WARN", "Child process exited with return value %d", WEXITSTATUS(status));
    else
        say("WARN", "Child process killed by signal %d", WTERMSIG(status));
    say("ERROR", "Get profiling data failed.");
}

static bool is_selected(const char *symbol)
{
    if (!settings.kernel_name)
        return true;
    char *rest = (char *)text_of("%s", settings.kernel_name);
    for (const char *name = NULL; (name = strsep(&rest, "|"));)
        if (*name && (strncmp(symbol, name, strlen(name)) == 0 || fnmatch(name, symbol, 0) == 0))
            return true;
    if (!fault("silent-skips"))
        say("INFO", "Kernel %s skipped: not selected via --kernel-name.", symbol);
    return false;
}

static void consider_launch(char *line)
{
    static long seen;
    struct launch launch = {.type = "vector", .duration_us = 16.5, .block_dim = BLOCK_DIM, .lines = !fault("no-lines")};
    const char *word = strtok(line, " \n");
    if (word && strlen(word) >= 255)
        word = text_of("%.72s_%zu", word, strlen(word) * 2654435761U);
    if (!word || seen++ < settings.launch_skip || !is_selected(word))
        return;
    snprintf(launch.symbol, sizeof(launch.symbol), "%s", word);
    if ((word = strtok(NULL, " \n")))
        launch.duration_us = strtod(word, NULL);
    while ((word = strtok(NULL, " \n"))) {
        if (list_has("vector cube mix", ' ', word))
            snprintf(launch.type, sizeof(launch.type), "%s", word);
        else if (strcmp(word, "simt") == 0)
            launch.simt = settings.chip == CHIP_950;
        else if (strcmp(word, "nolines") == 0)
            launch.lines = false;
        else if (strcmp(word, "lccl") == 0)
            launch.communicates = true;
        else if (strcmp(word, "marks") == 0)
            launch.marks = true;
        else if (strncmp(word, "blocks=", strlen("blocks=")) == 0)
            launch.block_dim = (int)strtol(word + strlen("blocks="), NULL, 10);
        else
            launch.device = (int)(strtoul(word, NULL, 10) % DEVICE_LIMIT);
    }
    if (settings.chip == CHIP_310P)
        snprintf(launch.type, sizeof(launch.type), "AiCore");
    if (captured_on[launch.device] >= settings.launch_count || launch_total == LAUNCH_LIMIT)
        return;
    for (int i = launch_total - 1; i >= 0 && !launch.index; i--)
        if (launches[i].device == launch.device && strcmp(launches[i].symbol, launch.symbol) == 0)
            launch.index = launches[i].index + 1;
    captured_on[launch.device]++;
    launches[launch_total++] = launch;
}

static void choose_launches(int launch_descriptor, int status)
{
    FILE *file = fdopen(launch_descriptor, "r");
    char line[1024];
    bool announced = false;
    for (; file && fgets(line, sizeof(line), file); announced = true)
        consider_launch(line);
    if (!announced && (!status || fault("app-exit")))
        consider_launch((char[]){"add_custom 16.5 vector"});
}

static void name_run(char *run, size_t size_bytes)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char stamp[16];
    char letters[17] = {0};
    strftime(stamp, sizeof(stamp), "%Y%m%d%H%M%S", gmtime(&now.tv_sec));
    unsigned long long state = (unsigned long long)now.tv_nsec * 4194304 + (unsigned)getpid();
    for (int i = 0; i < 16; i++) {
        state = state * 6364136223846793005ULL + 1;
        letters[i] = (char)('A' + (state >> 33) % 26);
    }
    snprintf(run, size_bytes, "%s/OPPROF_%s_%s", settings.output, stamp, letters);
}

static void write_launch(const struct launch *launch, const char *run)
{
    /* A crash comes before the tree is flattened. */
    bool by_device = captured_on[launch->device] < launch_total || fault("crash");
    bool nested = launch_total > 1 || by_device;
    char folder[2 * PATH_MAX];
    char stamp[32] = "";
    snprintf(folder, sizeof(folder), "%s%s%s", run, by_device ? text_of("/device%d", launch->device) : "",
             nested ? text_of("/%s/%d", launch->symbol, launch->index) : "");
    if (nested)
        snprintf(stamp, sizeof(stamp), "_202601020304%05d", (int)(launch - launches));
    if (settings.simulator) {
        write_simulation(launch, folder, stamp);
        return;
    }
    say("INFO", "Start analyze kernel on device: device%d, kernel: %s, name is: %d", launch->device, launch->symbol,
        launch->index);
    write_board(launch, folder, stamp);
    if (fault("crash")) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        if (!settings.front_end)
            raise(SIGFPE);
        _exit(0);
    }
}

static void analyse(const char *run)
{
    if (!launch_total) {
        if (settings.kernel_name && !settings.old_release)
            say("WARN", "No profiling data matched --kernel-name=%s.", settings.kernel_name);
        say("WARN", settings.old_release ? "No profiling data dumped" : "Profiling results are empty.");
    }
    for (int i = 0; i < launch_total && !fault("empty"); i++)
        if (launches[i].index < ANALYSED_PER_KERNEL)
            write_launch(&launches[i], run);
    if (launch_total || settings.old_release)
        say("INFO", "Profiling results saved in %s", run);
    if ((!launch_total && !settings.old_release) || fault("no-counters"))
        say("ERROR", "Profiling data parse failed. Please check");
    else
        say("INFO", "Profiling data parse finished.");
}

int main(int count, char **words)
{
    static char log_buffer[1 << 16];
    setvbuf(stdout, log_buffer, _IOFBF, sizeof(log_buffer));
    umask(027);
    settings.front_end = strcmp(basename(*words++), "msopprof") != 0;
    record_call(words);
    if (settings.front_end && (count < 2 || strcmp(*words++, "op") != 0)) {
        puts("[ERROR] this stand-in knows only `msprof op`");
        return 255;
    }
    settings.simulator = *words && strcmp(*words, "simulator") == 0;
    settings.old_release = strcmp(variable("DOUBLE_RELEASE", "master"), "26.0") == 0;
    settings.chip = choose_chip();
    read_arguments(words + settings.simulator);

    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    int launch_descriptor = memfd_create("launches", MFD_CLOEXEC);
    if (variable("DOUBLE_REPLAY", NULL)) {
        run_application(launch_descriptor);
        replay(variable("DOUBLE_REPLAY", ""));
    }
    char run[PATH_MAX];
    name_run(run, sizeof(run));
    say("INFO", "Op profiling analysis start.");
    say("INFO", "Running %s", settings.simulator ? "simulation task" : "device task: DeviceProf");
    fflush(stdout);
    if (make_folders(run)) {
        int status = run_application(launch_descriptor);
        if (fault("busy"))
            say("ERROR", "<Start> Profiling channel start failed");
        if (!fault("no-kernel") && !fault("busy"))
            choose_launches(launch_descriptor, status);
        report_application(status);
        analyse(run);
    } else {
        say("ERROR", "Mkdir [%s] failed", run);
    }
    say("INFO", "Op profiling finish. Welcome to next use.");
    return 0;
}
