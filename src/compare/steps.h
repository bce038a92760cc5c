/* The steps of `comparison_make`, in order. Private to this folder. */
#pragma once

#include "compare/compare.h"

/* Fills `kernels` with names and pairs, and `matched_count`. */
void comparison_match(struct comparison *comparison, bool gated);
/* Fills a matched pair's `lines` and `functions`. */
void comparison_find_moves(struct comparison *comparison, struct kernel_change *kernel);
void comparison_explain(struct comparison *comparison, struct kernel_change *kernel);
/* Fills `checks`, `verdict` and `headline`. */
void comparison_judge(struct comparison *comparison, const rule_list *rules);

/* One side may be NULL. */
struct metric_change metric_change_of(const struct metric *base, const struct metric *current);
/* `current` less `base`; 0 if they differ only by the digits that a summary does not keep. */
double difference_of(double base, double current);
/* What a move is known to be at least, when a summary left one side out. */
double cost_change_size(const struct cost_change *change);
