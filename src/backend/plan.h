/* Passes, and what came of them. */
#pragma once

#include "backend/findings.h"
#include "base/process.h"
#include "profile/feature.h"
#include "profile/profile.h"

#include <jansson.h>

enum pass_role {
    PASS_MEASURE,
    /* The preflight: short, cached, and its failure aborts the run. It serves BLOCK_DISCOVERY and is planned first, but
     * unless it is asked for, the first measuring pass stands in for it, and it runs only if that one fails. */
    PASS_CANARY,
    /* Like the canary, but the later passes need its findings: it always runs, with a block's timeout. */
    PASS_DISCOVERY,
    /* No profiler: `source_file` is copied into the run folder, which is then judged. */
    PASS_COPY,
    /* Runs last, and learns every launch without measuring it. Its status is kept under BLOCK_DISCOVERY, though it
     * speaks for no block, and it leaves no files: only the profile's census is kept. */
    PASS_CENSUS,
};

struct pass {
    enum pass_role role;
    block_set blocks; /* the first holds the files; the others are aliased to it */
    char *metric;     /* what is asked of the profiler, as the manifest shows it; NULL for a copy */
    char *source_file;
    char *condition;            /* for --dry-run: what an earlier pass may still change, in words */
    bool gives_samples;         /* a counters pass: --repeat repeats it, and summaries take their samples from it */
    bool needs_metric;          /* its blocks are reused only from a pass with the same `metric` */
    long timeout_floor_seconds; /* raises the blocks' own floor, and the default ceiling; 0: no need */
};

struct plan {
    VECTOR(struct pass) passes;
    char *unavailable[BLOCK_COUNT]; /* the reason, for each wanted block that no pass serves */
};

#define AUTO_PLAN AUTO(plan_release) struct plan

/* Copies `metric`. The pointer is valid until the next pass is added. */
struct pass *plan_add_pass(struct plan *plan, enum pass_role role, block_set blocks, const char *metric);
void plan_refuse(struct plan *plan, block_set blocks, const char *format, ...) PRINTF_LIKE(3);
void plan_release(struct plan *plan);

/* How to run one pass. `environment` starts as the program's. */
struct invocation {
    struct strvec argv;
    struct strvec environment;
};

/* A pass that has ended. */
struct run {
    const char *location;    /* its files: the run folder or, if that held one entry, that file or folder, moved */
    const char *stdout_path; /* both NULL for a copy and for imported output */
    const char *stderr_path;
    const struct process_result *process; /* likewise NULL */
    const char *profiler;                 /* for imported output: what --profiler named, or NULL */
    const char *found_in;                 /* likewise: the path that `recognise` was given, or NULL */
};

struct block_verdict {
    enum block_status status; /* ok, partial, empty, failed or unavailable */
    char *reason;             /* unless ok: the cause and the remedy, in one line */
    bool settled;             /* it is not ok, but running the same program again would give the same: reuse it */
    json_t *coverage;         /* an object, or NULL */
    /* An object, or NULL, for one launch: "visualize_data", "trace" or a key of the back end's to an absolute path, and
     * "csv" to an object of plain file name to path. Dropped unless the status is usable. */
    json_t *artifacts;
};

struct captured_launch {
    long device; /* -1 when unknown */
    char *kernel;
    long index;
    char *result_dir; /* absolute; the kernel and this may be NULL */
};

typedef VECTOR(struct captured_launch) captured_launch_list;

struct verdict {
    struct block_verdict blocks[BLOCK_COUNT];
    captured_launch_list launches;
    struct findings findings;   /* added to the job's */
    json_t *gaps;               /* an object: feature name to why it is missing although its block is usable */
    struct strvec warnings;     /* the log's warnings and errors: at most 20, of 1,000 bytes each */
    json_t *census;             /* the profile's, as kit/census.h saves it; or NULL */
    struct strvec doubts;       /* the profile's: a later reading has only the files, and not the log */
    const char *timeout_remedy; /* a literal that follows the usual advice if the pass timed out; or NULL */
    bool hopeless; /* no retry, split or fallback could help: the command was refused, the driver is missing */
};

#define AUTO_VERDICT AUTO(verdict_release) struct verdict

/* Gives each of `blocks` this status. A NULL format clears the reason. */
void verdict_set(struct verdict *verdict, block_set blocks, enum block_status status, const char *format, ...)
    PRINTF_LIKE(4);
void verdict_add_launch(struct verdict *verdict, long device, const char *kernel, long index, const char *result_dir);
void verdict_list_launches(struct verdict *verdict, const struct profile *profile, const char *result_dir);
/* Keeps to the limits of `warnings`, and drops repeats. */
void verdict_add_warning(struct verdict *verdict, const char *line, size_t length);
void verdict_release(struct verdict *verdict);
