/* What ncu's messages mean. */
#include "backend/ncu/symptoms.h"

#include "base/text.h"

#include <string.h>

enum { ERROR_TEXT_LIMIT_BYTES = 1000 };

const char NCU_PERMISSION_FIX[] = "have an administrator set the nvidia module's option "
                                  "NVreg_RestrictProfilingToAdminUsers=0 and reboot, or run with CAP_SYS_ADMIN";

static const char DRIVER_FIX[] = "install the NVIDIA driver or run where there is a GPU; in a container, pass the GPU "
                                 "through; keep CUDA's stubs folder out of LD_LIBRARY_PATH";

static const char LOCK_CAUSE[] = "ncu cannot use its lock file, which another user may own";
static const char LOCK_FIX[] = "set TMPDIR to a folder of your own, or have its owner remove the file";

/* Causes come before their effects: with no driver, ncu also blames a program that it never started. */
const struct symptom ncu_symptoms[] = {
    {"failed to connect to the CUDA driver", "ncu found no CUDA driver", DRIVER_FIX, SYMPTOM_HOPELESS,
     .status = "no_driver"},
    {"Driver could not be loaded", "ncu found no CUDA driver", DRIVER_FIX, SYMPTOM_HOPELESS, .status = "no_driver"},
    {"ERR_NVGPUCTRPERM", "this user may not read the GPU's counters (ERR_NVGPUCTRPERM)", NCU_PERMISSION_FIX,
     SYMPTOM_HOPELESS, .status = "permission_required"},
    {"Cuda driver is not compatible", "the CUDA driver is too old for this ncu",
     "update the driver, or name an older ncu with --profiler", SYMPTOM_HOPELESS, .status = "driver_too_old"},
    {"Cannot lock GPU clock frequencies on MIG", "ncu cannot lock the clocks of a MIG instance",
     "pass --clock-control none, and have an administrator lock them with nvidia-smi", SYMPTOM_HOPELESS,
     .status = "clocks_not_lockable"},
    {"not supported with Multi-Process Server", "ncu cannot profile while MPS runs on this GPU",
     "stop it with `echo quit | nvidia-cuda-mps-control`, or choose another --device", SYMPTOM_HOPELESS,
     .status = "unsupported_device"},
    {"Failed to open lock file", LOCK_CAUSE, LOCK_FIX, SYMPTOM_HOPELESS, .status = "permission_required"},
    {"Failed to create lock file", LOCK_CAUSE, LOCK_FIX, SYMPTOM_HOPELESS, .status = "permission_required"},
    {"Profiling is not supported on", "this ncu cannot profile this GPU",
     "name a version that supports it with --profiler, or choose another --device", SYMPTOM_HOPELESS,
     .status = "unsupported_device"},
    {"a driver resource was unavailable", "the GPU's counters are in use or denied",
     "stop other profilers, and pause DCGM with `dcgmi profile --pause`", SYMPTOM_FAILS, .status = "counters_busy"},
    {"does not exist or is not an executable", "ncu cannot start the program", "check --app", SYMPTOM_HOPELESS,
     .status = "no_program"},
    {"unrecognised option", "ncu does not know one of the options", "install a newer Nsight Compute", SYMPTOM_HOPELESS,
     .status = "refused"},
    {"is not supported during range replay", "ncu cannot do that for ranges", "use --replay-mode kernel",
     SYMPTOM_HOPELESS, .status = "refused"},
    {"did not match any section", "ncu does not know one of the sections", "choose from `ncu --list-sections`",
     SYMPTOM_HOPELESS, .status = "refused"},
    {"The application returned an error code", "the program failed under ncu",
     "see its output in the logs, and check that it runs alone; if it does, --allow-program-failure keeps the data, as "
     "partial",
     SYMPTOM_FAILS, .status = "program_failed"},
    {"were profiled", "no kernels were profiled",
     "check --kernel-name, --warm-up and --launch-skip-before-match against `msopprof-collect kernels`",
     SYMPTOM_HOPELESS, .status = "no_kernels"},
    {0},
};

/* Only ncu's own lines count: the rest of the output is the program's. */
static void read_line(struct symptom_scan *scan, char *line, size_t length)
{
    static const char error_mark[] = "==ERROR==";
    struct ncu_log *log = scan->context;
    bool is_error = text_starts_with(line, error_mark);
    if (!is_error && !text_starts_with(line, "==WARNING=="))
        return;
    if (scan->verdict)
        verdict_add_warning(scan->verdict, line, length);
    symptoms_match(scan, line, length);
    const char *message = is_error ? text_trim(line + strlen(error_mark)) : "";
    if (*message && log->error_bytes < ERROR_TEXT_LIMIT_BYTES) {
        strvec_format(&log->errors, "%.600s", message);
        log->error_bytes += strlen(log->errors.items[log->errors.count - 1]) + 1;
    }
}

void ncu_log_init(struct ncu_log *log, struct verdict *verdict)
{
    *log = (struct ncu_log){
        .scan = {.symptoms = ncu_symptoms, .mark = '=', .read_line = read_line, .context = log, .verdict = verdict}};
}

void ncu_log_release(struct ncu_log *log)
{
    symptoms_release(&log->scan);
    strvec_release(&log->errors);
}
