/* The command line: help, and the rules by which a run is refused. */
#include "double.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BOARD = CHIP_310P | CHIP_A2 | CHIP_950, RECENT = CHIP_A2 | CHIP_950, ANY = BOARD | CHIP_SIMULATOR };

#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_|"

struct offer {
    const char *name;
    unsigned master; /* the chips for which the help lists it */
    unsigned old;
    const char *value;
};

static const struct offer metrics[] = {
    {"ArithmeticUtilization", BOARD, BOARD, NULL},
    {"MemoryUB", BOARD, BOARD, NULL},
    {"Memory", BOARD, BOARD, NULL},
    {"MemoryL0", BOARD, BOARD, NULL},
    {"L2Cache", BOARD, BOARD, NULL},
    {"PipeUtilization", ANY, ANY, NULL},
    {"ResourceConflictRatio", ANY, ANY, NULL},
    {"Default", BOARD, BOARD, NULL},
    {"BasicInfo", BOARD, BOARD, NULL},
    {"Roofline", BOARD, BOARD, NULL},
    {"Occupancy", RECENT, RECENT, NULL},
    {"TimelineDetail", RECENT, CHIP_A2, NULL},
    {"KernelScale", RECENT, RECENT, NULL},
    {"Source", RECENT, RECENT, NULL},
    {"MemoryDetail", RECENT, CHIP_A2, NULL},
    {"PCSampling", CHIP_950, CHIP_950, NULL},
    {"PipeTimeline", CHIP_950, CHIP_950, NULL},
    {"InstrTimeline", CHIP_950, 0, NULL},
    {"PMSampling", CHIP_SIMULATOR, CHIP_SIMULATOR, NULL},
    {"Overhead", CHIP_SIMULATOR, 0, NULL},
};

static struct offer options[] = {
    {"version", ANY, 0, NULL},
    {"help", ANY, ANY, NULL},
    {"config", ANY, ANY, NULL},
    {"application", ANY, ANY, NULL},
    {"export", CHIP_SIMULATOR, CHIP_SIMULATOR, NULL},
    {"output", ANY, ANY, NULL},
    {"aic-metrics", ANY, ANY, NULL},
    {"instr-timeline-pipe", CHIP_950, 0, NULL},
    {"kernel-name", ANY, ANY, NULL},
    {"launch-count", ANY, ANY, NULL},
    {"launch-skip-before-match", BOARD, BOARD, NULL},
    {"replay-mode", BOARD, BOARD, NULL},
    {"kill", BOARD, BOARD, NULL},
    {"mstx", ANY, ANY, NULL},
    {"mstx-include", ANY, ANY, NULL},
    {"warm-up", BOARD, BOARD, NULL},
    {"soc-version", CHIP_SIMULATOR, CHIP_SIMULATOR, NULL},
    {"dump", CHIP_A2 | CHIP_SIMULATOR, CHIP_A2 | CHIP_SIMULATOR, NULL},
    {"core-id", RECENT | CHIP_SIMULATOR, CHIP_A2 | CHIP_SIMULATOR, NULL},
    {"timeout", CHIP_SIMULATOR, CHIP_SIMULATOR, NULL},
    {"custom-input", BOARD, 0, NULL},
};

static unsigned chips_of(const struct offer *offer)
{
    if (list_has(variable("DOUBLE_HIDE", ""), ',', offer->name))
        return 0;
    return settings.old_release ? offer->old : offer->master;
}

static bool is_listed(const struct offer *offer)
{
    return chips_of(offer) & (settings.simulator ? CHIP_SIMULATOR : settings.chip & BOARD ? settings.chip : CHIP_310P);
}

static bool suits_mode(const struct offer *offer)
{
    return chips_of(offer) & (settings.simulator ? CHIP_SIMULATOR : BOARD);
}

static _Noreturn void refuse(const char *reason)
{
    say("ERROR", "%s", reason);
    say("INFO", "Use msprof op --help or msprof op simulator --help for more details");
    leave(255);
}

static void require(bool condition, const char *reason)
{
    if (!condition)
        refuse(reason);
}

