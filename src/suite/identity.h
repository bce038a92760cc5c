/* What a measurement depends on that only the build knows: the setup and verify commands, the files that they name and
 * do not write, and the modules that the program may load.
 *
 * What a step writes is learnt by running it, so the identity of a run is remembered together with its true inputs, and
 * stands for as long as they do. Call `identity_find`, then, if the steps run, the next three in order. */
#pragma once

#include "store/hash_cache.h"
#include "suite/programs.h"

struct named_file {
    char *path;
    struct file_stamp stamp; /* before the steps */
    bool existed;
    bool written;
};

/* A zeroed one is empty. */
struct identity {
    struct digest digest;
    struct digest commands;
    json_t *inputs; /* path to hash */
    VECTOR(struct named_file) files;
};

#define AUTO_IDENTITY AUTO(identity_release) struct identity

bool identity_find(const struct suite_case *which, const struct programs *programs, struct identity *out,
                   struct error *err);
void identity_before_steps(struct identity *identity);
void identity_after_steps(struct identity *identity);
/* After the whole collection. */
bool identity_remember(const struct suite_case *which, struct identity *identity, struct error *err);
void identity_release(struct identity *identity);
