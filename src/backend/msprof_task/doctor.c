#include "backend/msprof_task/msprof_task.h"

#include "base/environment.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char MANAGER_NODE[] = "/dev/davinci_manager";

static void examine_exporter(const struct job *job, check_list *checks)
{
    AUTO_FREE char *python = path_find_program("python3", environment_get(job->environment, "PATH"));
    if (python)
        check_available(checks, "exporter", "it will run under %s", python);
    else
        check_add(checks, "exporter", CHECK_FAILED, "missing", "install Python 3.7.5 or later",
                  "msprof needs python3 on PATH to write its tables");
}

static void examine_driver(check_list *checks)
{
    if (access(MANAGER_NODE, R_OK | W_OK) == 0)
        check_available(checks, "driver", "%s can be opened", MANAGER_NODE);
    else
        check_add(checks, "driver", CHECK_FAILED, errno == ENOENT ? "missing" : "permission_required",
                  "install the driver and join its group; in a container, pass the /dev/davinci* devices", "%s: %s",
                  MANAGER_NODE, strerror(errno));
}

void msprof_task_examine(const struct job *job, const char *requested, check_list *checks)
{
    static const struct profiler_check check = {.name = "profiler",
                                                .locate = msprof_task_locate,
                                                .missing_fix = REMEDY_CANN,
                                                .probe = msprof_task_probe,
                                                .broken_status = "broken",
                                                .broken_fix = REMEDY_CANN};
    AUTO_CHECKED_PROFILER profiler = {0};
    if (check_profiler(&check, job, requested, &profiler, checks)) {
        check_available(checks, check.name, "%s", profiler.path);
        examine_exporter(job, checks);
        examine_driver(checks);
    }
    check_available(checks, "reading", "built in; it needs neither CANN nor a device");
}
