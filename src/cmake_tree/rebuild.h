/* Brings a tree up to date exactly as its target `profile` would, by building that very target. The `run` that the
 * target ends with is told, through the environment, to measure nothing and to hand back what it was given. */
#pragma once

#include "base/lock.h"

/* What `run` needs in order to go on in the target's place. */
struct rebuilt {
    struct lock lock; /* keeps the next rebuild from replacing a program while it is measured */
    char *folder;     /* the tree's private one */
    char *built_for;  /* as the target's --built-for; NULL if it has none */
};

#define AUTO_REBUILT AUTO(rebuilt_release) struct rebuilt

/* A build that fails is ERROR_ABORTED. `configuration` may be NULL. Release *out even after a failure. */
bool rebuild_tree(const char *build, const char *configuration, struct rebuilt *out, struct error *err);
void rebuilt_release(struct rebuilt *rebuilt);

/* For the target's `run`: whether a rebuild started it, and the one thing that it must then do. */
bool rebuild_is_waiting(void);
bool rebuild_hand_back(const char *built_for, struct error *err);
