/* What a measurement depends on, and which journalled passes still hold.
 *
 * What is known to be an input goes into the fingerprint: the binaries, the profiler, the declared inputs, the request,
 * the variables and the build's steps. A file that the program or a step only names may as well be an output, which is
 * learnt by running them. So each pass records the content of those that were not written, and holds while it stays. */
#pragma once

#include "collect/resolve.h"

struct watched_file {
    char *name; /* relative to the program's working folder, or absolute */
    struct file_stamp stamp;
    bool written;          /* these two are for a step's file, once the steps have run */
    struct digest content; /* "" if there is no such file */
};

typedef VECTOR(struct watched_file) watched_file_list;

/* Set the first three; the rest starts zeroed. */
struct dependencies {
    const struct request *request;
    const struct resolution *resolved;
    struct hash_cache *hashes;

    struct digest fingerprint;
    struct digest binary_stamps; /* when it was taken */
    struct digest inputs;        /* "" when none is declared */
    struct digest lines;         /* of the second build, or "" */
    watched_file_list data_files;
    watched_file_list step_files;
};

#define AUTO_DEPENDENCIES AUTO(dependencies_release) struct dependencies

bool dependencies_find(struct dependencies *dependencies, struct error *err);
/* Runs the build's steps, if it has any, notes what they wrote, and takes the fingerprint again. */
bool dependencies_run_steps(struct dependencies *dependencies, json_t *provenance, struct error *err);
/* Says in a pass's record what it has just measured. */
bool dependencies_record(const struct dependencies *dependencies, const struct pass *pass, struct record_subject *out,
                         struct error *err);
/* Replaces *out by the journal's records that measured what this run would, and whose files are whole. */
void dependencies_list_holding(const struct dependencies *dependencies, const struct journal *journal,
                               record_list *out);
/* Why all that is asked for must be measured afresh, or NULL. */
const char *dependencies_refuse_reuse(const struct dependencies *dependencies);
void dependencies_release(struct dependencies *dependencies);
