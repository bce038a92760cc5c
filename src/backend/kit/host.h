/* What the back ends for host code know of the machine. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* The conditions "chip" and "cpu": the architecture, and the processor. */
json_t *host_conditions(void);
/* Whether the program or library is the user's, and not part of the system or of a profiler. */
bool object_is_own(const char *object);
