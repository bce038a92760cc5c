#include "cmake_tree/project.h"

#include "base/file.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "cmake_tree/cache.h"

enum { VERSION_LIMIT_BYTES = 64 };

/* The package counts as it is installed now, not as it was when the tree was configured, so a tree outlives an upgrade
 * of both. */
static bool check_package_version(const struct build_tree *tree, struct error *err)
{
    if (!path_is_folder(tree->scripts_folder))
        return true;
    AUTO_FREE char *package = path_parent(tree->scripts_folder);
    AUTO_FREE char *path = path_join(package, "version");
    AUTO_STRBUF text = {0};
    /* The first release had no such file. */
    if (!path_is_file(path))
        strbuf_add(&text, "0.1.0");
    else if (!file_read(path, VERSION_LIMIT_BYTES, &text, err))
        return false;
    const char *version = text_trim(text.data);
    return text_equal(version, MSOPPROF_VERSION) ||
           fail(err, ERROR_INPUT,
                "this msopprof-collect is version " MSOPPROF_VERSION ", but the build uses version %s of its CMake "
                "package, in %s; use the program and the package of one release",
                version, package);
}

bool project_open(const char *folder, struct project *out, struct error *err)
{
    out->nested.parent = &out->tree;
    out->nested.memory = &out->provenance;
    if (!build_tree_open(folder, &out->tree, err) || !check_package_version(&out->tree, err) ||
        !cache_read(&out->tree, &out->cache, err))
        return false;
    /* A cache value may turn up in arguments, flags and logs. */
    secret_learn(&out->cache);
    return true;
}

void project_release(struct project *project)
{
    nested_set_release(&project->nested);
    provenance_memory_release(&project->provenance);
    strvec_release(&project->cache);
    strvec_release(&project->choices);
    strvec_release(&project->told);
    build_tree_release(&project->tree);
}
