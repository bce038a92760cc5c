/* Finding ncu, and running it for anything but a capture. */
#pragma once

#include "backend/backend.h"

/* `requested` (which may be NULL), else the one on the environment's PATH, else the newest in the usual folders. */
bool ncu_find_program(const struct strvec *environment, const char *requested, char **path, struct error *err);
/* The installation's own folder, which holds `sections` and `extras`. The caller frees it. */
char *ncu_install_folder(const char *program);

/* Starts a command that no configuration file can change. */
void ncu_start_command(struct strvec *argv, const char *program);
/* Keeps ncu from writing to the user's home folder. */
void ncu_adjust_environment(struct strvec *environment);
/* Puts `spec` out of reach of the user's locale, home and working folder. It then borrows `environment`, which starts
 * as a copy of the user's. */
void ncu_isolate(struct process_spec *spec, struct strvec *environment);
/* Runs ncu with `words`, which end with NULL, and appends both its streams to `out`. Fails unless it ends well. */
bool ncu_ask(const struct job *job, const char *const *words, struct strbuf *out, struct error *err);
