/* CMake never chooses this back end by itself, and it needs no line tables, so nothing is rebuilt. */
#include "backend/msprof_task/msprof_task.h"

#include "base/environment.h"
#include "base/text.h"

static bool add_options(const struct strvec *settings, const char *chip, UNUSED struct strvec *options,
                        struct error *err)
{
    static const char *const variables[] = {"CMAKE_ASC_RUN_MODE", "RUN_MODE"};
    static const char *const deviceless[] = {"[Cc][Pp][Uu]", "[Ss][Ii][Mm]", NULL};
    if (chip)
        return fail(err, ERROR_INPUT, "msprof-task has no simulator; leave out SOC_VERSION, or use BACKEND msprof");
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
        const char *mode = environment_get(settings, variables[i]);
        if (mode && text_matches_any(mode, deviceless))
            return fail(err, ERROR_INPUT,
                        "%s=%s launches nothing on a device, so there is nothing for msprof-task to time; configure "
                        "with %s=npu",
                        variables[i], mode, variables[i]);
    }
    return true;
}

const struct build_rules msprof_task_build_rules = {.add_options = add_options};
