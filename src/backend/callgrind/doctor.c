#include "backend/callgrind/callgrind.h"

#include "backend/kit/tool.h"
#include "base/path.h"
#include "base/scratch.h"

#include <string.h>

static const struct profiler_check valgrind_check = {.name = "profiler",
                                                     .locate = callgrind_locate,
                                                     .missing_fix = CALLGRIND_INSTALL_FIX,
                                                     .probe = callgrind_probe,
                                                     .broken_status = "broken",
                                                     .broken_fix = CALLGRIND_INSTALL_FIX};

static bool count_a_program(const struct job *job, struct error *err)
{
    AUTO_SCRATCH char *folder = scratch_new(err);
    if (!folder)
        return false;
    AUTO_FREE char *path = path_join(folder, "out");
    AUTO_FREE char *option = xasprintf("--callgrind-out-file=%s", path);
    AUTO_FREE char *said = callgrind_ask(job, TEXT_LIST(option, "/bin/true"), err);
    AUTO_COSTS costs = {0};
    struct dump_outcome outcome;
    if (!said || !dump_read(path, &costs, &outcome, err))
        return false;
    return outcome.total.of[EVENT_INSTRUCTIONS] > 0 || fail(err, ERROR_INPUT, "callgrind counted no instruction");
}

void callgrind_examine(const struct job *job, const char *requested, check_list *checks)
{
    AUTO_CHECKED_PROFILER valgrind = {0};
    if (!check_profiler(&valgrind_check, job, requested, &valgrind, checks))
        return;
    AUTO_FREE char *version = tool_version(valgrind.offer.help_text, "valgrind-");
    check_available(checks, "profiler", "valgrind-%s, at %s", version, valgrind.path);
    struct error err = {0};
    if (count_a_program(&valgrind.job, &err))
        check_available(checks, "counting", "callgrind counted a trial program");
    else
        check_add(checks, "counting", CHECK_FAILED, "broken", "install a Valgrind built for this system", "%s",
                  err.message);
    if (strverscmp(version, "3.20") < 0)
        check_add(checks, "debug_information", CHECK_NOTE, "limited", "with clang, build with -gdwarf-4",
                  "valgrind-%s cannot read clang's DWARF 5", version);
}
