/* The charts of sweep.html: performance against size, how much each parameter matters, heat maps, and the progress of
 * the search. Each is left out where the sweep has nothing to put in it. */
#pragma once

#include "output/page/page.h"
#include "sweep/result.h"

/* `page` is in HTML. */
void charts_add(struct page *page, const struct sweep_result *result, const sweep_group *group);
