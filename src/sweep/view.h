/* What there is to show of sweeps. */
#pragma once

#include "output/page/page.h"
#include "sweep/result.h"

#define SWEEP_PAGE "sweep.html"

/* A row for each shape, with its winner; then what the winners' profiles say, and the failures. With `everything`, no
 * list is cut. */
void view_sweep(struct page *page, const struct sweep_result *result, bool everything);
/* A row for each shape and a column for each sweep. Nothing for a group of one. */
void view_sweep_group(struct page *page, const sweep_group *group);
/* Both, with the charts, in HTML. */
void view_sweep_page(struct page *page, const struct sweep_result *result, const sweep_group *group);
