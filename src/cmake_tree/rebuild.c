#include "cmake_tree/rebuild.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/tree.h"
#include "cmake_tree/configured_environment.h"
#include "cmake_tree/private_folder.h"
#include "cmake_tree/step.h"

#include <stdlib.h>
#include <string.h>

#define HAND_BACK_VARIABLE "_MSOPPROF_HAND_BACK"

enum { HAND_BACK_LIMIT_BYTES = 16 << 20 };

static bool build_target(const struct build_tree *tree, const char *answer_path, struct error *err)
{
    const char *target = records_get(&tree->records, "target_name");
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, tree->cmake, "--build", tree->build_root, "--target", target ? target : "profile", NULL);
    if (tree->configuration)
        strvec_push_all(&argv, "--config", tree->configuration, NULL);
    AUTO_STRVEC environment = {0};
    configured_environment_for_build(tree, &environment);
    environment_set(&environment, HAND_BACK_VARIABLE, answer_path);
    AUTO_FREE char *log_path = path_join(tree->folder, "build.log");
    const struct step step = {.title = "the build", .argv = &argv, .environment = &environment, .log_path = log_path};
    message_note("building %s", tree->build_root);
    return tree_remove(answer_path, err) && step_run(&step, err) &&
           (path_is_file(answer_path) ||
            step_fail(&step, "did not run this release of the collector; configure the project with its package", err));
}

bool rebuild_tree(const char *build, const char *configuration, struct rebuilt *out, struct error *err)
{
    out->folder = private_folder_find(build, configuration, err);
    if (!out->folder)
        return false;
    AUTO(build_tree_release) struct build_tree tree = {0};
    AUTO_FREE char *lock_path = path_join(out->folder, "rebuild.lock");
    AUTO_FREE char *answer_path = path_join(out->folder, "built-for");
    AUTO_STRBUF answer = {0};
    if (!lock_acquire(&out->lock, lock_path, LOCK_MODE_EXCLUSIVE, "the build folder", err) ||
        !build_tree_open(out->folder, &tree, err))
        return false;
    /* A copy of a build folder still names the original, which would be built and measured in its place. */
    AUTO_FREE char *named = path_resolve(NULL, build);
    AUTO_FREE char *recorded = path_resolve(NULL, tree.build_root);
    if (strcmp(named, recorded) != 0)
        return fail(err, ERROR_INPUT, "%s was configured as %s; configure a new build folder", named, recorded);
    if (!build_target(&tree, answer_path, err) || !file_read(answer_path, HAND_BACK_LIMIT_BYTES, &answer, err))
        return false;
    out->built_for = answer.length ? strbuf_detach(&answer) : NULL;
    return true;
}

void rebuilt_release(struct rebuilt *rebuilt)
{
    lock_release(&rebuilt->lock);
    free(rebuilt->folder);
    free(rebuilt->built_for);
}

bool rebuild_is_waiting(void)
{
    return getenv(HAND_BACK_VARIABLE) != NULL;
}

bool rebuild_hand_back(const char *built_for, struct error *err)
{
    const char *text = built_for ? built_for : "";
    return file_write(getenv(HAND_BACK_VARIABLE), text, strlen(text), err);
}
