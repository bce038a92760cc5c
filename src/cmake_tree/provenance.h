/* What really compiled, for the manifest's build_provenance. */
#pragma once

#include "cmake_tree/product.h"
#include "store/hash_cache.h"

#include <jansson.h>

/* What is asked of git and the compilers, or hashed, once in a process. A zeroed one is empty. */
struct provenance_memory {
    json_t *git;
    json_t *versions;
    struct hash_cache hashes;
};

/* Adds keys to `out`. `settings` are NAME=VALUE as the case's directory saw them; `binaries` are all that the program
 * loads. Credentials are redacted, and git's remotes are never read. */
bool provenance_describe(struct provenance_memory *memory, const struct product *product, const struct strvec *settings,
                         const struct strvec *binaries, json_t *out, struct error *err);
/* {commit, dirty} of the sources, which `memory` owns; null outside git. It fails only when interrupted. */
bool provenance_git(struct provenance_memory *memory, const struct build_tree *tree, json_t **out, struct error *err);
/* The line with its version, or null. The caller owns *out. It fails only when interrupted. */
bool provenance_compiler_version(struct provenance_memory *memory, const char *compiler, json_t **out,
                                 struct error *err);
/* NAME=VALUE as an object, with credentials redacted. */
json_t *provenance_variables(const struct strvec *variables);
/* Remembers the credentials among its compile definitions, which the program may print. */
void provenance_learn_secrets(const struct product *product);
void provenance_memory_release(struct provenance_memory *memory);
