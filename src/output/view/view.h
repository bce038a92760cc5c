/* What there is to show, each thing once. A view only fills a page, and so it has every format. */
#pragma once

#include "compare/compare.h"
#include "compare/ranking.h"
#include "output/page/page.h"
#include "result/result.h"

/* How many of a kernel's lines HTML shows. */
enum { HOT_LINE_COUNT = 5 };

struct ordered_kernel {
    const struct kernel *kernel;
    double total; /* the main metric over all launches of one repeat; NAN if it is absent */
    size_t index; /* in the profile */
    /* The texts of its HOT_LINE_COUNT costliest lines, from a caller that has read its source. NULL: the view reads it.
     */
    const char *const *line_texts;
};

struct kernel_order {
    VECTOR(struct ordered_kernel) kernels; /* by falling total */
    size_t matching_count;                 /* more than `kernels.count` when the list was cut */
    double total;                          /* of every kernel in the profile */
};

/* At most `limit` of the kernels that `glob` selects; NULL selects all. */
struct kernel_order kernel_order_make(struct arena *arena, const struct profile *profile, const char *glob,
                                      size_t limit);

/* The first screen: how long, what limits it, where in the source, what to try. The result's label may be NULL, and so
 * may `order`, for all kernels. With `everything`: each kernel, metric, line and piece of advice, and why the missing
 * features are missing. */
void view_profile(struct page *page, const struct result *result, const struct kernel_order *order, bool everything);

/* Lists are bounded, so that it fits a comment on a pull request. */
void view_comparison(struct page *page, const struct comparison *comparison);
/* The verdict and the largest change in one line, which links to the rest of a report. */
void view_comparison_teaser(struct page *page, const struct comparison *comparison);

/* `ranking` must be finished. */
void view_ranking(struct page *page, const struct ranking *ranking);

/* The JSON that `collect` and `doctor` print, for people. */
void view_run(struct page *page, const json_t *report);
void view_checks(struct page *page, const json_t *findings);
