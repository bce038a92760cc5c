/* Finding the profiler, and asking it what it offers for the chip that it sees. */
#pragma once

#include "backend/backend.h"

bool msprof_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err);
bool msprof_probe(const struct job *job, struct offer *out, struct error *err);

/* Appends the words that start every command: `msprof op` or `msopprof`, then `simulator` if asked. */
void probe_start_command(const char *profiler, bool simulator, struct strvec *argv);
/* One metric as the help spells it, or NULL if it is not offered. */
const char *offer_spelling(const struct offer *offer, const char *name);
/* Whether each metric of a comma-separated list is offered. */
bool offer_has_metrics(const struct offer *offer, const char *metrics);
/* `name` is without its dashes. */
bool offer_has_option(const struct offer *offer, const char *name);
bool offer_lacks_driver(const struct offer *offer);
bool offer_is_950(const struct offer *offer);
