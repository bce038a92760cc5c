/* From addresses in host code to the lines that its author wrote, through binutils' addr2line.
 *
 * Code that is inlined from a system header, such as an intrinsic, belongs to the innermost line outside those headers
 * that called it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/strvec.h"

#include <stdint.h>

struct code_place {
    uint64_t address; /* as the object was linked */
    const char *file; /* NULL if it has no line */
    long line;
};

/* Whether the file belongs to the compiler, or to a library that is installed for the whole system. */
bool source_is_system(const char *path);
/* Fills in `places`, which all lie in `object`. A function of a system header that was not inlined keeps its line. */
bool user_lines_find(const struct strvec *environment, const char *object, struct code_place *places, size_t count,
                     struct arena *arena, struct error *err);
/* Its step that reads what `addr2line --addresses --inlines` printed for them. */
void user_lines_parse(char *printed, struct code_place *places, size_t count, struct arena *arena);
