/* The text of source lines, as the result recorded it. No file outside the result is read. */
#pragma once

#include "profile/detail.h"

/* `out` must be zeroed. */
void source_text_load(const struct profile *profile, const struct kernel *kernel, struct detail *out);
/* The trimmed line, in `arena`, or NULL. `file` is spelled as in the kernel's lines. */
const char *source_text_line(const struct profile *profile, const struct detail *detail, const char *file, long line,
                             struct arena *arena);
/* A few digits by which to know a line again after it has moved. NULL stays NULL. */
const char *source_text_hash(const char *text, struct arena *arena);
