/* What one row of the raw page says of its launch. */
#pragma once

#include "backend/ncu/raw.h"
#include "profile/detail.h"

/* It lives in the profile's arena, so that showing a launch needs no import. */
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

void ncu_launch_read_measures(const struct ncu_raw *raw, struct profile *profile, measure_list *out);
struct launch_view *ncu_launch_read_view(const struct ncu_raw *raw, struct arena *arena, long id);
/* Adds the charts whose inputs are all in the report. */
void ncu_launch_read_rooflines(const struct ncu_raw *raw, struct arena *arena, struct launch_view *view);
/* The points of the DRAM rooflines, as measures. */
void ncu_launch_add_roofline_measures(const struct launch_view *view, struct profile *profile, measure_list *out);
/* "256x256x1" for "(256, 256, 1)"; NULL for "". */
const char *ncu_launch_dimensions(struct arena *arena, const char *cell);
