/* What there is to show, each thing once. A view only fills a page, and so it has every format. */
#pragma once

#include "compare/compare.h"
#include "compare/ranking.h"
#include "output/page/page.h"
#include "output/view/kernel_order.h"
#include "result/result.h"

enum { VIEW_COMMIT_LENGTH = 10 };

/* The first screen: how long, what limits it, where in the source, what to try. The result's label may be NULL, and so
 * may `order`, for all kernels. With `everything`: each kernel, metric, line and piece of advice, and why the missing
 * features are missing. */
void view_profile(struct page *page, const struct result *result, const struct kernel_order *order, bool everything);

/* Its title alone, for a report that opens on another view. */
void view_title(struct page *page, const struct result *result);

/* Lists are bounded, so that it fits a comment on a pull request. */
void view_comparison(struct page *page, const struct comparison *comparison);
/* The verdict and the failed check, or else the largest change, in one line, which links to the rest of a report. */
void view_comparison_teaser(struct page *page, const struct comparison *comparison);

/* `ranking` must be finished. */
void view_ranking(struct page *page, const struct ranking *ranking);

/* The JSON that `collect` and `doctor` print, for people. */
void view_run(struct page *page, const json_t *report);
void view_checks(struct page *page, const json_t *findings);
