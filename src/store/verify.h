/* Checks a collection's files against its manifest and SHA256SUMS. It always hashes, and changes nothing. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

#include <stdint.h>

struct verification {
    size_t hashed_count; /* 0 for a collection that records no hashes */
    size_t left_out_count;
    struct strvec problems; /* one for each file that is missing, changed or outside */
};

#define AUTO_VERIFICATION AUTO(verification_release) struct verification

/* Fails only if the records themselves cannot be read. */
bool verify_collection(const char *root, struct verification *out, struct error *err);
void verification_release(struct verification *verification);
