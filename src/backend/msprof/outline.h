/* Adds what launches hold to the profile: kernels, measures, hot lines, advice, warnings. */
#pragma once

#include "backend/msprof/reading.h"

struct outline {
    const struct native *native;
    struct profile *profile;
    bool is_single; /* the result has one launch */

    struct intern paths;
    struct intern line_keys;
    VECTOR(size_t) line_places; /* by key: the index in its kernel's lines */
    bool has_duration;
    size_t warning_count;
};

#define AUTO_OUTLINE AUTO(outline_release) struct outline

/* Sets `reading->kernel`, unless the launch has nothing usable. */
void outline_add(struct outline *outline, struct launch_reading *reading);
void outline_finish(struct outline *outline);
void outline_release(struct outline *outline);
