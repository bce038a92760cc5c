/* The contract's descriptions of the environment, the executable and the build. */
#pragma once

#include "store/context.h"

/* The name of the rebuild command's logs. */
#define V2_REBUILD_NAME "debug_rebuild"

json_t *v2_environment(const struct environment_origin *origin, const char *profiler);
json_t *v2_executable(const struct executable *executable);
json_t *v2_debug_symbols(const struct run_context *context);
/* NULL unless the rebuild command ran. */
json_t *v2_rebuild(const struct run_context *context);
json_t *v2_provenance(const struct run_context *context, json_t *executable);
