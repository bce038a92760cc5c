/* One walk of the operator's tree, and the choice of the program in it. */
#pragma once

#include "collect/request.h"
#include "store/context.h"

struct operator_tree {
    struct strvec wanted_files; /* those that the back end asked for */
};

/* Fills both. The tree is walked only if something in it must be found, and then once. */
/* `bare_files` gets what the back end's `list_bare_kernel` does; the first of them is then the program. */
bool executable_choose(const struct request *request, const struct job *job, struct executable *executable,
                       struct operator_tree *tree, struct strvec *bare_files, struct error *err);
/* Whether the program only runs what its arguments, or its own text, say. */
bool executable_is_interpreted(const char *path);
void executable_release(struct executable *executable, struct operator_tree *tree);
