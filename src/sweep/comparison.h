/* Two sweeps side by side, shape by shape, and the gate that rests on that. */
#pragma once

#include "compare/compare.h"
#include "output/page/page.h"
#include "sweep/result.h"

struct shape_change {
    const struct shape_result *base; /* NULL for a new shape */
    const struct shape_result *current;
    enum outcome verdict;
    const char *message; /* why it did not pass; else NULL */
};

struct sweep_comparison {
    struct arena arena;
    const struct sweep_result *base; /* may be empty */
    const struct sweep_result *current;
    VECTOR(struct shape_change) shapes; /* one for each of the current sweep's */
    size_t missing_count;               /* only in the base */
    enum outcome verdict;
};

#define AUTO_SWEEP_COMPARISON AUTO(sweep_comparison_release) struct sweep_comparison

/* It borrows the results. */
bool sweep_comparison_make(struct sweep_comparison *out, const struct sweep_result *base,
                           const struct sweep_result *current, const rule_list *rules, struct error *err);
/* Fails with ERROR_LIMIT or ERROR_UNJUDGED, naming the worst shape. */
bool sweep_comparison_gate(const struct sweep_comparison *comparison, struct error *err);
void sweep_comparison_release(struct sweep_comparison *comparison);

void view_sweep_comparison(struct page *page, const struct sweep_comparison *comparison);
json_t *sweep_comparison_to_json(const struct sweep_comparison *comparison);
void sweep_comparison_print_junit(FILE *stream, const struct sweep_comparison *comparison);
