/* The samples of a recording, as `perf script` prints them with SCRIPT_FIELDS. */
#pragma once

#include "base/error.h"
#include "base/intern.h"

#define SCRIPT_FIELDS "comm,pid,tid,time,ip,sym,symoff,dso"
#define UNKNOWN_SYMBOL "[unknown]"

struct script_function {
    const char *symbol; /* not demangled */
    const char *object;
};

struct script_sample {
    long process;
    long thread;
    double seconds;
    uint64_t address; /* of the instruction, in the process or in its file, as releases of perf differ */
    uint64_t offset;  /* of the same, in its function */
    size_t first_frame;
    size_t frame_count; /* at least 1 */
};

/* Zeroed, it is empty. */
struct script {
    struct intern names;
    struct intern function_keys;
    VECTOR(struct script_function) functions;
    VECTOR(uint32_t) frames; /* functions; each sample's come innermost first */
    VECTOR(struct script_sample) samples;
    double lost;
};

#define AUTO_SCRIPT AUTO(script_release) struct script

/* Leaves out the samples of processes that are named `left_out`. A line that means nothing is passed over. */
bool script_read(const char *path, const char *left_out, struct script *out, struct error *err);
/* The function that the sample was in. */
uint32_t script_leaf(const struct script *script, const struct script_sample *sample);
void script_release(struct script *script);
