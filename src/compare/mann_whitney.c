#include "compare/mann_whitney.h"

#include "profile/profile.h"

#include <math.h>

struct ranked {
    double value;
    bool is_high;
    size_t twice_rank; /* whole, even for the mean of tied ranks */
};

static int compare_ranked(const void *left, const void *right)
{
    double a = ((const struct ranked *)left)->value;
    double b = ((const struct ranked *)right)->value;
    return (a > b) - (a < b);
}

static struct ranked *rank_together(struct sample low, struct sample high)
{
    size_t count = low.count + high.count;
    struct ranked *all = xcalloc(count, sizeof(*all));
    for (size_t i = 0; i < count; i++)
        all[i] = (struct ranked){i < low.count ? low.values[i] : high.values[i - low.count], i >= low.count, 0};
    sort_array(all, count, sizeof(*all), compare_ranked);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && all[end].value == all[first].value;)
            end++;
        for (size_t i = first; i < end; i++)
            all[i].twice_rank = first + 1 + end;
    }
    return all;
}

/* Counts the ways to choose `chosen` of the ranks, by their sum. */
static double exact_tail(const struct ranked *all, size_t count, size_t chosen, size_t observed)
{
    size_t width = 2 * count * chosen + 1;
    AUTO_FREE double *ways = xcalloc((chosen + 1) * width, sizeof(*ways));
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        size_t rank = all[i].twice_rank;
        for (size_t size = i + 1 < chosen ? i + 1 : chosen; size > 0; size--)
            for (size_t sum = rank; sum <= size * rank; sum++)
                ways[size * width + sum] += ways[(size - 1) * width + sum - rank];
    }
    double total = 0;
    double tail = 0;
    for (size_t sum = 0; sum < width; sum++) {
        total += ways[chosen * width + sum];
        tail += sum >= observed ? ways[chosen * width + sum] : 0;
    }
    return tail / total;
}

static double normal_tail(double z)
{
    return erfc(z / M_SQRT2) / 2;
}

static double approximate_tail(const struct ranked *all, size_t count, size_t chosen, size_t observed)
{
    double total = (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow((double)all[i].twice_rank - (total + 1), 2);
    double variance = squares * (double)chosen * (total - (double)chosen) / (total * (total - 1));
    double excess = (double)observed - 1 - (double)chosen * (total + 1);
    return variance > 0 ? normal_tail(excess / sqrt(variance)) : 1;
}

double mann_whitney_p(struct sample low, struct sample high)
{
    size_t count = low.count + high.count;
    AUTO_FREE struct ranked *all = rank_together(low, high);
    size_t observed = 0;
    for (size_t i = 0; i < count; i++)
        observed += all[i].is_high ? all[i].twice_rank : 0;
    return (count <= MANN_WHITNEY_EXACT_LIMIT ? exact_tail : approximate_tail)(all, count, high.count, observed);
}

static double variance_of(struct sample sample)
{
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < sample.count; i++)
        mean += sample.values[i] / (double)sample.count;
    for (size_t i = 0; i < sample.count; i++)
        squares += pow(sample.values[i] - mean, 2);
    return sample.count > 1 ? squares / (double)(sample.count - 1) : 0;
}

/* Noether's formula, with the chance that a high value beats a low one taken from a normal model of the noise. */
long mann_whitney_size_needed(struct sample low, struct sample high)
{
    const double z_significance = 1.6449;
    const double z_power = 0.8416;
    double shift = spread_of(high.values, high.count).median - spread_of(low.values, low.count).median;
    double advantage = 0.5 - normal_tail(shift / sqrt(variance_of(low) + variance_of(high)));
    double needed = ceil(pow(z_significance + z_power, 2) / (6 * advantage * advantage));
    double present = (double)(low.count < high.count ? low.count : high.count);
    return (long)fmax(present + 1, fmin(needed, 1e6));
}
