/* A pass that ran the program's second build, the one with line tables. It says where the cost lies, never how much. */
#pragma once

#include "profile/profile.h"

/* Moves the pass's lines and detail into `into`, and frees it. Merge the shipped program's passes first. It adds no
 * kernel, launch, figure, doubt or census; if its run was not like theirs, a warning says how. */
void rebuilt_merge(struct profile *into, struct profile *pass, bool code_differs);
