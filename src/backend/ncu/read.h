/* From a report to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/ncu/launch.h"

/* Source lines, tables and series take an import each, so they are read for the first launch of this many kernels. */
enum { STUDIED_KERNEL_LIMIT = 16, LAUNCH_LIMIT = 10000 };

/* What was read, beside the profile. Its vectors live in the profile's arena. */
struct reading {
    VECTOR(struct launch_view *) views;   /* in the report's order */
    VECTOR(struct launch_view *) studied; /* of the kernels that took longest */
    const char *damage;                   /* why some of the report is missing, or NULL */
    const char *source_failure;           /* why the lines could not be read, or NULL */
};

/* `blocks` says whether source lines are needed. Fails unless some launch has a duration. */
bool ncu_read_report(struct ncu_report *report, block_set blocks, struct profile *profile, struct reading *out,
                     struct error *err);
bool ncu_read(const struct native *native, struct profile *profile, struct error *err);
void ncu_recognise(const char *path, struct strvec *results);
/* Why the report gives nothing for the block, or NULL if it does. For the timeline it goes by the metrics' names. */
const char *ncu_find_gap(const struct reading *reading, const struct profile *profile, enum block block);

/* detail.c. `path` is the location and `key` the profiler; `data` is a launch's view, or the reading. */
bool ncu_load_launch(const struct detail_source *source, struct detail *out, struct error *err);
bool ncu_load_program(const struct detail_source *source, struct detail *out, struct error *err);
/* The parts of a studied launch that take an import. A page that fails becomes a note; false means interrupted. */
bool ncu_study_launch(struct ncu_report *report, const struct launch_view *view, struct detail *out, struct error *err);
