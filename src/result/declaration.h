/* What a user says of a result that its files do not: its chip, and its useful work. */
#pragma once

#include "backend/backend.h"

/* As typed; each may be NULL. */
struct declaration {
    char *chip;
    char *flops;
    char *bytes;
};

/* The rows of a command whose options, of `type`, have a `struct declaration declared`. */
#define DECLARATION_ROWS(type)                                                                                         \
    OPTION_TEXT("chip", type, declared.chip, "NAME", "the chip, for a result that does not name it", .yields = true),  \
        OPTION_TEXT("flops", type, declared.flops, "EXPR", "useful operations of all the measured launches",           \
                    .yields = true),                                                                                   \
        OPTION_TEXT("bytes", type, declared.bytes, "EXPR", "useful bytes of all the measured launches",                \
                    .yields = true)

/* Refuses a bad expression, and a chip that `backend`, which may be NULL, does not know. */
bool declaration_check(const struct declaration *declared, const struct backend *backend, struct error *err);
/* For a manifest, from which it comes back as the provenance's "declared". NULL if nothing is declared. */
json_t *declaration_to_json(const struct declaration *declared);
/* The last step in making a whole profile: applies what its collection declared, then `declared`, which may be NULL,
 * and diagnoses it. A diagnosis that came with a summary stands, unless something new is declared. */
bool declaration_conclude(struct profile *profile, const struct declaration *declared, struct error *err);
