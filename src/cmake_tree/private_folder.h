/* From a build folder, as the user names it, to the package's private folder in it. */
#pragma once

#include "base/error.h"

/* A generator of several configurations gives each its own; with no `configuration`, it is the only one that has been
 * profiled. The caller frees it. NULL on failure. */
char *private_folder_find(const char *build, const char *configuration, struct error *err);
