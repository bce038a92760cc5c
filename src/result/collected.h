/* A collection on disk as a profile. Private to this layer. */
#pragma once

#include "result/result.h"

/* Sets `profile` and `summary_only`. `name` is for messages. */
bool collected_read(const char *root, const char *name, const struct result_options *options, struct result *out,
                    struct error *err);
