/* The CANN toolkit, as the environment describes it. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

/* ASCEND_HOME_PATH, or NULL. */
const char *toolkit_home(const struct strvec *environment);
/* Appends the versions that --soc-version accepts. */
void toolkit_list_simulators(const struct strvec *environment, struct strvec *out);
/* The folder of that simulator's libraries, or NULL. The caller frees it. */
char *toolkit_simulator_libraries(const struct strvec *environment, const char *version);
/* `version` may be NULL. */
bool toolkit_check_simulator(const struct strvec *environment, const char *version, struct error *err);
