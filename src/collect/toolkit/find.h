/* Sets up the environment, from a profile or by its source commands, and finds the profiler in it. */
#pragma once

#include "collect/toolkit/toolkit.h"

/* `folder` is where source commands run and a relative profile lies. `output_root` is only read, and may be NULL. */
bool toolkit_find(const struct request *request, const char *folder, const char *output_root, struct toolkit *out,
                  struct error *err);
/* The environment alone, for a machine that may have no profiler. It writes no profile. */
bool toolkit_find_environment(const struct request *request, const char *folder, struct toolkit *out,
                              struct error *err);
