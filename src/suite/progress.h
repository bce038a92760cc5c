/* One line for each case that ends: n of N, how it went, and the time left once that is known. */
#pragma once

#include "base/strbuf.h"

/* Set `total` and `started_seconds`; the rest starts zeroed. */
struct suite_progress {
    size_t total;
    double started_seconds; /* by clock_seconds */
    size_t ended_count;
};

/* "; about 3 min left". */
void progress_add_time_left(struct strbuf *out, double seconds);
/* `detail` may be empty. */
void progress_case_ended(struct suite_progress *progress, const char *name, const char *status, const char *detail,
                         bool worked);
