/* Copies of source files as they were when measured, kept in the run's folder, for a profiler that stores none. */
#pragma once

#include "backend/backend.h"
#include "profile/detail.h"

enum { SNAPSHOT_FILE_LIMIT = 200, SNAPSHOT_LIMIT_BYTES = 4 << 20 };

/* Copies the first of `sources` that exist here and are within the limits, so list the costliest first. */
bool snapshot_take(const struct job *job, const struct strvec *sources, const char *folder, struct error *err);
bool snapshot_exists(const char *folder);
/* Adds the text of `source`, spelled as when it was taken, to the detail's files, if there is a copy. */
void snapshot_load(const char *folder, const char *source, struct detail *out);
/* A `classify` hook that knows the copies. */
enum file_class snapshot_classify(const char *path, const char *relative);
