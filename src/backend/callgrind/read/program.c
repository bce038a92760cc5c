/* A whole program as one kernel, and which of its processes count. */
#include "backend/callgrind/read/launch.h"

#include "backend/callgrind/read/habits.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/startup.h"

#include <string.h>

struct counted_process {
    const struct dump_file *first;
    const struct dump_file *end;
    uint64_t instructions;
    bool is_own; /* it runs code of the user's, unlike a wrapper's shell */
    bool forks;
    bool starts_processes;
    bool counts;
};

typedef VECTOR(struct counted_process) process_list;

/* Damage matters only in a process that counts, which is read again. */
static void survey_process(struct counted_process *process)
{
    AUTO_COSTS costs = {0};
    struct dump_outcome outcome;
    struct error ignored;
    for (const struct dump_file *dump = process->first; dump < process->end; dump++)
        dump_read(dump->path, &costs, &outcome, &ignored);
    process->instructions = costs.total.of[EVENT_INSTRUCTIONS];
    VECTOR_EACH (function, &costs.functions)
        process->is_own |= object_is_own(function->object);
    process->forks = habit_forks(&costs, NULL);
    process->starts_processes = habit_starts_processes(&costs, NULL);
}

static void list_processes(const dump_set *dumps, process_list *out)
{
    VECTOR_EACH (dump, dumps) {
        if (!out->count || dump[-1].header.pid != dump->header.pid)
            *VECTOR_PUSH(out) = (struct counted_process){.first = dump};
        out->items[out->count - 1].end = dump + 1;
    }
    for (size_t i = 0; out->count > 1 && i < out->count; i++)
        survey_process(&out->items[i]);
}

/* A forked child's dump repeats its parent's counts, so the two cannot be added up. */
static bool has_forked_twin(const process_list *processes, const struct counted_process *process)
{
    VECTOR_EACH (other, processes)
        if (other != process && process->forks && other->forks &&
            text_equal(other->first->header.command, process->first->header.command))
            return true;
    return false;
}

/* Those that run the user's code and all that these start; or else the busiest. Returns the one that gives the name. */
static const struct counted_process *choose_processes(const struct dump_reading *reading, process_list *processes)
{
    struct counted_process *busiest = processes->items;
    VECTOR_EACH (process, processes)
        if (process->is_own != busiest->is_own ? process->is_own : process->instructions > busiest->instructions)
            busiest = process;
    bool started = false;
    bool forked = false;
    size_t count = 0;
    VECTOR_EACH (process, processes) {
        process->counts = process == busiest || process->is_own || started;
        started |= process->counts && process->starts_processes && busiest->is_own;
        forked |= process->counts && has_forked_twin(processes, process);
        count += process->counts;
    }
    if (forked) {
        VECTOR_EACH (process, processes)
            process->counts = process == busiest;
        reading_doubt(reading, "the program forks, and only its busiest process is counted; give "
                               "--kernel-name the function that does the work, which is counted in each" OR_TIME_IT);
    } else if (!busiest->is_own && busiest->starts_processes) {
        reading_doubt(reading, "the program starts other programs, and only the busiest is counted; profile "
                               "the one that does the work, or give --kernel-name a function" OR_TIME_IT);
    } else if (processes->count > 1) {
        profile_warn(reading->profile,
                     "%zu processes ran, and %zu %s counted; the system's own programs are taken for wrappers",
                     processes->count, count, count == 1 ? "is" : "are");
    }
    return busiest;
}

/* The command's words are not quoted, so only the objects tell where a path with spaces ends. */
static size_t program_length(const char *command, const struct costs *costs)
{
    VECTOR_EACH (function, &costs->functions) {
        size_t length = strlen(function->object);
        if (length && strncmp(command, function->object, length) == 0 && (!command[length] || command[length] == ' '))
            return length;
    }
    return strcspn(command, " ");
}

static void judge_habits(const struct dump_reading *reading, const struct costs *costs, const char *command)
{
    static const char *const threading[] = {"pthread_create*", "start_thread", NULL};
    struct profile *profile = reading->profile;
    const char *calibration = habit_calibration_doubt(costs, command);
    if (calibration)
        reading_doubt(reading, "%s", calibration);
    if (reading->findings->skips_children && habit_starts_processes(costs, NULL) && !reading->report->flaw)
        reading_doubt(reading, "the program starts other programs, which are not counted; add "
                               "--callgrind-children yes, or give --kernel-name a function" OR_TIME_IT);
    if (costs_has_function(costs, threading, NULL)) {
        profile->exact = false;
        profile_warn(profile, "the program has worker threads, so its counts vary from run to run; gate on a run with "
                              "one thread" OR_TIME_IT);
    } else if (reading->findings->without_startup && habit_reads_clock(costs)) {
        profile->exact = false;
        profile_warn(profile, "the program reads the clock, so its counts may vary from run to run; give --kernel-name "
                              "a function that does not" OR_TIME_IT);
    }
}

static bool add_processes(const process_list *processes, struct dump_sum *sum, struct costs *costs, struct error *err)
{
    VECTOR_EACH (process, processes)
        for (const struct dump_file *dump = process->first; process->counts && dump < process->end; dump++)
            if (!dump_sum_add(sum, dump, costs, err))
                return false;
    return true;
}

/* Of the counts that repeat exactly, so that they can be compared with a result that includes the start-up. */
static void record_startup(struct profile *profile, struct launch *launch, const struct counts *startup,
                           unsigned events)
{
    json_put_text(profile->conditions, CONDITION_STARTUP, "left out");
    for (enum event event = 0; event < EVENT_COUNT; event++)
        if (EVENT_BIT(event) & events & (EVENT_BIT(EVENT_INSTRUCTIONS) | EVENTS_ACCESSES | EVENTS_BRANCHES))
            measure_record(profile, &launch->measures,
                           arena_format(&profile->arena, STARTUP_PREFIX "%s", event_metric(event)),
                           (double)startup->of[event]);
}

static void release_processes(process_list *processes)
{
    free(processes->items);
}

bool read_program(const struct dump_reading *reading, struct error *err)
{
    struct profile *profile = reading->profile;
    AUTO(release_processes) process_list processes = {0};
    list_processes(reading->dumps, &processes);
    const char *command = choose_processes(reading, &processes)->first->header.command;
    AUTO_COSTS costs = {.wants_lines = reading_wants_lines(reading), .wants_calls = reading->findings->without_startup};
    AUTO_SUM sum = {.scope = {reading->findings->by_address, reading->findings->without_startup, NULL}};
    if (!add_processes(&processes, &sum, &costs, err))
        return false;
    reading_note_cuts(reading, &sum);
    if (!sum.total.of[EVENT_INSTRUCTIONS])
        return true;
    judge_habits(reading, &costs, command);
    AUTO_FREE char *program = command ? xstrndup(command, program_length(command, &costs)) : xstrdup("");
    struct kernel *kernel = profile_kernel(profile, *program ? path_name(program) : "program", NULL);
    kernel->type = "program";
    struct launch *launch = reading_add_launch(reading, kernel, 0, &sum, costs.events, 1);
    if (sum.scope.without_startup)
        record_startup(profile, launch, &sum.startup, costs.events);
    reading_add_costs(reading, kernel, &costs);
    profile_count_launches(profile, kernel->name, NULL, 1);
    return true;
}
