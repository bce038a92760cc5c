#include "backend/callgrind/machine.h"

#include "backend/callgrind/dump_set.h"
#include "backend/callgrind/log.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "format/elf.h"
#include "format/lines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define REMEDY "install it (apt-get install valgrind, or dnf install valgrind)"

enum { PROBE_TIMEOUT_SECONDS = 60, FIRST_MINOR_WITH_DWARF_5 = 20 };

bool callgrind_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err)
{
    if (!backend_locate_program(job, requested, "valgrind", REMEDY, path, err))
        return false;
    /* Debian's valgrind is a script that starts this. */
    AUTO_FREE char *launcher = xasprintf("%s.bin", *path);
    if (path_is_file(launcher))
        strvec_push(companions, launcher);
    return true;
}

/* Runs the tool, not only the launcher, with up to two more words. The caller frees what it printed. */
static char *ask(const char *profiler, const struct strvec *environment, const char *first, const char *second,
                 struct error *err)
{
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, profiler, "--tool=callgrind", "--command-line-only=yes", "--vgdb=no", first, second, NULL);
    struct process_spec spec = {.argv = &argv, .environment = environment, .timeout_seconds = PROBE_TIMEOUT_SECONDS};
    struct process_result result;
    AUTO_STRBUF out = {0};
    AUTO_STRBUF errors = {0};
    if (!process_capture(&spec, &result, &out, &errors, err))
        return NULL;
    if (result.return_code == 0)
        return strbuf_detach(&out);
    AUTO_FREE char *end = process_describe_end(&result);
    const char *said = strbuf_text(&errors);
    error_set(err, ERROR_INPUT, "%s --tool=callgrind %s (%.*s); " REMEDY, profiler, end, (int)strcspn(said, "\n"),
              said);
    return NULL;
}

static char *ask_version(const char *profiler, const struct strvec *environment, struct error *err)
{
    AUTO_FREE char *text = ask(profiler, environment, "--version", NULL, err);
    if (text && text_starts_with(text, "valgrind-"))
        return xstrndup(text, strcspn(text, "\n"));
    if (text)
        error_set(err, ERROR_INPUT, "%s is not Valgrind; name the valgrind program with --profiler", profiler);
    return NULL;
}

/* Counts in a shared folder must not be reused on another processor, so that is part of the profiler's identity. */
bool callgrind_probe(const struct job *job, struct offer *out, struct error *err)
{
    AUTO_FREE char *version = ask_version(job->profiler, job->environment, err);
    if (!version)
        return false;
    json_auto_t *conditions = machine_conditions();
    AUTO_FREE char *machine = json_to_text(conditions);
    out->help_text = xasprintf("%s\n%s", version, machine);
    strvec_push_all(&out->metrics, "instructions", "caches", "branches", NULL);
    return true;
}

bool callgrind_survey(const struct job *job, struct error *err)
{
    static const char *const sanitizers[] = {"__asan_init", "__hwasan_init", "__msan_init", "__tsan_init", NULL};
    if (elf_has_dynamic_symbol(job->program.path, sanitizers))
        return fail(err, ERROR_INPUT, "%s: " SANITIZER_REASON, job->program.path);
    return true;
}

json_t *machine_conditions(void)
{
    json_t *conditions = json_object();
    struct utsname system;
    if (uname(&system) == 0)
        json_put_text(conditions, "chip", system.machine);
    struct error ignored;
    AUTO_LINES lines = NULL;
    struct line line;
    bool opened = lines_open("/proc/cpuinfo", &lines, &ignored);
    while (opened && lines_next_with(lines, ':', &line)) {
        if (text_starts_with(line.text, "model name") || text_starts_with(line.text, "CPU part")) {
            json_put_text(conditions, "cpu", text_trim(strchr(line.text, ':') + 1));
            break;
        }
    }
    return conditions;
}

static bool count_a_program(const struct job *job, const char *profiler, struct error *err)
{
    AUTO_SCRATCH char *folder = scratch_new(err);
    if (!folder)
        return false;
    AUTO_FREE char *path = path_join(folder, "out");
    AUTO_FREE char *option = xasprintf("--callgrind-out-file=%s", path);
    AUTO_FREE char *said = ask(profiler, job->environment, option, "/bin/true", err);
    AUTO_COSTS costs = {0};
    struct dump_outcome outcome;
    if (!said || !dump_read(path, &costs, &outcome, err))
        return false;
    return outcome.total.of[EVENT_INSTRUCTIONS] > 0 || fail(err, ERROR_INPUT, "callgrind counted no instruction");
}

void callgrind_examine(const struct job *job, const char *requested, check_list *checks)
{
    struct error err = {0};
    AUTO_FREE char *profiler = NULL;
    AUTO_STRVEC companions = {0};
    AUTO_FREE char *version = callgrind_locate(job, requested, &profiler, &companions, &err)
                                  ? ask_version(profiler, job->environment, &err)
                                  : NULL;
    if (!version) {
        check_add(checks, "profiler", CHECK_FAILED, profiler ? "broken" : "missing", REMEDY, "%s", err.message);
        return;
    }
    check_add(checks, "profiler", CHECK_OK, "available", NULL, "%s, at %s", version, profiler);
    if (count_a_program(job, profiler, &err))
        check_add(checks, "counting", CHECK_OK, "available", NULL, "callgrind counted a trial program");
    else
        check_add(checks, "counting", CHECK_FAILED, "broken", "install a Valgrind built for this system", "%s",
                  err.message);
    const char *third = "valgrind-3.";
    if (text_starts_with(version, third) && strtol(version + strlen(third), NULL, 10) < FIRST_MINOR_WITH_DWARF_5)
        check_add(checks, "debug_information", CHECK_NOTE, "limited", "with clang, build with -gdwarf-4",
                  "%s cannot read clang's DWARF 5", version);
}
