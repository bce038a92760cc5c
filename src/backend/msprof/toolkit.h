/* The CANN toolkit, as the environment describes it. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

/* Where `msprof op` looks, below ASCEND_TOOLKIT_HOME, for the program that does the work. */
#define TOOLKIT_WORKER "tools/msopprof/bin/msopprof"
#define TOOLKIT_OLD_WORKER "tools/msopt/bin/msopprof"

/* NULL if there is none, or `home` is NULL. The caller frees it. */
char *toolkit_find_worker(const char *home);
/* The release, such as "8.5.0", or NULL. The caller frees it. */
char *toolkit_release_name(const struct strvec *environment);
bool toolkit_sees_device(void);
/* ASCEND_HOME_PATH, or NULL. */
const char *toolkit_home(const struct strvec *environment);
/* Appends the versions that --soc-version accepts. */
void toolkit_list_simulators(const struct strvec *environment, struct strvec *out);
/* The folder of that simulator's libraries, or NULL. The caller frees it. */
char *toolkit_simulator_libraries(const struct strvec *environment, const char *version);
/* `version` may be NULL. */
bool toolkit_check_simulator(const struct strvec *environment, const char *version, struct error *err);
