#include "backend/rocprofv3/rocprofv3.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char DRIVER_NODE[] = "/dev/kfd";

static void examine_executable(const struct job *job, const char *requested, check_list *checks)
{
    AUTO_FREE char *path = NULL;
    AUTO_STRVEC companions = {0};
    struct error err = {0};
    if (!rocprofv3_locate(job, requested, &path, &companions, &err)) {
        check_add(checks, "executable", CHECK_FAILED, "missing", "install ROCm 6.2 or later", "%s", err.message);
        return;
    }
    struct job located = *job;
    located.profiler = path;
    AUTO(offer_release) struct offer offer = {0};
    if (!rocprofv3_probe(&located, &offer, &err)) {
        check_add(checks, "executable", CHECK_FAILED, "degraded", "repair the ROCm installation", "%s", err.message);
        return;
    }
    AUTO_FREE char *domains = strvec_join(&offer.metrics, ", ");
    check_add(checks, "executable", CHECK_OK, "available", NULL, "%s traces %s", path, domains);
}

void rocprofv3_examine(const struct job *job, const char *requested, check_list *checks)
{
    examine_executable(job, requested, checks);
    check_add(checks, "trace_reading", CHECK_OK, "available", NULL, "built in; it needs neither ROCm nor a GPU");
    if (access(DRIVER_NODE, R_OK | W_OK) == 0)
        check_add(checks, "driver", CHECK_OK, "available", NULL, "%s can be opened", DRIVER_NODE);
    else if (errno == ENOENT)
        check_add(checks, "driver", CHECK_FAILED, "missing",
                  "load the amdgpu driver; in a container, pass the devices /dev/kfd and /dev/dri", "%s does not exist",
                  DRIVER_NODE);
    else
        check_add(checks, "driver", CHECK_FAILED, "permission_required",
                  "have an administrator add you to the groups render and video, then log in again", "%s: %s",
                  DRIVER_NODE, strerror(errno));
}
