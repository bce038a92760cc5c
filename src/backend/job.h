/* What a back end is told: the request, resolved. Everything is borrowed. */
#pragma once

#include "base/option.h"
#include "base/strvec.h"
#include "profile/feature.h"

#include <jansson.h>

#define LAUNCH_COUNT_ALL OPTION_ALL

/* Which launches to capture, and how. Integers are OPTION_UNSET and strings NULL when not given; the back end supplies
 * its own defaults, and refuses in `plan` what it cannot honour. */
struct capture {
    char *kernel_name;
    char *op_type;
    long launch_count; /* LAUNCH_COUNT_ALL for `all` */
    long launch_skip;
    long warm_up;
    char *replay_mode;
};

struct program {
    const char *path;
    const struct strvec *arguments;
    const char *working_folder;
    const struct strvec *binaries; /* the program and the libraries it loads */
    const struct strvec *environment;
};

enum line_tables {
    LINES_UNKNOWN, /* no kernel code could be recognised: try Source and judge the result */
    LINES_ABSENT,
    LINES_PRESENT,
};

/* What the profiler on this machine can do now. Filled by `probe`. */
struct offer {
    struct strvec metrics; /* recorded as supported_metrics */
    struct strvec options; /* recorded as supported_options */
    char *help_text;       /* whatever the two lists were read from; part of the profiler's identity for reuse */
    bool provisional;      /* read without the device, so it may be wrong: no environment profile keeps it */
};

/* The blocks that map cost to lines. A pass that serves one runs the build with line tables. */
#define LINE_BLOCKS (BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_WARP_STALL))

struct job {
    const struct capture *capture;
    const void *options;  /* the back end's own, as its rows describe them */
    const char *profiler; /* absolute */
    const struct offer *offer;
    const struct strvec *environment;

    /* The rest is unset for `locate`, `probe` and `examine`. */
    struct program program; /* while a pass is prepared, run and judged: the program that this pass runs */
    const char *operator_root;
    const char *output_root;
    const struct strvec *tree_files; /* the files under the operator root that `wants_file` chose; absolute, sorted */
    block_set requested;             /* all that the request asks for, discovery aside */
    block_set named;                 /* those of them that a --feature brought in */
    const struct strvec *named_features; /* what --feature named, in the feature table's spelling; NULL for a preset */
    /* The `timing` preset. Only BLOCK_RAW_DATA is requested, and it need hold no more than the main metric, so the
     * cheapest run will do. Such a run is never reused for another preset, nor the other way round. */
    bool timing_only;
    enum line_tables lines;
    /* NULL, or a folder in which the real path of a stripped binary names a file with the same code and its symbols. */
    const char *symbols_root;
    bool lines_apart;           /* Source must run another build, so it cannot share a pass with counters */
    bool separate_passes;       /* never merge */
    bool allow_program_failure; /* whole data from a program that failed is partial, and in doubt, not failed */
    bool counts_launches;       /* the launches that are not captured must be counted */
    bool repeats;               /* the pass that gives the samples is run more than once */
    bool dry_run;

    block_set kept_apart; /* those that failed in a merged pass before, and must not be merged again */

    /* What earlier steps learnt, in the back end's own struct: `survey` starts it, and each verdict adds to it, also
     * when its pass is reused. */
    void *findings;
};

void offer_release(struct offer *offer);
