#include "backend/rocprofv3/rocprofv3.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char DRIVER_NODE[] = "/dev/kfd";

static void examine_executable(const struct job *job, const char *requested, check_list *checks)
{
    static const struct profiler_check check = {.name = "executable",
                                                .locate = rocprofv3_locate,
                                                .missing_fix = "install ROCm 6.2 or later",
                                                .probe = rocprofv3_probe,
                                                .broken_status = "degraded",
                                                .broken_fix = "repair the ROCm installation"};
    AUTO_CHECKED_PROFILER tracer = {0};
    if (!check_profiler(&check, job, requested, &tracer, checks))
        return;
    AUTO_FREE char *domains = strvec_join(&tracer.offer.metrics, ", ");
    check_available(checks, check.name, "%s traces %s", tracer.path, domains);
}

void rocprofv3_examine(const struct job *job, const char *requested, check_list *checks)
{
    examine_executable(job, requested, checks);
    check_available(checks, "trace_reading", "built in; it needs neither ROCm nor a GPU");
    if (access(DRIVER_NODE, R_OK | W_OK) == 0)
        check_available(checks, "driver", "%s can be opened", DRIVER_NODE);
    else if (errno == ENOENT)
        check_add(checks, "driver", CHECK_FAILED, "missing",
                  "load the amdgpu driver; in a container, pass the devices /dev/kfd and /dev/dri", "%s does not exist",
                  DRIVER_NODE);
    else
        check_add(checks, "driver", CHECK_FAILED, "permission_required",
                  "have an administrator add you to the groups render and video, then log in again", "%s: %s",
                  DRIVER_NODE, strerror(errno));
}
