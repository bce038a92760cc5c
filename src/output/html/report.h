/* Self-contained HTML pages. The same input always gives the same bytes. */
#pragma once

#include "compare/compare.h"
#include "compare/ranking.h"
#include "result/result.h"

/* Beside the index, which links to it if it is there. */
#define REPORT_HISTORY_PAGE "history.html"

/* A zeroed one asks for the whole result and no comparison. */
struct report_options {
    const struct comparison *comparison; /* the page opens on it; may be NULL */
    const char *kernel_glob;             /* only the kernels whose name or symbol matches, or NULL */
    const char *index_link;              /* the page that lists this result, relative to this one, or NULL */
    bool launch_chosen;
    long launch_index; /* if `launch_chosen`, the launch of each kernel that comes first and is sure of its detail */
};

/* Detail that cannot be read becomes a note on the page, not a failure. */
bool report_write(const char *path, const struct result *result, const struct report_options *options,
                  struct error *err);
/* The ranked table of cases, which must be finished, with a link to each case's report. */
bool report_write_index(const char *path, const struct ranking *ranking, struct error *err);
