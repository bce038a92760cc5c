#include "output/view/kernel_order.h"

#include "profile/kernel_name.h"

#include <math.h>

static int by_falling_total(const void *left, const void *right)
{
    const struct ordered_kernel *a = left;
    const struct ordered_kernel *b = right;
    double a_total = isnan(a->total) ? 0 : a->total;
    double b_total = isnan(b->total) ? 0 : b->total;
    if (a_total != b_total)
        return a_total < b_total ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

struct kernel_order kernel_order_make(struct arena *arena, const struct profile *profile, const char *glob,
                                      size_t limit)
{
    struct kernel_order order = {0};
    for (size_t i = 0; i < profile->kernels.count; i++) {
        const struct kernel *kernel = profile->kernels.items[i];
        double total = kernel_total_cost(profile, kernel);
        order.total += total;
        if (!metric_find(&kernel->metrics, profile->main_metric))
            total = NAN;
        if (kernel_is_selected(kernel, glob))
            *ARENA_PUSH(arena, &order.kernels) = (struct ordered_kernel){kernel, total, i, NULL};
    }
    VECTOR_SORT(&order.kernels, by_falling_total);
    order.matching_count = order.kernels.count;
    order.kernels.count = order.kernels.count < limit ? order.kernels.count : limit;
    return order;
}
