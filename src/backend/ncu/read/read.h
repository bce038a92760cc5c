/* From a report to the profile. The functions that take a detail add what it wants. */
#pragma once

#include "backend/backend.h"
#include "backend/ncu/read/raw.h"
#include "profile/detail.h"

/* Source lines, tables and series take an import each, so they are read for the first launch of this many kernels. */
enum { STUDIED_KERNEL_LIMIT = 16, LAUNCH_LIMIT = 10000, COUNTED_LAUNCH_LIMIT = 20000 };

/* What one row of the raw page says of its launch. It lives in the profile's arena, so that showing a launch needs no
 * import. */
struct launch_view {
    long id;           /* its place in the report */
    const char *range; /* ncu's word for a stream: "process 7, context 1, stream 7" */
    double duration_us;
    bool has_source_counters;
    bool has_sampled_metrics;
    bool has_instruction_mix;
    bool is_studied; /* the pages of one launch are read for this one */
    VECTOR(struct fact) facts;
    VECTOR(struct memory_path) memory_paths;
    VECTOR(struct roofline) rooflines;
    VECTOR(struct heat_map) heat_maps;
    stall_list stalls;
};

/* What was read, beside the profile. Its vectors live in the profile's arena. */
struct ncu_reading {
    VECTOR(struct launch_view *) views;   /* in the report's order */
    VECTOR(struct launch_view *) studied; /* of the kernels that took longest */
    const char *damage;                   /* why some of the report is missing, or NULL */
    bool lacks_launches;                  /* some are unread or untimed, so totals are too low */
    const char *source_failure;           /* why the lines could not be read, or NULL */
};

/* profile.c. `blocks` says whether source lines are needed. Fails unless some launch has a duration. */
bool ncu_read_report(struct ncu_report *report, block_set blocks, struct profile *profile, struct ncu_reading *out,
                     struct error *err);
/* Fills the profile's census from a report of any metrics. Above COUNTED_LAUNCH_LIMIT, it stays unknown. */
bool ncu_read_census(struct ncu_report *report, struct profile *profile, struct error *err);
bool ncu_read(const struct native *native, struct profile *profile, struct error *err);
/* Why the report gives nothing for the block, or NULL if it does. For the timeline it goes by the metrics' names. */
const char *ncu_find_gap(const struct ncu_reading *reading, const struct profile *profile, enum block block);

/* detail.c. `path` is the location and `key` the profiler; `data` is a launch's view, or the reading. */
bool ncu_load_launch(const struct detail_source *source, struct detail *out, struct error *err);
bool ncu_load_program(const struct detail_source *source, struct detail *out, struct error *err);
/* The parts of a studied launch that take an import. A page that fails becomes a note; false means interrupted. */
bool ncu_study_launch(struct ncu_report *report, const struct launch_view *view, struct detail *out, struct error *err);

/* launch.c and roofline.c: from the current row of the raw page. */
void ncu_launch_read_measures(const struct ncu_raw *raw, struct profile *profile, measure_list *out);
struct launch_view *ncu_launch_read_view(const struct ncu_raw *raw, struct arena *arena, long id);
/* Adds the charts whose inputs are all in the report. */
void ncu_launch_read_rooflines(const struct ncu_raw *raw, struct arena *arena, struct launch_view *view);
/* The points of the DRAM rooflines, as measures. */
void ncu_launch_add_roofline_measures(const struct launch_view *view, struct profile *profile, measure_list *out);
/* "256x256x1" for "(256, 256, 1)"; NULL for "". */
const char *ncu_launch_dimensions(struct arena *arena, const char *cell);

/* source.c: lines and instructions; then the text of the files that those lines are in. */
bool ncu_read_source_counters(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);
bool ncu_read_source_text(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);

/* tables.c: a table for each section and each chart in it; then series over time and the instruction mix. */
bool ncu_read_sections(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);
bool ncu_read_samples(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);

/* advice.c: `kernels` holds, by launch id, the kernel whose advice that launch's rules are, or NULL. */
bool ncu_read_advice(struct ncu_report *report, struct kernel *const *kernels, size_t launch_count,
                     struct profile *profile, struct error *err);

/* session.c: the settings that move the numbers, as conditions. */
bool ncu_read_session(struct ncu_report *report, struct profile *profile, struct error *err);