static void report_missing_driver(void)
{
    if (settings.chip != CHIP_NO_DRIVER || settings.simulator)
        return;
    say("WARN", "Can't find valid libascend_hal.so, please check your LD_LIBRARY_PATH");
    say("ERROR", "Fail to get soc platform because of null ptr");
}

static _Noreturn void print_help(void)
{
    printf("A stand-in for msopprof on the %s.\n\nOptions:\n", settings.simulator ? "simulator" : "board");
    for (const struct offer *option = options; option < options + COUNT(options); option++) {
        if (!is_listed(option))
            continue;
        printf(settings.old_release ? "   --%s  <Optional>" : "      --%s=<X>  ", option->name);
        if (strcmp(option->name, "output") == 0)
            printf(" PATH:default \"./\"");
        if (strcmp(option->name, "core-id") == 0 && !settings.simulator)
            printf(" Only with --aic-metrics=<TIMELINEDETAIL>.");
        if (strcmp(option->name, "replay-mode") == 0)
            printf(" application|kernel%s, default: kernel", settings.chip & RECENT ? "|range" : "");
        for (size_t i = 0; i < COUNT(metrics) && strcmp(option->name, "aic-metrics") == 0; i++)
            if (is_listed(&metrics[i]))
                printf(" %s %c%s", metrics[i].name, settings.old_release ? '/' : '|', i % 5 == 4 ? "\n         " : "");
        putchar('\n');
    }
    leave(0);
}

