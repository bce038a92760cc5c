/* The costs in one file of callgrind's format. */
#pragma once

#include "backend/callgrind/read/costs.h"

enum { DUMP_COLUMN_LIMIT = 64 };

struct dump_outcome {
    struct counts total;
    unsigned part_count; /* the `totals:` lines; several in a file of combined dumps */
    bool cut;            /* it does not end with one */
};

/* Adds the file's costs to `costs`. Costs that do not add up to the file's own totals are an error. */
bool dump_read(const char *path, struct costs *costs, struct dump_outcome *out, struct error *err);
