/* The shell commands that set up a toolkit's environment. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

/* Runs them as one bash script in `folder`, and appends each NAME=VALUE that they set or changed. Their output is
 * dropped, and never logged. */
bool sourcing_run(const struct strvec *commands, const char *folder, long timeout_seconds, struct strvec *changes,
                  struct error *err);
/* Appends the commands as they may be recorded. Returns whether any had to be changed. */
bool sourcing_redact(const struct strvec *commands, struct strvec *out);
/* Appends the files that follow `source` or `.`, resolved from `folder`. */
void sourcing_list_files(const struct strvec *commands, const char *folder, struct strvec *out);