static struct offer *find_option(const char *name, size_t length)
{
    for (struct offer *option = options; option < options + COUNT(options); option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

static const char *value_of(const char *name, const char *fallback)
{
    const char *value = find_option(name, strlen(name))->value;
    return value && *value ? value : fallback;
}

static bool is(const char *name, const char *value)
{
    return strcmp(value_of(name, ""), value) == 0;
}

static bool is_made_of(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

static long number_of(const char *name, long fallback, long minimum, long maximum, const char *title)
{
    const char *text = value_of(name, NULL);
    long value = text ? strtol(text, NULL, 10) : fallback;
    require(!text || (strlen(text) <= 4 && is_made_of(text, "0123456789") && value >= minimum && value <= maximum),
            text_of("%s should within [%ld, %ld]", title, minimum, maximum));
    return value;
}

/* The real tool joins the words with spaces and splits them again. */
static char **split_again(char **words)
{
    static char *pieces[513];
    size_t count = 0;
    for (; *words; words++)
        for (char *piece = strtok(*words, " "); piece && count < COUNT(pieces) - 1; piece = strtok(NULL, " "))
            pieces[count++] = piece;
    return pieces;
}

static void check_metrics(void)
{
    char list[256];
    snprintf(list, sizeof(list), "%s", settings.metrics);
    for (const char *token = strtok(list, ","); token; token = strtok(NULL, ",")) {
        const struct offer *metric = metrics;
        while (metric < metrics + COUNT(metrics) && (strcasecmp(metric->name, token) != 0 || !chips_of(metric)))
            metric++;
        require(metric < metrics + COUNT(metrics), "Invalid metric options!");
        require(suits_mode(metric), "Unexpected argument in --aic-metrics, maybe in wrong run mode");
        require(is_listed(metric) && !(settings.is_310b && list_has("BasicInfo,Roofline", ',', token)),
                "Unexpected argument in --aic-metrics, maybe in wrong soc platform");
    }
    require(!asked("PipeTimeline") || !asked("InstrTimeline"),
            "Unexpected argument --aic-metrics, 'PipeTimeline' and 'InstrTimeline' cannot be specified together.");
}

static void check_replay_mode(void)
{
    require(!value_of("replay-mode", NULL) || is("replay-mode", "kernel") || is("replay-mode", "application") ||
                (is("replay-mode", "range") && (settings.chip & RECENT)),
            "Replay mode should be application/kernel/range");
    require(!is("replay-mode", "application") || !asked("TimelineDetail"),
            "--aic-metrics=TimelineDetail is invalid when --replay-mode=application");
    if (!is("replay-mode", "range"))
        return;
    require(is("mstx", "on"), "--replay-mode=range only support when --mstx=on");
    require(!asked("TimelineDetail") && !asked("Source") && !asked("MemoryDetail"),
            "--aic-metrics=TimelineDetail/Source/MemoryDetail is invalid when --replay-mode=range");
    require(settings.chip != CHIP_950 || settings.old_release ||
                !(asked("PCSampling") || asked("Roofline") || asked("PipeTimeline") || asked("InstrTimeline")),
            "--aic-metrics=Source/PcSampling/Roofline/PipeTimeline/InstrTimeline is invalid when --replay-mode=range");
}

static void check_other_options(void)
{
    require(is_made_of(value_of("kernel-name", ""), WORD_CHARACTERS "*"), "invalid kernel name");
    require(list_has("on off", ' ', value_of("kill", "off")), "Kill should be on/off");
    require(!value_of("mstx-include", NULL) || is("mstx", "on"), "--mstx-include only support when --mstx=on");
    require(is_made_of(value_of("mstx-include", ""), WORD_CHARACTERS), "invalid include string");
    require(!is("dump", "on") || settings.simulator || settings.chip == CHIP_A2,
            "Unexpected argument --dump, maybe in wrong soc platform");
    bool simulates = settings.simulator || settings.old_release || asked("TimelineDetail");
    require(simulates || !is("dump", "on"), "--dump requires --aic-metrics=TimelineDetail.");
    require(simulates || !value_of("core-id", NULL), "--core-id requires --aic-metrics=TimelineDetail.");
    for (char *cores = (char *)value_of("core-id", ""); *cores; cores += *cores == '|')
        require(*cores >= '0' && *cores <= '9' && strtol(cores, &cores, 10) < 50, "--core-id is invalid");
    require(!value_of("instr-timeline-pipe", NULL) || asked("InstrTimeline"),
            "--instr-timeline-pipe only support when --aic-metrics include InstrTimeline.");
    for (char *pipe = strtok((char *)text_of("%s", value_of("instr-timeline-pipe", "")), "|"); pipe;
         pipe = strtok(NULL, "|"))
        require(list_has("cube fixp vector mte1 mte2 mte3", ' ', pipe), "--instr-timeline-pipe only support pipes in");
    number_of("warm-up", 5, 0, 500, "Warm up times");
    require(strlen(value_of("instr-timeline-pipe", "")) < 200,
            "--instr-timeline-pipe input length exceeds limitation.");
    settings.times_out = number_of("timeout", 0, 1, 2880, "--timeout") && fault("slow-simulation");
    settings.replays_application = is("replay-mode", "application");
}

static void object(bool wrong, const char *old_error, const char *warning)
{
    if (wrong && settings.old_release)
        refuse(old_error);
    if (wrong)
        say("WARN", "%s", warning);
}

static void check_output(void)
{
    static char absolute[2 * PATH_MAX];
    char folder[2 * PATH_MAX];
    char real[PATH_MAX];
    struct stat status;
    if (settings.output[0] != '/' && getcwd(real, sizeof(real))) {
        bool here = strcmp(settings.output, ".") == 0;
        snprintf(absolute, sizeof(absolute), "%s%s%s", real, here ? "" : "/", here ? "" : settings.output);
        settings.output = absolute;
    }
    require(!strpbrk(settings.output, "\n\r\t\f\b\v\x7f"), "--output parameter contains invalid character");
    require(strlen(settings.output) <= 2048, "--output parameter length is larger than 200.");
    snprintf(folder, sizeof(folder), "%s", settings.output);
    while (stat(*folder ? folder : "/", &status) != 0)
        *strrchr(folder, '/') = '\0';
    require(S_ISDIR(status.st_mode), "--output parameter is not a folder but already exist");
    object(realpath(folder, real) && strcmp(folder, real) != 0, "soft link is not supported for output dir",
           "Output path contains soft link");
    object(!(status.st_mode & S_IWUSR), "output dir is not writable", "Output dir is not writable");
    object(geteuid() && (status.st_mode & 022), "output dir is writable by any other users or group users",
           "Output dir is not recommended to be writable by group or other users");
    object(geteuid() && status.st_uid && status.st_uid != geteuid(),
           "output dir and the current owner have inconsistent permission",
           "Output dir is not owned by the current user");
}

static void check_simulator(void)
{
    const char *home = variable("ASCEND_HOME_PATH", NULL);
    if (!home)
        say("ERROR", "no $ASCEND_HOME_PATH env set, please set it");
    require(home, "get simulators from ascend path failed");
    require(!settings.soc_version || strncmp(settings.soc_version, "Ascend950", 9) == 0 ||
                (strncmp(settings.soc_version, "dav_", 4) != 0 &&
                 access(text_of("%s/tools/simulator/%s", home, settings.soc_version), F_OK) == 0),
            "--soc-version is invalid, please specify a simulator in $ASCEND_HOME_PATH/tools/simulator");
    require(settings.soc_version || strstr(variable("LD_LIBRARY_PATH", ""), "/simulator/"),
            "Failed to load simulator so");
}

static void check_application(void)
{
    const char *name = settings.application[0];
    require(name, "Input parameter config, export and application can not be used together or empty at the same time");
    struct stat status;
    bool found = stat(name, &status) == 0 && !S_ISDIR(status.st_mode) && (status.st_mode & S_IXUSR);
    if (found && !strchr(name, '/')) {
        static char local[PATH_MAX];
        snprintf(local, sizeof(local), "./%s", name);
        settings.application[0] = local;
    }
    for (char *folder = strtok((char *)text_of("%s", variable("PATH", "")), ":"); folder && !strchr(name, '/');
         folder = strtok(NULL, ":")) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof(path), "%s/%s", folder, name);
        found |= access(path, X_OK) == 0;
    }
    require(found, "application to be profiled is not exist or not executable.");
}

/* The toolkit's kernel-launcher runs the one kernel that the file describes. */
static void check_config(void)
{
    static char *launcher[] = {"/bin/true", NULL};
    require(!settings.application[0],
            "Input parameter config, export and application can not be used together or empty at the same time");
    require(access(value_of("config", ""), R_OK) == 0, "--config is not a readable file");
    require(!settings.kernel_name, "--kernel-name only supports application mode");
    require(!settings.soc_version, "--soc-version is not effective in config mode");
    settings.application = launcher;
}

void read_arguments(char **words)
{
    report_missing_driver();
    for (; *words && **words == '-'; words++) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            print_help();
        if (strcmp(*words, "--version") == 0 && !settings.old_release) {
            puts("msopprof vesion is 26.0.0-double");
            leave(0);
        }
        const char *equals = strchrnul(*words, '=');
        struct offer *option = (*words)[1] == '-' ? find_option(*words + 2, (size_t)(equals - *words - 2)) : NULL;
        require(option && suits_mode(option), text_of("unexpected argument %s", *words));
        require(*equals, text_of("argument %s miss value", *words));
        option->value = equals + 1;
    }
    char *deprecated[] = {(char *)value_of("application", NULL), NULL};
    settings.application = split_again(deprecated[0] ? deprecated : words);
    settings.metrics = value_of("aic-metrics", settings.simulator ? "PipeUtilization" : "Default");
    settings.output = value_of("output", ".");
    settings.kernel_name = value_of("kernel-name", NULL);
    settings.soc_version = value_of("soc-version", NULL);
    settings.launch_count = number_of("launch-count", 1, 1, 5000, "Launch count");
    settings.launch_skip = number_of("launch-skip-before-match", 0, 0, 1000, "Launch-skip-before-match");
    require(settings.simulator || (settings.chip & BOARD), "Device profiling is not supported on current chip.");
    require(!fault("refuse"), "Unexpected argument in --aic-metrics, maybe in wrong soc platform");
    if (value_of("config", NULL))
        check_config();
    else
        check_application();
    check_metrics();
    check_replay_mode();
    check_other_options();
    check_output();
    if (settings.simulator)
        check_simulator();
}
