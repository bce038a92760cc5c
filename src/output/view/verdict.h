/* A comparison's checks and verdict. Private to this folder. */
#pragma once

#include "compare/compare.h"
#include "output/page/page.h"

enum style outcome_style(enum outcome outcome);
/* "10 to 15 us (+50.0%)". */
struct cell shift_cell(struct arena *arena, const struct metric_change *change);
/* Says that a list leaves out `count` more, and where to find them. */
void view_more(struct page *page, size_t count);
void view_limit(struct page *page, const struct limit_check *check);
/* The failed check, then the others from the worst to the best, then the notes. */
void view_limits(struct page *page, const struct comparison *comparison);
/* Whether the comparison's `kernel_glob` keeps it. */
bool kernel_is_shown(const struct comparison *comparison, const struct kernel_change *kernel);
