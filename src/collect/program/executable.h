/* One walk of the operator's tree, and the choice of the program in it. */
#pragma once

#include "collect/request.h"
#include "store/context.h"

struct operator_tree {
    struct strvec wanted_files; /* those that the back end asked for */
};

/* Fills both. The tree is walked only if something in it must be found, and then once. */
bool executable_choose(const struct request *request, const struct job *job, struct executable *executable,
                       struct operator_tree *tree, struct error *err);
/* Whether the program only runs what its arguments, or its own text, say. */
bool executable_is_interpreted(const char *path);
void executable_release(struct executable *executable, struct operator_tree *tree);
