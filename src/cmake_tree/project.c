#include "cmake_tree/project.h"

#include "base/secret.h"
#include "cmake_tree/cache.h"

bool project_open(const char *folder, struct project *out, struct error *err)
{
    AUTO_STRVEC cache = {0};
    out->nested.parent = &out->tree;
    out->nested.memory = &out->provenance;
    if (!build_tree_open(folder, &out->tree, err) || !cache_read(&out->tree, &cache, err))
        return false;
    /* A cache value may turn up in arguments, flags and logs. */
    secret_learn(&cache);
    return true;
}

void project_release(struct project *project)
{
    nested_set_release(&project->nested);
    provenance_memory_release(&project->provenance);
    build_tree_release(&project->tree);
}
