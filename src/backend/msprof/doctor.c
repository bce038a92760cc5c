/* `doctor`'s lines for Ascend: toolkit, profiler, driver, chip, simulators, the toolkit's programs. */
#include "backend/msprof/msprof.h"

#include "backend/kit/tool.h"
#include "backend/msprof/read/log.h"
#include "backend/msprof/toolkit.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"

#include <signal.h>

static void examine_toolkit(const struct job *job, check_list *checks)
{
    const char *home = toolkit_home(job->environment);
    if (!home)
        check_add(checks, "toolkit", CHECK_FAILED, "missing", REMEDY_TOOLKIT, "ASCEND_HOME_PATH is not set");
    else if (!path_is_folder(home))
        check_add(checks, "toolkit", CHECK_FAILED, "missing", REMEDY_TOOLKIT,
                  "ASCEND_HOME_PATH names %s, which is no folder", home);
    else
        check_available(checks, "toolkit", "%s", home);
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
        check_available(checks, "instrumentation", "the toolkit's programs are on PATH");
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
        check_available(checks, "simulators", "%s", names);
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
    msprof_start_command(job->profiler, false, &argv);
    strvec_format(&argv, "--output=%s", output);
    struct process_spec spec = {.argv = &argv, .environment = job->environment, .stop_signal = SIGINT};
    AUTO_TOOL_ANSWER answer = {0};
    if (!tool_ask(spec, TEXT_LIST("/bin/true"), &answer, &why))
        return xstrdup(why.message);
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, answer.output);
    const struct symptom *symptom = msprof_log_find(&log, SYMPTOM_HOPELESS, BLOCK_ALL);
    return symptom ? xstrdup(symptom->cause) : NULL;
}

static void examine_card(const struct job *job, enum check_state if_wrong, check_list *checks)
{
    const struct offer *offer = job->offer;
    if (offer_lacks_driver(offer)) {
        check_add(checks, "driver", if_wrong, "missing", REMEDY_DRIVER, "no libascend_hal.so on LD_LIBRARY_PATH");
        return;
    }
    check_available(checks, "driver", "the profiler loads it");
    bool is_recent = offer_has_metrics(offer, "Occupancy");
    AUTO_FREE char *refusal = is_recent ? NULL : find_refusal(job);
    AUTO_FREE char *metrics = strvec_join(&offer->metrics, ", ");
    if (refusal && !toolkit_sees_device())
        check_add(checks, "chip", if_wrong, "unsupported", REMEDY_DEVICE, NO_DEVICE);
    else if (refusal)
        check_add(checks, "chip", if_wrong, "unsupported", "use a 310P, A2, A3 or 950 device, or --simulator", "%s",
                  refusal);
    else
        check_available(checks, "chip", "%s, with %s",
                        offer_has_metrics(offer, "PCSampling") ? "950"
                        : is_recent                            ? "A2 or A3"
                                                               : "310P or 310B",
                        metrics);
}

/* Even with --simulator, since only the board's help tells of the driver and the chip. */
static bool probe_board(const struct job *job, struct offer *out, struct error *err)
{
    struct job on_board = *job;
    on_board.options = NULL;
    return msprof_probe(&on_board, out, err);
}

static void examine_profiler(const struct job *job, const char *requested, check_list *checks)
{
    static const struct profiler_check check = {
        .name = "profiler",
        .locate = msprof_locate,
        .missing_fix = "install the CANN toolkit and source its set_env.sh",
        .probe = probe_board,
        .broken_status = "broken",
        .broken_fix = REMEDY_TOOLKIT,
    };
    const struct msprof_options *options = job->options;
    AUTO_CHECKED_PROFILER profiler = {0};
    if (!check_profiler(&check, job, requested, &profiler, checks))
        return;
    check_available(checks, "profiler", "%s", profiler.path);
    examine_card(&profiler.job, options && options->simulator ? CHECK_NOTE : CHECK_FAILED, checks);
    examine_programs(job, checks);
}

void msprof_examine(const struct job *job, const char *requested, check_list *checks)
{
    examine_toolkit(job, checks);
    examine_profiler(job, requested, checks);
    examine_simulators(job, checks);
}
