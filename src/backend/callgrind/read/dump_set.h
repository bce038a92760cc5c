/* Which dumps a run left, known by their headers alone. */
#pragma once

#include "base/strvec.h"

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

struct dump_file {
    char *path;
    struct dump_header header;
};

/* By process, then in the order in which they were written. */
typedef VECTOR(struct dump_file) dump_set;

#define AUTO_DUMP_SET AUTO(dump_set_release) dump_set

/* The dump at `path`, or those directly in that folder. */
void dump_set_find(const char *path, dump_set *out);
void dump_set_release(dump_set *dumps);
/* The function whose return, or the marked region whose end, caused the dump; else NULL. */
const char *dump_returned_function(const struct dump_file *dump);
const char *dump_region(const struct dump_file *dump);
/* The back end's `recognise`. */
void callgrind_recognise(const char *path, struct strvec *results);
