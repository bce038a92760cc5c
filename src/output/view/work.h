/* How a result's launches add up. Private to this folder. */
#pragma once

#include "output/page/page.h"
#include "profile/profile.h"

/* The total and the coverage, unless one launch is all there is. */
void view_work(struct page *page, const struct profile *profile);
/* A card with a row for each shape, if the kernel's launches have several. */
void view_groups(struct page *page, const struct profile *profile, const struct kernel *kernel, size_t row_limit);
/* A line on the first of several launches and on the pauses between them, where the profiler tells. */
void view_first_and_waits(struct page *page, const struct kernel *kernel);
