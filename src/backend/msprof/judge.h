/* What judge.c draws on. */
#pragma once

#include "backend/msprof/findings.h"
#include "backend/msprof/read/log.h"
#include "backend/msprof/read/read.h"

/* evidence.c: what one launch's files prove about a block. */
struct block_assessment {
    enum block_status status; /* ok, partial, empty or unavailable */
    const char *reason;       /* unless ok */
    const char *damage;       /* NULL, or the cut or malformed file that the block depends on */
    bool is_final;            /* it is not ok because of what the kernel is, so no other run would differ */
};

struct block_assessment block_assess(enum block block, const struct parsed_launch *launch);
/* The paths of its tables, by their plain names. */
json_t *launch_csv_files(const struct parsed_launch *launch);
/* The v2 `coverage` object. With no launch and no files, it has the base keys only. */
json_t *block_coverage(enum block block, const struct parsed_launch *launch, const json_t *csv_files);
json_t *block_artifacts(enum block block, const struct parsed_launch *launch, json_t *csv_files);
/* The whole verdict on the compiler's buffer plan, which is one file and no launch. */
void judge_memory_info(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                       struct profile *profile);

/* remarks.c: adds the log's warnings about the pass's figures to the findings' notes, or to the profile's doubts. */
void remarks_pass_on(const struct job *job, const struct pass *pass, const struct msprof_log *log,
                     struct profile *profile, struct msprof_findings *findings);

/* For a simulation that was stopped at its limit: what it gave is partial, and in doubt. */
void remarks_cut_simulation(const struct pass *pass, const char *reason, struct verdict *verdict,
                            struct profile *profile);
/* A 310B has the 310P's help, and refuses two metrics that are in it. The one that this run was refused for, or NULL.
 */
const char *remarks_find_refused_metric(const struct job *job, const char *metrics, const struct msprof_log *log);
/* The verdict on such a run: the blocks that do not need the metric are left to a follow-up. */
void remarks_refuse_metric(const struct pass *pass, const char *metric, struct verdict *verdict);

/* captured.c: whether the pass was allowed more launches than it found, so that the program ran to its end. */
bool captured_fewer_than_allowed(const struct job *job, const struct pass *pass, const struct profile *profile);
/* Whether the profile therefore holds every launch that the filter selects. */
bool captured_all(const struct job *job, const struct pass *pass, const struct profile *profile);
/* Judges a PASS_CENSUS that ended well, and fills the profile's census from its log. */
void captured_judge_census(const struct job *job, const struct msprof_log *log, struct verdict *verdict,
                           struct profile *profile);
/* Tells the user which kernels the profile has, of which there must be one, unless an earlier pass did.
 * Remarks go into the findings and the profile's warnings. */
void captured_announce(const struct job *job, struct profile *profile, struct msprof_findings *findings);
