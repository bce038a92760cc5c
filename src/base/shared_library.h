/* Libraries that most runs never use, and that are therefore loaded on first use. A static program has them linked in.
 *
 * Each has a struct of function pointers, which a list macro and the two macros here declare and fill. */
#pragma once

#include "base/error.h"

struct library_function {
    const char *symbol;
    void **field;
    void *linked; /* NULL unless the program is static */
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LIBRARY_FIELD(symbol, name) __typeof__(symbol) *name;
#ifdef MSOPPROF_STATIC
#define LIBRARY_FUNCTION(symbol, field) {#symbol, (void **)&(field), (void *)(symbol)},
#else
#define LIBRARY_FUNCTION(symbol, field) {#symbol, (void **)&(field), NULL},
#endif

/* `functions` ends with a zero row. `oldest` is the oldest version that we support. */
bool shared_library_load(const char *file, const struct library_function *functions, const char *oldest,
                         struct error *err);
