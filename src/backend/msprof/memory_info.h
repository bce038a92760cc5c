/* memory_info*.json: the compiler's plan of on-chip buffers. The profiler does not write it. */
#pragma once

#include "profile/profile.h"

/* A file with no buffer is an error. */
bool memory_info_read(const char *path, struct profile *profile, struct error *err);
