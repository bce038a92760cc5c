/* What Valgrind's own words say about a run. */
#pragma once

#include "backend/plan.h"

#define SANITIZER_REASON                                                                                               \
    "the program is built with a sanitizer, which cannot run under Valgrind; profile a build without -fsanitize"

/* The cause and the remedy of a failure that the logs show, or NULL. Their warnings go to the verdict. */
const char *callgrind_explain_log(const struct run *run, struct verdict *verdict);
