/* Being installed, reading reports, having a driver and being allowed to count are four separate things. */
#include "backend/ncu/ncu.h"

#include "backend/ncu/symptoms.h"

#include "backend/kit/tool.h"
#include "backend/ncu/program.h"
#include "backend/ncu/read/raw.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char REINSTALL[] = "install NVIDIA Nsight Compute 2023.1 or later, or name its ncu with --profiler";

static const struct profiler_check executable_check = {.name = "executable",
                                                       .locate = ncu_locate,
                                                       .missing_fix = REINSTALL,
                                                       .probe = ncu_probe,
                                                       .broken_status = "degraded",
                                                       .broken_fix = REINSTALL};

static enum tree_step find_sample(const struct tree_entry *entry, void *context)
{
    if (entry->kind != TREE_FILE || !ncu_report_has_suffix(entry->name))
        return TREE_CONTINUE;
    *(char **)context = xstrdup(entry->path);
    return TREE_STOP;
}

static void examine_reading(const struct job *job, check_list *checks)
{
    AUTO_FREE char *folder = ncu_install_folder(job->profiler);
    AUTO_FREE char *samples = path_join(folder, "extras/samples");
    AUTO_FREE char *sample = NULL;
    struct error err = {0};
    if (!tree_walk(samples, find_sample, &sample, &err) || !sample) {
        check_add(checks, "report_reading", CHECK_NOTE, "not_exercised", NULL,
                  "this installation has no sample report to try; reading needs no GPU");
        return;
    }
    AUTO_NCU_REPORT report = {.location = sample, .profiler = job->profiler, .environment = job->environment};
    AUTO_NCU_RAW raw = {0};
    bool is_open = ncu_raw_open(&raw, &report, PAGE_RAW, 0, &err);
    if (is_open && ncu_raw_next_launch(&raw) && ncu_raw_number(&raw, "gpu__time_duration.sum") > 0)
        check_available(checks, "report_reading", "read the sample %s", path_name(sample));
    else
        check_add(checks, "report_reading", CHECK_FAILED, "degraded", REINSTALL, "%s",
                  is_open ? "a sample report gave no launch with a duration" : err.message);
}

bool ncu_check_driver(const struct job *job, struct error *err)
{
    AUTO_STRBUF answer = {0};
    struct error why = {0};
    if (ncu_ask(job, TEXT_LIST("--query-metrics"), &answer, &why))
        return true;
    if (why.kind == ERROR_INTERRUPTED)
        return fail(err, ERROR_INTERRUPTED, "%s", why.message);
    const struct symptom *symptom = symptoms_find_in(ncu_symptoms, why.message);
    return !symptom || !text_equal(symptom->status, "no_driver") ||
           fail(err, ERROR_ABORTED, "%s; %s", symptom->cause, symptom->remedy);
}

static bool examine_driver(const struct job *job, check_list *checks)
{
    AUTO_STRBUF answer = {0};
    struct error err = {0};
    bool works = ncu_ask(job, TEXT_LIST("--query-metrics"), &answer, &err);
    const struct symptom *symptom = works ? NULL : symptoms_find_in(ncu_symptoms, err.message);
    /* Only a driver can refuse the counters; the next check reports that. */
    if (works || (symptom && text_equal(symptom->status, "permission_required"))) {
        check_available(checks, "driver", "the CUDA driver answers");
        return true;
    }
    check_add(checks, "driver", CHECK_FAILED, "degraded", symptom ? symptom->remedy : "check the GPU with nvidia-smi",
              "%s", err.message);
    return false;
}

bool ncu_policy_denies_counters(const char *driver_parameters, const char *process_status, bool is_root)
{
    static const char label[] = "CapEff:";
    const char *capabilities = strstr(process_status, label);
    bool is_administrator = capabilities && strtoull(capabilities + strlen(label), NULL, 16) & (1ULL << CAP_SYS_ADMIN);
    return strstr(driver_parameters, "RmProfilingAdminOnly: 1") && !is_root && !is_administrator;
}

static bool is_denied_here(void)
{
    AUTO_STRBUF parameters = {0};
    AUTO_STRBUF status = {0};
    struct error ignored;
    return file_read("/proc/driver/nvidia/params", 1 << 20, &parameters, &ignored) &&
           file_read("/proc/self/status", 1 << 20, &status, &ignored) &&
           ncu_policy_denies_counters(strbuf_text(&parameters), strbuf_text(&status), geteuid() == 0);
}

/* A program that launches no kernel can show that counters are refused, but never that they are allowed. */
static void examine_permission(const struct job *job, check_list *checks)
{
    static const char name[] = "counter_permission";
    if (is_denied_here()) {
        check_add(checks, name, CHECK_FAILED, "permission_required", NCU_PERMISSION_FIX,
                  "the driver keeps its counters for administrators (RmProfilingAdminOnly)");
        return;
    }
    AUTO_STRBUF answer = {0};
    struct error err = {0};
    bool works = ncu_ask(job, TEXT_LIST("--launch-count=1", "--", "/bin/true"), &answer, &err);
    const struct symptom *symptom = symptoms_find_in(ncu_symptoms, strbuf_text(&answer));
    if (symptom && text_equal(symptom->status, "permission_required"))
        check_add(checks, name, CHECK_FAILED, symptom->status, symptom->remedy, "%s", symptom->cause);
    else if (!works)
        check_add(checks, name, CHECK_FAILED, "degraded", symptom ? symptom->remedy : "run ncu by hand to see why",
                  "%s", err.message);
    else
        check_add(checks, name, CHECK_NOTE, "not_exercised", NULL,
                  "nothing forbids it, but only profiling a kernel proves it");
}

void ncu_examine(const struct job *job, const char *requested, check_list *checks)
{
    AUTO_CHECKED_PROFILER ncu = {0};
    if (!check_profiler(&executable_check, job, requested, &ncu, checks))
        return;
    AUTO_FREE char *version = tool_version(ncu.offer.help_text, "Version ");
    check_available(checks, "executable", "%s, %s%s, %zu sections", ncu.path, version ? "Version " : "unknown version",
                    version ? version : "", ncu.offer.metrics.count);
    examine_reading(&ncu.job, checks);
    if (examine_driver(&ncu.job, checks))
        examine_permission(&ncu.job, checks);
    else
        check_add(checks, "counter_permission", CHECK_NOTE, "not_exercised", NULL,
                  "it cannot be tried without a driver");
}
