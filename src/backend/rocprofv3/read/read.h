/* From traces to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/rocprofv3/read/tally.h"

/* What one trace can serve. */
#define ROCPROFV3_BLOCKS                                                                                               \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_TIMELINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))

/* profile.c */
void rocprofv3_recognise(const char *path, struct strvec *results);
bool rocprofv3_read(const struct native *native, struct profile *profile, struct error *err);
/* Why no trace can serve the block. */
const char *rocprofv3_why_unavailable(enum block block);
/* Fails, saying what the trace holds instead, if the tally has no chosen launch. */
bool rocprofv3_fill_profile(struct trace_tally *tally, const char *location, block_set blocks, struct profile *profile,
                            struct error *err);

/* Says which features the counters that it has leave missing. */
void rocprofv3_settle_gaps(struct profile *profile, block_set blocks);

/* passes.c: `folders` are those of `trace_list_passes`. */
bool rocprofv3_read_passes(const struct strvec *folders, const struct launch_filter *filter, block_set blocks,
                           struct profile *profile, struct error *err);

/* companions.c: the CSV files that rocprofv3 writes beside a trace. They only add to it, so a bad one is passed over.
 */
void rocprofv3_read_companions(const char *location, struct profile *profile);
/* Three dimensions each. The kernel must have the metric `threads`. */
void rocprofv3_set_grid(struct profile *profile, struct kernel *kernel, const int64_t *grid, const int64_t *group);

/* detail.c: of the whole program; `source->path` is the location. */
bool rocprofv3_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
