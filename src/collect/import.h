/* Wraps output that a profiler has already written as a collection. */
#pragma once

#include "base/error.h"

/* `source` is native output, or a collection or its archive, whose native files are judged anew. It is not changed. */
bool import_result(const char *source, const char *output, const char *profiler, struct error *err);
