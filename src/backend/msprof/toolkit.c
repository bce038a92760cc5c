#include "backend/msprof/toolkit.h"

#include "backend/kit/tool.h"
#include "backend/msprof/symptoms.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <glob.h>

enum { VERSION_FILE_LIMIT_BYTES = 1 << 16 };

const char *toolkit_home(const struct strvec *environment)
{
    const char *home = environment_get(environment, "ASCEND_HOME_PATH");
    return home && *home ? home : NULL;
}

char *toolkit_find_worker(const char *home)
{
    static const char *const places[] = {TOOLKIT_WORKER, TOOLKIT_OLD_WORKER};
    for (size_t i = 0; i < ARRAY_SIZE(places) && home && *home; i++) {
        AUTO_FREE char *path = path_join(home, places[i]);
        if (path_is_file(path))
            return STEAL(&path);
    }
    return NULL;
}

char *toolkit_release_name(const struct strvec *environment)
{
    static const char *const places[] = {"compiler/version.info", "opp/version.info"};
    for (size_t i = 0; i < ARRAY_SIZE(places) && toolkit_home(environment); i++) {
        struct error ignored = {0};
        AUTO_FREE char *path = path_join(toolkit_home(environment), places[i]);
        AUTO_STRBUF text = {0};
        strbuf_add_char(&text, '\n');
        char *name =
            file_read(path, VERSION_FILE_LIMIT_BYTES, &text, &ignored) ? tool_version(text.data, "\nVersion=") : NULL;
        if (name)
            return name;
    }
    return NULL;
}

bool toolkit_sees_device(void)
{
    glob_t nodes;
    bool found = glob("/dev/davinci[0-9]*", GLOB_NOSORT, NULL, &nodes) == 0;
    globfree(&nodes);
    return found;
}

/* It holds a whole family's libraries, and the profiler refuses its name. */
static bool is_family(const char *name)
{
    return text_starts_with(name, "dav_");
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
        if (path_is_folder(path) && !is_family(*name) && !text_equal(*name, "common"))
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
    if (version && is_family(version))
        return fail(err, ERROR_INPUT,
                    "%s is a folder of simulators, not a chip; give --soc-version the chip's name, such as %s", version,
                    text_equal(version, "dav_3510") ? "Ascend950PR_9589" : "Ascend910B1");
    AUTO_FREE char *family_950 = path_join(toolkit_home(environment), "tools/simulator/dav_3510");
    if (path_is_folder(family_950))
        strvec_push(&installed, "any Ascend950 chip");
    if (!installed.count)
        return fail(err, ERROR_INPUT, "%s/tools/simulator holds no simulator; install the whole CANN toolkit",
                    toolkit_home(environment));
    AUTO_FREE char *names = strvec_join(&installed, ", ");
    return version ? fail(err, ERROR_INPUT, "no simulator is installed for --soc-version %s; choose from %s", version,
                          names)
                   : fail(err, ERROR_INPUT, "--simulator needs --soc-version; choose from %s", names);
}
