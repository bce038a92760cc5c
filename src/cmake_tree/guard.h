/* Runs a nested tree's commands, and undoes what they write into the sources, which the user's own build reads. */
#pragma once

#include "cmake_tree/build_tree.h"
#include "cmake_tree/step.h"

struct guard {
    const struct build_tree *parent;
    const char *source_root; /* of the nested tree */
    const char *root;
    /* Gets the files, from the source root, whose content was changed and has been put back. It is set after a failure
     * too. What was written there is kept below `root`/GUARD_KEPT_FOLDER. */
    struct strvec *undone;
};

#define GUARD_KEPT_FOLDER "_undone"

/* `step` configures the tree. It is run a second time if that is needed to tell who wrote a file. */
bool guard_configure(const struct guard *guard, const struct step *step, struct error *err);
/* `step` builds it. Only the declared outputs of custom commands are watched. */
bool guard_build(const struct guard *guard, const struct step *step, struct error *err);
