/* `doctor`'s lines for Ascend: toolkit, profiler, driver, chip, simulators, the toolkit's programs. */
#include "backend/msprof/msprof.h"

#include "backend/msprof/read/log.h"
#include "backend/msprof/toolkit.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"

#include <signal.h>

enum { TRIAL_TIMEOUT_SECONDS = 60 };

static void examine_toolkit(const struct job *job, check_list *checks)
{
    const char *home = toolkit_home(job->environment);
    if (!home)
        check_add(checks, "toolkit", CHECK_FAILED, "missing", REMEDY_TOOLKIT, "ASCEND_HOME_PATH is not set");
    else if (!path_is_folder(home))
        check_add(checks, "toolkit", CHECK_FAILED, "missing", REMEDY_TOOLKIT,
                  "ASCEND_HOME_PATH names %s, which is no folder", home);
    else
        check_add(checks, "toolkit", CHECK_OK, "available", NULL, "%s", home);
}

static void examine_programs(const struct job *job, check_list *checks)
{
    static const char *const programs[] = {"bisheng-tune", "llvm-objdump", "llvm-objcopy", "ld.lld"};
    AUTO_STRBUF missing = {0};
    for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
        AUTO_FREE char *path = path_find_program(programs[i], environment_get(job->environment, "PATH"));
        if (!path)
            strbuf_add_item(&missing, ", ", programs[i]);
    }
    if (missing.length)
        check_add(checks, "instrumentation", CHECK_NOTE, "missing", REMEDY_TOOLKIT,
                  "source, cache and timelines need programs that are not on PATH: %s", missing.data);
    else
        check_add(checks, "instrumentation", CHECK_OK, "available", NULL, "the toolkit's programs are on PATH");
}

static void examine_simulators(const struct job *job, check_list *checks)
{
    const struct msprof_options *options = job->options;
    struct error why = {0};
    AUTO_STRVEC installed = {0};
    toolkit_list_simulators(job->environment, &installed);
    AUTO_FREE char *names = strvec_join(&installed, ", ");
    if (options && options->simulator && !toolkit_check_simulator(job->environment, options->soc_version, &why))
        check_add(checks, "simulators", CHECK_FAILED, "missing", "pass a --soc-version that is installed", "%s",
                  why.message);
    else if (installed.count)
        check_add(checks, "simulators", CHECK_OK, "available", NULL, "%s", names);
    else
        check_add(checks, "simulators", CHECK_NOTE, "missing",
                  "install the whole CANN toolkit and source its set_env.sh",
                  "none in $ASCEND_HOME_PATH/tools/simulator");
}

/* For a chip that it does not support, the profiler prints the 310P's help. Only a run tells the two apart. */
static char *find_refusal(const struct job *job)
{
    struct error why = {0};
    AUTO_SCRATCH char *scratch = scratch_new(&why);
    if (!scratch)
        return xstrdup(why.message);
    AUTO_FREE char *output = path_resolve(NULL, scratch);
    AUTO_STRVEC argv = {0};
    toolkit_start_command(job->profiler, false, &argv);
    strvec_format(&argv, "--output=%s", output);
    strvec_push(&argv, "/bin/true");
    struct process_spec spec = {.argv = &argv,
                                .environment = job->environment,
                                .timeout_seconds = TRIAL_TIMEOUT_SECONDS,
                                .stop_signal = SIGINT};
    struct process_result result;
    AUTO_STRBUF text = {0};
    if (!process_capture(&spec, &result, &text, NULL, &why))
        return xstrdup(why.message);
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, strbuf_text(&text));
    const struct symptom *symptom = msprof_log_find(&log, SYMPTOM_HOPELESS, BLOCK_ALL);
    return symptom ? xstrdup(symptom->cause) : NULL;
}

static void examine_card(const struct job *job, const struct offer *offer, enum check_state if_wrong,
                         check_list *checks)
{
    if (offer_lacks_driver(offer)) {
        check_add(checks, "driver", if_wrong, "missing", REMEDY_DRIVER, "no libascend_hal.so on LD_LIBRARY_PATH");
        return;
    }
    check_add(checks, "driver", CHECK_OK, "available", NULL, "the profiler loads it");
    bool is_recent = offer_has_metrics(offer, "Occupancy");
    AUTO_FREE char *refusal = is_recent ? NULL : find_refusal(job);
    AUTO_FREE char *metrics = strvec_join(&offer->metrics, ", ");
    if (refusal)
        check_add(checks, "chip", if_wrong, "unsupported", "use a 310P, A2, A3 or 950 device, or --simulator", "%s",
                  refusal);
    else
        check_add(checks, "chip", CHECK_OK, "available", NULL, "%s, with %s",
                  offer_has_metrics(offer, "PCSampling") ? "950"
                  : is_recent                            ? "A2 or A3"
                                                         : "310P or 310B",
                  metrics);
}

static void examine_profiler(const struct job *job, const char *requested, check_list *checks)
{
    const struct msprof_options *options = job->options;
    struct error why = {0};
    AUTO_FREE char *path = NULL;
    AUTO_STRVEC companions = {0};
    if (!msprof_locate(job, requested, &path, &companions, &why)) {
        check_add(checks, "profiler", CHECK_FAILED, "missing", "install the CANN toolkit and source its set_env.sh",
                  "%s", why.message);
        return;
    }
    struct job on_board = *job;
    on_board.profiler = path;
    on_board.options = NULL;
    AUTO(offer_release) struct offer offer = {0};
    if (!msprof_probe(&on_board, &offer, &why)) {
        check_add(checks, "profiler", CHECK_FAILED, "broken", REMEDY_TOOLKIT, "%s", why.message);
        return;
    }
    check_add(checks, "profiler", CHECK_OK, "available", NULL, "%s", path);
    examine_card(&on_board, &offer, options && options->simulator ? CHECK_NOTE : CHECK_FAILED, checks);
    examine_programs(job, checks);
}

void msprof_examine(const struct job *job, const char *requested, check_list *checks)
{
    examine_toolkit(job, checks);
    examine_profiler(job, requested, checks);
    examine_simulators(job, checks);
}
