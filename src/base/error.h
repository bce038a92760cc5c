/* A function that can fail returns false and fills the `struct error` it takes last. Only `main` prints one. */
#pragma once

#include "base/memory.h"

/* Each value but the last is the exit status. */
enum error_kind {
    ERROR_NONE = 0,
    ERROR_INPUT = 1,       /* a request that cannot work, or input that cannot be read */
    ERROR_USAGE = 2,       /* a syntax error, or a --strict run with a block missing */
    ERROR_ABORTED = 3,     /* the run stopped early or gave no usable data */
    ERROR_LIMIT = 4,       /* a limit was exceeded */
    ERROR_UNJUDGED = 5,    /* the gate cannot judge */
    ERROR_INTERRUPTED = 6, /* a signal arrived; pass it up at once and `main` raises it again */
};

struct error {
    enum error_kind kind;
    bool is_of_storage; /* the disk is full or failing, which says nothing of the work in hand */
    char message[4096]; /* the place, the cause and the fix; empty when the command has already said it all */
};

void error_set(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);
void error_set_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_result(void)
{
    return false;
}

/* These yield false, for `return fail(...)`. They are macros so that analysers can see that. */
#define fail(err, kind, ...) (error_set((err), (kind), __VA_ARGS__), error_result())
/* ERROR_INPUT, with ": <strerror(errno)>" appended. */
#define fail_errno(err, ...) (error_set_errno((err), __VA_ARGS__), error_result())
/* Puts "<context>: " before the message already there. */
#define fail_within(err, ...) (error_prefix((err), __VA_ARGS__), error_result())
