/* The command for one pass. */
#pragma once

#include "backend/backend.h"

bool msprof_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                   struct invocation *out, struct error *err);
