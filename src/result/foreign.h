/* Files and folders that are no result: what they seem to be, and how to get one. */
#pragma once

#include "base/error.h"

/* Whether its name or first bytes show it to be something else. */
bool foreign_is_known(const char *path);
/* Always fails. `name` is the path as the user knows it. */
bool foreign_explain(const char *path, const char *name, struct error *err);
