/* What really compiled, from compile_commands.json or the Makefiles. */
#pragma once

#include "cmake_tree/build_tree.h"

/* One source file, or all the kernels of a target's sub-build. */
struct compile_unit {
    const struct build_target *target;
    const char *language;    /* NULL if it cannot be told */
    const char *compiler_id; /* "" where CMake does not know it */
    const char *file;        /* these three are NULL for a sub-build */
    const char *directory;
    const char *command;
    struct strvec flags; /* the command's words */
};

typedef VECTOR(struct compile_unit) unit_list;

/* Appends the units of `targets`; they borrow from the tree. A tree with no readable database gives only sub-builds. */
void compile_list_units(struct build_tree *tree, const target_list *targets, unit_list *out);
void unit_list_release(unit_list *units);
