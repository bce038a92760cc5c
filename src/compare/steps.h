/* The steps of `comparison_make`, in order. Private to this folder. */
#pragma once

#include "compare/compare.h"

#define MEASURE_ALL "LAUNCH_COUNT all (--launch-count all)"

enum { BASE, CURRENT, SIDE_COUNT };

/* Fills `kernels` with names and pairs, and `matched_count`. */
void comparison_match(struct comparison *comparison, bool gated);
/* Fills a matched pair's `groups`. */
void comparison_match_groups(struct comparison *comparison, struct kernel_change *kernel);
/* Fills `total` and `total_explanation`. */
void comparison_find_total(struct comparison *comparison);
/* Fills `checks` and `notes`, and concludes. */
void comparison_judge(struct comparison *comparison, const rule_list *rules);
/* Fills `verdict`, `failed_check`, `headline` and `figures`. */
void comparison_conclude(struct comparison *comparison);
/* Fills a matched pair's `lines` and `functions`. */
void comparison_find_moves(struct comparison *comparison, struct kernel_change *kernel);
void comparison_explain(struct comparison *comparison, struct kernel_change *kernel);
/* Its last step: fills the kernel's `outcome`, and adds that to the explanation. `has_moved` is false for noise. */
void comparison_close_loop(struct comparison *comparison, struct kernel_change *kernel, bool has_moved);

/* The checks of a percentage on the main metric: of a matched kernel, of the total, and of what was not measured. */
void judge_launches(struct comparison *comparison, const struct rule *rule, const struct kernel_change *kernel);
void judge_total(struct comparison *comparison, const struct rule *rule);
void judge_census(struct comparison *comparison, const struct rule *rule);
/* Adds an unjudged check, which is valid until the next is added. The caller gives it its message. */
struct limit_check *limit_add(struct comparison *comparison, const struct rule *rule, struct check_subject subject,
                              const struct metric *base, const struct metric *current);
/* Adds and judges one, unless both metrics are NULL. */
void limit_judge(struct comparison *comparison, const struct rule *rule, struct check_subject subject,
                 const struct metric *base, const struct metric *current);

bool rule_selects(const struct rule *rule, const struct kernel_change *kernel);
/* Whether it limits the main metric or its total. */
bool rule_is_on_work(const struct comparison *comparison, const struct rule *rule);
/* Whether the baseline left more of some kernel's launches unmeasured, so that its total is too low to compare with. */
bool census_hides_base_work(const struct comparison *comparison, const char *glob);
/* NULL on a side that lacks the kernel or its total. */
const struct metric *kernel_change_total(const struct comparison *comparison, const struct kernel_change *change,
                                         int side);

/* One side may be NULL. */
struct metric_change metric_change_of(const struct metric *base, const struct metric *current);
/* `current` less `base`; 0 if they differ only by the digits that a summary does not keep. */
double difference_of(double base, double current);
/* What a move is known to be at least, when a summary left one side out. */
double cost_change_size(const struct cost_change *change);
