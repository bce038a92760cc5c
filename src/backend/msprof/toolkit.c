#include "backend/msprof/toolkit.h"

#include "backend/msprof/msprof.h"
#include "backend/msprof/read/log.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"

#include <ctype.h>
#include <string.h>

enum { HELP_TIMEOUT_SECONDS = 20 };

const char *toolkit_home(const struct strvec *environment)
{
    const char *home = environment_get(environment, "ASCEND_HOME_PATH");
    return home && *home ? home : NULL;
}

void toolkit_list_simulators(const struct strvec *environment, struct strvec *out)
{
    if (!toolkit_home(environment))
        return;
    struct error ignored = {0};
    AUTO_FREE char *folder = path_join(toolkit_home(environment), "tools/simulator");
    AUTO_STRVEC names = {0};
    tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        if (path_is_folder(path))
            strvec_push(out, *name);
    }
}

char *toolkit_simulator_libraries(const struct strvec *environment, const char *version)
{
    const char *home = toolkit_home(environment);
    AUTO_FREE char *folder = home ? xasprintf("%s/tools/simulator/%s/lib", home, version) : NULL;
    return folder && path_is_folder(folder) ? STEAL(&folder) : NULL;
}

static bool has_library(const struct strvec *environment, const char *name)
{
    const char *search_path = environment_get(environment, "LD_LIBRARY_PATH");
    AUTO_STRVEC folders = {0};
    strvec_split(&folders, search_path ? search_path : "", ":");
    VECTOR_EACH (folder, &folders) {
        AUTO_FREE char *path = path_join(*folder, name);
        if (path_exists(path))
            return true;
    }
    return false;
}

bool toolkit_check_simulator(const struct strvec *environment, const char *version, struct error *err)
{
    if (!toolkit_home(environment))
        return fail(err, ERROR_INPUT, "--simulator needs ASCEND_HOME_PATH; " REMEDY_TOOLKIT);
    AUTO_STRVEC installed = {0};
    toolkit_list_simulators(environment, &installed);
    /* The 950 variants share one simulator, and the profiler knows their names itself. */
    if (version ? strvec_contains(&installed, version) || text_starts_with(version, "Ascend950")
                : has_library(environment, "libruntime_camodel.so"))
        return true;
    if (!installed.count)
        return fail(err, ERROR_INPUT, "%s/tools/simulator holds no simulator; install the whole CANN toolkit",
                    toolkit_home(environment));
    AUTO_FREE char *names = strvec_join(&installed, ", ");
    return version ? fail(err, ERROR_INPUT, "no simulator is installed for --soc-version %s; choose from %s", version,
                          names)
                   : fail(err, ERROR_INPUT, "--simulator needs --soc-version; choose from %s", names);
}

/* Where `msprof op` looks for the program that does the work. */
static char *find_in_toolkit(const struct strvec *environment)
{
    static const char *const places[] = {"tools/msopprof/bin/msopprof", "tools/msopt/bin/msopprof"};
    const char *home = environment_get(environment, "ASCEND_TOOLKIT_HOME");
    for (size_t i = 0; i < ARRAY_SIZE(places) && home && *home; i++) {
        AUTO_FREE char *path = path_join(home, places[i]);
        if (path_is_file(path))
            return STEAL(&path);
    }
    return NULL;
}

bool toolkit_is_front_end(const char *profiler)
{
    return !text_starts_with(path_name(profiler), "msopprof");
}

bool msprof_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err)
{
    const struct msprof_options *options = job->options;
    const char *search_path = environment_get(job->environment, "PATH");
    if (!requested && options && !text_equal(options->msprof, "msprof"))
        requested = options->msprof;
    AUTO_FREE char *worker = find_in_toolkit(job->environment);
    *path = requested ? NULL : path_find_program("msprof", search_path);
    if (!requested && !*path)
        *path = path_find_program("msopprof", search_path);
    if (!requested && !*path)
        *path = STEAL(&worker);
    if (!*path && !backend_locate_program(job, requested, "msprof", REMEDY_TOOLKIT, path, err))
        return false;
    if (worker && toolkit_is_front_end(*path))
        strvec_push(companions, worker);
    return true;
}

void toolkit_start_command(const char *profiler, bool simulator, struct strvec *argv)
{
    strvec_push(argv, profiler);
    if (toolkit_is_front_end(profiler))
        strvec_push(argv, "op");
    if (simulator)
        strvec_push(argv, "simulator");
}

const char *offer_spelling(const struct offer *offer, const char *name)
{
    VECTOR_EACH (metric, &offer->metrics)
        if (strcasecmp(*metric, name) == 0)
            return *metric;
    return NULL;
}

