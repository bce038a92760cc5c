/* A process environment, held as a list of NAME=VALUE. */
#pragma once

#include "base/strvec.h"

/* Appends our own environment. */
void environment_inherit(struct strvec *environment);
const char *environment_get(const struct strvec *environment, const char *name);
/* A NULL value removes the variable. */
void environment_set(struct strvec *environment, const char *name, const char *value);
/* Sets each NAME=VALUE of `changes`. */
void environment_apply(struct strvec *environment, const struct strvec *changes);
/* Puts `folder` first in a colon-separated variable. */
void environment_prepend(struct strvec *environment, const char *name, const char *folder);
/* Puts them first in their order. `folders` may be NULL. */
void environment_prepend_all(struct strvec *environment, const char *name, const struct strvec *folders);
/* The NAME of NAME=VALUE. The caller frees it. */
char *environment_name(const char *variable);
