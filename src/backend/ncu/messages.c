/* What ncu's messages mean. */
#include "backend/ncu/ncu.h"

#include <string.h>

const char NCU_PERMISSION_FIX[] = "have an administrator set the nvidia module's option "
                                  "NVreg_RestrictProfilingToAdminUsers=0 and reboot, or run with CAP_SYS_ADMIN";

static const char DRIVER_FIX[] = "install the NVIDIA driver or run where there is a GPU; in a container, pass the GPU "
                                 "through; keep CUDA's stubs folder out of LD_LIBRARY_PATH";

/* Causes come before their effects: with no driver, ncu also blames a program that it never started. */
static const struct ncu_symptom symptoms[] = {
    {"failed to connect to the CUDA driver", "no_driver", "ncu found no CUDA driver", DRIVER_FIX, true},
    {"Driver could not be loaded", "no_driver", "ncu found no CUDA driver", DRIVER_FIX, true},
    {"ERR_NVGPUCTRPERM", "permission_required", "this user may not read the GPU's counters (ERR_NVGPUCTRPERM)",
     NCU_PERMISSION_FIX, true},
    {"Cuda driver is not compatible", "driver_too_old", "the CUDA driver is too old for this ncu",
     "update the driver, or name an older ncu with --profiler", true},
    {"Profiling is not supported on", "unsupported_device", "this ncu cannot profile this GPU",
     "name a version that supports it with --profiler, or choose another --device", true},
    {"a driver resource was unavailable", "counters_busy", "the GPU's counters are in use or denied",
     "stop other profilers, and pause DCGM with `dcgmi profile --pause`", false},
    {"does not exist or is not an executable", "no_program", "ncu cannot start the program", "check --app", true},
    {"unrecognised option", "refused", "ncu does not know one of the options", "install a newer Nsight Compute", true},
    {"is not supported during range replay", "refused", "ncu cannot do that for ranges", "use --replay-mode kernel",
     true},
    {"did not match any section", "refused", "ncu does not know one of the sections",
     "choose from `ncu --list-sections`", true},
    {"The application returned an error code", "program_failed", "the program failed under ncu",
     "see its output in the logs, and check that it runs alone", false},
    {"were profiled", "no_kernels", "no kernels were profiled",
     "check --kernel-name, --warm-up and --launch-skip-before-match against `msopprof-collect kernels`", true},
};

const struct ncu_symptom *ncu_find_symptom(const char *text, const struct ncu_symptom *known)
{
    for (const struct ncu_symptom *symptom = symptoms; symptom < symptoms + ARRAY_SIZE(symptoms); symptom++)
        if (symptom == known || strstr(text, symptom->phrase))
            return symptom;
    return NULL;
}
