/* One kernel's part of the first screen. Private to this folder. */
#pragma once

#include "output/page/page.h"
#include "output/view/kernel_order.h"
#include "result/result.h"

/* How many of each thing are shown. */
struct screen_lengths {
    size_t listed_kernels;
    size_t described_kernels;
    size_t rows; /* of units and metrics */
    size_t functions;
    size_t lines;
    size_t advice;
    size_t program_metrics;
};

struct screen {
    struct page *page;
    const struct result *result;
    const struct kernel_order *order;
    const struct screen_lengths *lengths;
    bool everything;
};

/* How long, what limits it, where in the source, what to try. `number` is the kernel's place in the order. */
void view_kernel(const struct screen *screen, size_t number);
/* At most `limit` of them, leaving out the pipes, and the one that is `shown_already` with its total. */
void view_metrics(struct page *page, const metric_list *metrics, const char *shown_already, size_t limit);