static const char known_metrics[] = "ArithmeticUtilization,L2Cache,Memory,MemoryL0,MemoryUB,PipeUtilization,"
                                    "ResourceConflictRatio,BasicInfo,Default,Occupancy,Roofline,MemoryDetail,Source,"
                                    "KernelScale,PCSampling,PipeTimeline,InstrTimeline,TimelineDetail";

/* Prose such as `PATH:default` and references such as `<TIMELINEDETAIL>` are not offers: a real name has both cases. */
static void consider_metric(struct offer *offer, const char *word)
{
    bool is_name = isupper((unsigned char)word[0]) && strpbrk(word, "abcdefghijklmnopqrstuvwxyz");
    is_name |= strpbrk(word + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && islower((unsigned char)word[0]);
    if (is_name && metrics_hold(known_metrics, word) && !offer_spelling(offer, word))
        strvec_push(&offer->metrics, word);
}

static void read_help(struct offer *offer)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    for (const char *at = offer->help_text; *(at += strcspn(at, letters));) {
        AUTO_FREE char *word = xstrndup(at, strspn(at, letters));
        /* `--aic-metrics=NAME` is how the help refers to a metric, offered or not, while describing another option. */
        bool is_reference = at > offer->help_text && at[-1] == '=' && !strchr("|/,", at[strlen(word)]);
        if (text_starts_with(word, "--") && isalpha((unsigned char)word[2]))
            strvec_push_unique(&offer->options, word);
        else if (!is_reference)
            consider_metric(offer, word);
        at += strlen(word);
    }
}

static bool fail_help(const struct job *job, const struct offer *offer, const struct process_result *result,
                      struct error *err)
{
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, offer->help_text);
    const struct symptom *symptom = msprof_log_find(&log, SYMPTOM_HOPELESS, BLOCK_ALL);
    if (symptom) {
        AUTO_FREE char *reason = msprof_log_explain(&log, symptom);
        return fail(err, ERROR_INPUT, "%s cannot profile: %s", job->profiler, reason);
    }
    AUTO_FREE char *end = process_describe_end(result);
    AUTO_FREE char *said = secret_redact(offer->help_text + strspn(offer->help_text, "\n "));
    size_t length = strcspn(said, "\n");
    return fail(err, ERROR_INPUT,
                "the help of %s lists no --aic-metrics and --output (it %s, saying \"%.*s\"); " REMEDY_TOOLKIT
                ", or name its msprof or msopprof with --profiler",
                job->profiler, end, length < 200 ? (int)length : 200, said);
}

bool msprof_probe(const struct job *job, struct offer *out, struct error *err)
{
    const struct msprof_options *options = job->options;
    bool simulator = options && options->simulator;
    AUTO_STRVEC argv = {0};
    toolkit_start_command(job->profiler, simulator, &argv);
    strvec_push(&argv, "--help");
    struct process_spec spec = {
        .argv = &argv, .environment = job->environment, .timeout_seconds = HELP_TIMEOUT_SECONDS};
    struct process_result result;
    AUTO_STRBUF text = {0};
    AUTO_STRBUF errors = {0};
    if (!process_capture(&spec, &result, &text, &errors, err))
        return false;
    out->help_text = xasprintf("%s\n%s", strbuf_text(&text), strbuf_text(&errors));
    read_help(out);
    /* Neither list would be right for a later run on the board. */
    out->provisional = simulator || offer_lacks_driver(out);
    return (offer_has_option(out, "aic-metrics") && offer_has_option(out, "output")) ||
           fail_help(job, out, &result, err);
}

bool offer_has_metrics(const struct offer *offer, const char *metrics)
{
    AUTO_STRVEC names = {0};
    strvec_split(&names, metrics, ",");
    VECTOR_EACH (name, &names)
        if (!offer_spelling(offer, *name))
            return false;
    return true;
}

bool offer_has_option(const struct offer *offer, const char *name)
{
    AUTO_FREE char *option = xasprintf("--%s", name);
    return strvec_contains(&offer->options, option);
}

bool offer_lacks_driver(const struct offer *offer)
{
    return offer->help_text && strstr(offer->help_text, "libascend_hal.so");
}

bool metrics_hold(const char *metrics, const char *name)
{
    AUTO_STRVEC names = {0};
    strvec_split(&names, metrics ? metrics : "", ",");
    VECTOR_EACH (held, &names)
        if (strcasecmp(*held, name) == 0)
            return true;
    return false;
}
