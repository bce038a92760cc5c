/* What is kept of a recording: its samples, counted by function and by line.
 *
 * The recording itself is removed, since it holds the host's name and copies of the stack, with the environment. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define RECORDING_FILE "perf.data"
#define TALLY_FILE "samples.json"

struct sampled_function {
    const char *name;
    const char *object; /* the name of the program or library, without its folder */
    double own;
    double inclusive; /* NAN without stacks */
};

struct sampled_line {
    const char *file;
    long number;
    double count;
};

/* Zeroed, it is empty. */
struct sample_tally {
    struct arena arena;
    double total;    /* in the program's user code */
    double lost;     /* those that perf had no room for */
    double selected; /* in the named kernel or its callees; with no kernel named, all. The lists cover these */
    /* The rest of this group is 0 with no kernel named. */
    double threads;   /* that ran the kernel at once, on average */
    double cut_short; /* outside it as far as is known, but their stacks could not be followed to the end */
    double delegated; /* in threads that never ran it, while one that did may have been waiting in it */

    VECTOR(struct sampled_function) functions;
    VECTOR(struct sampled_line) lines;
    const char *lines_gap; /* why there are none, if they were looked for */
};

#define AUTO_SAMPLE_TALLY AUTO(sample_tally_release) struct sample_tally

bool sample_tally_write(const struct sample_tally *tally, const char *path, struct error *err);
bool sample_tally_read(const char *path, struct sample_tally *out, struct error *err);
void sample_tally_release(struct sample_tally *tally);
