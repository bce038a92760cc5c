#include "cmake_tree/private_folder.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/build_tree.h"

char *private_folder_find(const char *build, const char *configuration, struct error *err)
{
    AUTO_FREE char *root = path_resolve(NULL, build);
    AUTO_FREE char *folder = path_join(root, BUILD_TREE_FOLDER);
    AUTO_FREE char *single = path_join(folder, "tree");
    if (path_is_file(single))
        return STEAL(&folder);
    AUTO_STRVEC names = {0};
    AUTO_STRVEC known = {0};
    AUTO_STRVEC chosen = {0};
    struct error absent;
    tree_list_names(folder, &names, &absent);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *tree = xasprintf("%s/%s/tree", folder, *name);
        AUTO_FREE char *work = xasprintf("%s/%s/work", folder, *name);
        if (path_is_file(tree))
            strvec_push(&known, *name);
        if (path_is_file(tree) && (configuration ? text_equal(*name, configuration) : path_exists(work)))
            strvec_push(&chosen, *name);
    }
    if (chosen.count == 1)
        return path_join(folder, chosen.items[0]);
    AUTO_FREE char *list = strvec_join(&known, ", ");
    if (known.count)
        error_set(err, ERROR_INPUT, "%s has several configurations; choose one of %s with --config", build, list);
    else
        error_set(err, ERROR_INPUT, "%s is not a build folder of a project that calls msopprof_collect()", build);
    return NULL;
}
