/* The environment in which a tree was configured, as cmake/Environment.cmake wrote it down. It may be a preset's, or
 * that of a shell long gone. A tree with no such record counts as configured in ours. */
#pragma once

#include "cmake_tree/build_tree.h"

/* Appends it. Credentials, and what belongs to a session or a job, are ours. */
void configured_environment_for_configure(const struct build_tree *tree, struct strvec *out);
/* Appends our environment, in which the user's own tree has just been built, and what only the other has. */
void configured_environment_for_build(const struct build_tree *tree, struct strvec *out);
