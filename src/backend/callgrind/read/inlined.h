/* The user's lines for code that was inlined from system headers. Callgrind knows only the header's line, so these are
 * looked up by address while the program is at hand, and kept in a file beside the dumps. */
#pragma once

#include "backend/callgrind/read/costs.h"
#include "backend/job.h"
#include "base/error.h"

/* `costs` holds the rows of the run's dumps. Code that cannot be looked up keeps the header's line. */
bool inlined_write(const struct job *job, const struct costs *costs, const char *folder, struct error *err);

/* Objects and files are numbers in a table of names. */
struct calling_line {
    uint32_t file;
    uint32_t line;
};

/* Zeroed, it is empty. */
struct inlined_lines {
    struct intern keys;
    VECTOR(struct calling_line) lines;
};

/* Adds what the folder's file holds, if it has one that can be read. */
void inlined_load(const char *folder, struct intern *names, struct inlined_lines *out);
/* NULL if the instruction keeps its own line. */
const struct calling_line *inlined_find(const struct inlined_lines *inlined, uint32_t object, uint64_t address);
void inlined_release(struct inlined_lines *inlined);
