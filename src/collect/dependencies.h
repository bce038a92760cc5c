/* What a measurement depends on, and which journalled passes still hold.
 *
 * What is known to be an input goes into the fingerprint: the binaries, the profiler, the declared inputs, the request,
 * the variables and the build's steps. A file that the case only names may as well be an output, which watch.h learns
 * by running it. So each pass records a second digest, of the named inputs, and holds while both stay. The number of
 * repeats is in neither: a sample is as good whatever others are taken. */
#pragma once

#include "collect/watch.h"

/* Set the first three; the rest starts zeroed. */
struct dependencies {
    const struct request *request;
    const struct resolution *resolved;
    struct hash_cache *hashes;

    struct digest fingerprint;
    struct digest binary_stamps; /* when it was taken */
    struct digest inputs;        /* "" when none is declared */
    struct digest lines;         /* of the second build, or "" */
    struct watch watch;
    char *refusal; /* why the named files cannot be followed, or NULL */
};

#define AUTO_DEPENDENCIES AUTO(dependencies_release) struct dependencies

bool dependencies_find(struct dependencies *dependencies, struct error *err);
/* Call it before the first pass. It runs the build's steps, if it has any, and takes the fingerprint again. */
bool dependencies_run_steps(struct dependencies *dependencies, const struct journal *journal, json_t *provenance,
                            struct error *err);
/* Says in a pass's record what it has just measured. */
void dependencies_record(struct dependencies *dependencies, const struct journal *journal, const struct pass *pass,
                         struct record_subject *out);
/* Replaces *out by the journal's records that measured what this run would, whose files are whole, and that no later
 * failure has put in doubt. */
void dependencies_list_holding(const struct dependencies *dependencies, const struct journal *journal,
                               record_list *out);
/* Why all that is asked for must be measured afresh, or NULL. */
const char *dependencies_refuse_reuse(const struct dependencies *dependencies);
void dependencies_release(struct dependencies *dependencies);
