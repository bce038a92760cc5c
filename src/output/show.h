/* One profile for people and for programs. `label` names it, and may be NULL. */
#pragma once

#include "output/page.h"
#include "profile/profile.h"

/* The first screen: how long, what limits it, where in the source, what to try. Colour only on a terminal. */
void show_print_text(FILE *stream, const struct profile *profile, const char *label);
/* With `everything`: each kernel, metric, line and piece of advice, and why the missing features are missing. */
void show_print(FILE *stream, enum page_format format, const struct profile *profile, const char *label,
                bool everything);

/* One row for each metric of each kernel, then of the whole program. */
void show_print_csv(FILE *stream, const struct profile *profile);
/* Appends each kernel's main metric to `array`, as github-action-benchmark's customSmallerIsBetter wants it. Names
 * start with `prefix`, unless it is NULL. */
void show_add_benchmarks(json_t *array, const struct profile *profile, const char *prefix);
