/* Copies of the source files as they were when measured, kept in the run's folder. */
#pragma once

#include "backend/backend.h"

enum { SNAPSHOT_FILE_LIMIT = 200, SNAPSHOT_LIMIT_BYTES = 4 << 20 };

/* Copies the costliest files that the folder's dumps name and that exist here. */
bool snapshot_take(const struct job *job, const char *folder, struct error *err);
bool snapshot_exists(const char *folder);
/* The text of `source`, as the dumps spell it, or NULL. The caller frees it. */
char *snapshot_read(const char *folder, const char *source);
enum file_class callgrind_classify(const char *path, const char *relative);
