#include "backend/msprof/toolkit.h"

#include "backend/msprof/symptoms.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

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
