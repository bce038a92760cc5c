/* The parts of one collection, handed from step to step. Private to this folder. */
#pragma once

#include "collect/choice.h"
#include "collect/executable.h"
#include "collect/timeouts.h"
#include "collect/toolset.h"
#include "store/device_lock.h"
#include "v2/account.h"

/* The program under the profiler. */
struct subject {
    char *operator_root;
    struct executable_story executable;
    struct operator_tree tree;
    struct strvec binaries;
    struct strvec lines_binaries; /* these two are empty unless there is a second build with line tables */
    struct strvec lines_environment;
};

struct data_file {
    char *name; /* as the program names it */
    struct file_stamp stamp;
};

/* What a measurement is of. */
struct identity {
    struct digest fingerprint;
    struct digest stamps;                /* of the binaries, when it was taken */
    struct digest inputs;                /* "" when none is declared */
    struct digest lines;                 /* of the second build, or "" */
    VECTOR(struct data_file) data_files; /* as they were before anything ran */
};

struct judged_pass {
    const json_t *record;
    struct profile *profile; /* NULL once it has been merged */
};

/* What running has cost and given so far. */
struct progress {
    bool started;
    device_locks devices;
    json_t *provenance; /* from the `prepare` hook */
    VECTOR(struct judged_pass) judged;
    unsigned pass_count;
};

struct collector {
    const struct request *request;
    char *output_root;
    struct choice choice;
    struct timeouts timeouts;
    struct toolset toolset;
    struct subject subject;
    struct job job;
    struct identity identity;
    struct workspace workspace;
    struct progress progress;
    struct account account;
};

#define AUTO_COLLECTOR AUTO(collector_release) struct collector

/* Fills only what needs no program: enough for importing. */
void collector_init(struct collector *collector, const struct request *request, const char *output);
/* Checks the request and finds the environment, the profiler and the program. It writes nothing in the output. */
bool collector_resolve(struct collector *collector, struct error *err);
/* Finds the program again, after a rebuild. */
bool collector_resolve_program(struct collector *collector, struct error *err);
/* The job as a pass that serves `blocks` sees it: with the build that such a pass runs. */
struct job collector_job_for(const struct collector *collector, block_set blocks);
void collector_release(struct collector *collector);
