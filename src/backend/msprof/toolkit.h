/* The CANN toolkit, as the environment describes it, and what its profiler offers for the chip that it sees. */
#pragma once

#include "backend/job.h"
#include "base/error.h"

/* ASCEND_HOME_PATH, or NULL. */
const char *toolkit_home(const struct strvec *environment);
/* Whether the profiler is `msprof`, which hands the work to `msopprof`. */
bool toolkit_is_front_end(const char *profiler);
/* Appends the words that start every command: `msprof op` or `msopprof`, then `simulator` if asked. */
void toolkit_start_command(const char *profiler, bool simulator, struct strvec *argv);
/* Appends the versions that --soc-version accepts. */
void toolkit_list_simulators(const struct strvec *environment, struct strvec *out);
/* The folder of that simulator's libraries, or NULL. The caller frees it. */
char *toolkit_simulator_libraries(const struct strvec *environment, const char *version);
/* `version` may be NULL. */
bool toolkit_check_simulator(const struct strvec *environment, const char *version, struct error *err);

/* One metric as the help spells it, or NULL if it is not offered. */
const char *offer_spelling(const struct offer *offer, const char *name);
/* Whether each metric of a comma-separated list is offered. */
bool offer_has_metrics(const struct offer *offer, const char *metrics);
/* `name` is without its dashes. */
bool offer_has_option(const struct offer *offer, const char *name);
bool offer_lacks_driver(const struct offer *offer);
/* Whether a comma-separated list, which may be NULL, holds the metric in any case. */
bool metrics_hold(const char *metrics, const char *name);
