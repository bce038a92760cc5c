/* Whether another commit's case would really run that commit's code. */
#pragma once

#include "history/other_tree.h"

/* Fails with ERROR_ABORTED if it would run the user's code, or a program that is the same for every commit. `file` is a
 * case of `tree`, which has been built. */
bool foreign_check(struct other_tree *tree, const struct case_file *file, struct error *err);
