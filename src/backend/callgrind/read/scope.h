/* The part of a dump that is wanted. */
#pragma once

#include "backend/callgrind/read/dump.h"

/* Zeroed, it is the dump as it stands. */
struct scope {
    bool by_address;      /* see addresses.h */
    bool without_startup; /* leave out the work that grows with the environment and with paths */
    /* Optional, and ends with NULL: only these functions and what they call. A callee that other code calls too is
     * charged for their calls as a whole, at the line of the call. */
    const char *const *roots;
};

struct scope_outcome {
    struct dump_outcome dump; /* its total is that of the scope */
    struct counts startup;    /* what was left out as such */
    uint64_t entries;         /* of the roots */
};

/* As `dump_read`. It is an error if the roots' cost cannot be told from that of other code. */
bool scope_read(const char *path, const struct scope *scope, struct costs *costs, struct scope_outcome *out,
                struct error *err);
