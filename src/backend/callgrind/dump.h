/* One file in callgrind's format. */
#pragma once

#include "backend/callgrind/costs.h"

enum { DUMP_COLUMN_LIMIT = 64, DUMP_NAME_ID_LIMIT = 1 << 24 };

/* What stands above the first cost. Texts are NULL, and numbers 0, when absent. */
struct dump_header {
    char *creator;
    char *command;
    char *trigger;
    char *caches; /* "I1 32768 B, 64 B, 8-way associative; D1 ..." */
    long pid;
    long part;
    long thread;
};

struct dump_outcome {
    struct counts total;
    unsigned part_count; /* the `totals:` lines; several in a file of combined dumps */
    bool cut;            /* it does not end with one */
};

/* False for any file that does not start as callgrind's do. */
bool dump_read_header(const char *path, struct dump_header *out);
void dump_header_release(struct dump_header *header);
/* Adds the file's costs to `costs`. Costs that do not add up to the file's own totals are an error. */
bool dump_read(const char *path, struct costs *costs, struct dump_outcome *out, struct error *err);
