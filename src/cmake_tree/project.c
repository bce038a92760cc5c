#include "cmake_tree/project.h"

#include "base/secret.h"
#include "cmake_tree/cache.h"

bool project_open(const char *folder, struct project *out, struct error *err)
{
    out->nested.parent = &out->tree;
    out->nested.memory = &out->provenance;
    if (!build_tree_open(folder, &out->tree, err) || !cache_read(&out->tree, &out->cache, err))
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
    build_tree_release(&project->tree);
}
