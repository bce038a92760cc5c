#include "cmake_tree/unbuilt.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/configured_environment.h"
#include "cmake_tree/step.h"

static void add_target(const struct build_tree *tree, const char *name, struct strvec *targets)
{
    const struct build_target *target = name ? build_tree_find(tree, name) : NULL;
    if (target && !text_equal(target->type, "INTERFACE_LIBRARY"))
        strvec_push_unique(targets, name);
}

bool unbuilt_build(const struct build_tree *tree, const char *built_for, const struct case_file *files, size_t count,
                   struct error *err)
{
    AUTO_STRVEC built = {0};
    AUTO_STRVEC targets = {0};
    strvec_split(&built, built_for, ",");
    for (const struct case_file *file = files; file < files + count; file++) {
        if (strvec_contains(&built, file->name))
            continue;
        add_target(tree, file->target, &targets);
        VECTOR_EACH (name, &file->needs)
            add_target(tree, *name, &targets);
    }
    if (!targets.count)
        return true;

    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, tree->cmake, "--build", tree->build_root, NULL);
    if (tree->configuration)
        strvec_push_all(&argv, "--config", tree->configuration, NULL);
    strvec_push(&argv, "--target");
    strvec_extend(&argv, &targets);
    AUTO_STRVEC environment = {0};
    configured_environment_for_build(tree, &environment);
    AUTO_FREE char *log_path = path_join(tree->folder, "build.log");
    message_note("building the cases that MSOPPROF_CASES left out when the project was configured");
    return step_run(
        &(struct step){.title = "the build", .argv = &argv, .environment = &environment, .log_path = log_path}, err);
}
