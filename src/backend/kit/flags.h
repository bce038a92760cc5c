/* What a compiler's command line asks for. */
#pragma once

#include "base/strvec.h"

/* The last of `flags` that matches one of `globs`, which ends with NULL; or NULL. */
const char *flags_find_last(const struct strvec *flags, const char *const *globs);
/* Whether the last debug flag of a gcc-like compiler asks for line tables. */
bool flags_give_lines(const struct strvec *flags);
/* As `flags_warning` in `struct build_rules`, for a host compiler, whose default is -O0. */
const char *flags_warn_of_no_optimisation(const struct strvec *flags);
