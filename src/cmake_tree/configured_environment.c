#include "cmake_tree/configured_environment.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"

#include <sched.h>
#include <stdlib.h>

static bool is_of_session(const char *name)
{
    static const char *const globs[] = {
        "TMPDIR",      "TMP",     "TEMP",    "PWD",     "OLDPWD",      "XDG_RUNTIME_DIR",
        "SSH_*",       "SLURM_*", "*_proxy", "*_PROXY", "BASH_FUNC_*", "CMAKE_BUILD_PARALLEL_LEVEL",
        "_MSOPPROF_*", NULL};
    return text_matches_any(name, globs);
}

static void add_recorded(const struct build_tree *tree, struct strvec *out)
{
    AUTO_FREE char *path = path_join(tree->build_root, BUILD_TREE_FOLDER "/environment");
    AUTO(records_release) struct records records = {0};
    AUTO_STRVEC recorded = {0};
    AUTO_STRVEC withheld = {0};
    AUTO_STRVEC ours = {0};
    struct error ignored;
    bool is_known = records_read(path, &records, &ignored);
    records_get_all(&records, "variable", &recorded);
    records_get_all(&records, "withheld", &withheld);
    environment_inherit(&ours);
    VECTOR_EACH (variable, &recorded) {
        AUTO_FREE char *name = environment_name(*variable);
        if (is_known && !is_of_session(name))
            strvec_push(out, *variable);
    }
    VECTOR_EACH (variable, &ours) {
        AUTO_FREE char *name = environment_name(*variable);
        if (!is_known || is_of_session(name) || strvec_contains(&withheld, name))
            strvec_push(out, *variable);
    }
}

/* We are usually a child of the parent's Make, whose job server a nested Make would look for in vain. */
static void leave_make(struct strvec *environment)
{
    environment_set(environment, "MAKEFLAGS", NULL);
    environment_set(environment, "MFLAGS", NULL);
    environment_set(environment, "MAKELEVEL", NULL);
    cpu_set_t cores;
    if (!getenv("CMAKE_BUILD_PARALLEL_LEVEL") && sched_getaffinity(0, sizeof(cores), &cores) == 0)
        strvec_format(environment, "CMAKE_BUILD_PARALLEL_LEVEL=%d", CPU_COUNT(&cores));
}

void configured_environment_for_configure(const struct build_tree *tree, struct strvec *out)
{
    add_recorded(tree, out);
    leave_make(out);
}

void configured_environment_for_build(const struct build_tree *tree, struct strvec *out)
{
    AUTO_STRVEC ours = {0};
    environment_inherit(&ours);
    add_recorded(tree, out);
    environment_apply(out, &ours);
    leave_make(out);
}
