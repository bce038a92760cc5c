/* The parts of the rocprofv3 back end, as backend.c puts them together. */
#pragma once

#include "backend/backend.h"
#include "backend/rocprofv3/tally.h"

struct rocprofv3_options {
    struct strvec domains;
};

/* What one trace can serve. */
#define ROCPROFV3_BLOCKS                                                                                               \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_TIMELINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))

/* build.c */
extern const struct build_rules rocprofv3_build_rules;

/* capture.c */
bool rocprofv3_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err);
bool rocprofv3_probe(const struct job *job, struct offer *out, struct error *err);
bool rocprofv3_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
bool rocprofv3_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                      struct invocation *out, struct error *err);
/* Why no trace can serve the block. */
const char *rocprofv3_why_unavailable(enum block block);

/* judge.c */
void rocprofv3_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile);

/* examine.c */
void rocprofv3_examine(const struct job *job, const char *requested, check_list *checks);

/* read.c */
void rocprofv3_recognise(const char *path, struct strvec *results);
bool rocprofv3_read(const struct native *native, struct profile *profile, struct error *err);
/* Fails, saying what the trace holds instead, if the tally has no chosen launch. */
bool rocprofv3_fill_profile(struct tally *tally, const char *location, block_set blocks, struct profile *profile,
                            struct error *err);

/* companions.c: the CSV files that rocprofv3 writes beside a trace. They only add to it, so a bad one is passed over.
 */
void rocprofv3_read_companions(const char *location, struct profile *profile);
/* The path of the file of the same process that ends in `ending`, or NULL. The caller frees it. */
char *rocprofv3_find_companion(const char *trace, const char *ending);

/* detail.c: of the whole program; `source->path` is the location. */
bool rocprofv3_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
