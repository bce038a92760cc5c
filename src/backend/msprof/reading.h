/* From a result on disk to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/msprof/content.h"

/* Keys of a verdict's findings that `reading_read` uses: what the files alone do not say. */
#define FINDING_SYMBOL "captured_symbol"
#define FINDING_CONDITIONS "conditions"
#define FINDING_NOTES "notes"

/* One launch's files and what they hold. TimelineDetail gives both halves. */
struct launch_reading {
    const char *path;
    struct place place;
    const struct files *files;
    const struct files *simulated_files;
    const struct content *board;     /* NULL in simulator mode */
    const struct content *simulated; /* NULL unless there is a simulation */
    const struct kernel *kernel;     /* set once it is in the profile */
};

typedef void (*launch_visitor)(const struct launch_reading *launch, void *context);

/* `visit` may be NULL. It is an error if no launch has anything usable. */
bool reading_read(const struct native *native, struct profile *profile, launch_visitor visit, void *context,
                  struct error *err);
/* Why the cache feature is missing although there are counters, or NULL. */
const char *reading_cache_gap(const struct content *board);
