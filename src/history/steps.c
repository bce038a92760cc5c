/* Binary segmentation of the logarithms, with windows for the levels that return, then each step placed again between
 * its neighbours. */
#include "history/steps.h"

#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_FOR_NOISE = 8, SHORTEST_WINDOW = 6 };
static const double QUIETEST = 0.001;
/* What is assumed of a series that is too short to show its own noise: with no repeats, and at least with some. */
static const double USUAL_NOISE = 0.03;
static const double USUAL_DRIFT = 0.01;
static const double SPIKE_SIGMAS = 3.5;

struct segmenter {
    double *sums; /* of the first i logarithms */
    double least; /* the contrast that a step must have */
    VECTOR(size_t) cuts;
};

struct cut {
    size_t index;
    double contrast; /* squared */
};

static double mean_of(const struct segmenter *work, size_t first, size_t end)
{
    return (work->sums[end] - work->sums[first]) / (double)(end - first);
}

static struct cut best_cut(const struct segmenter *work, size_t first, size_t end)
{
    struct cut best = {first, 0};
    double count = (double)(end - first);
    double mean = end > first ? mean_of(work, first, end) : 0;
    for (size_t at = first + 1; at < end; at++) {
        double left = (double)(at - first);
        double excess = work->sums[at] - work->sums[first] - left * mean;
        double weight = left * (count - left);
        if (excess * excess * count > best.contrast * weight)
            best = (struct cut){at, excess * excess * count / weight};
    }
    return best;
}

/* A level that comes back hardly moves the mean of a long stretch, so shorter ones are searched too. */
static struct cut search(const struct segmenter *work, size_t first, size_t end)
{
    struct cut best = best_cut(work, first, end);
    for (size_t width = (end - first) / 2; best.contrast < work->least && width >= SHORTEST_WINDOW; width /= 2) {
        for (size_t start = first; start + width / 2 < end; start += width / 2) {
            struct cut cut = best_cut(work, start, start + width < end ? start + width : end);
            best = cut.contrast > best.contrast ? cut : best;
        }
    }
    return best;
}

/* It recurses only to the left, and so no deeper than there are steps. */
static void split(struct segmenter *work, size_t first, size_t end)
{
    for (struct cut cut; (cut = search(work, first, end)).contrast >= work->least; first = cut.index) {
        split(work, first, cut.index);
        *VECTOR_PUSH(&work->cuts) = cut.index;
    }
}

/* The first cuts were placed with other steps in view. Each is moved, or dropped, by its own two levels alone. */
static void settle(struct segmenter *work, size_t count)
{
    size_t kept = 0;
    size_t *cuts = work->cuts.items;
    for (size_t i = 0; i < work->cuts.count; i++) {
        size_t first = kept ? cuts[kept - 1] : 0;
        size_t end = i + 1 < work->cuts.count ? cuts[i + 1] : count;
        struct cut cut = best_cut(work, first, end);
        if (cut.contrast >= work->least &&
            fabs(mean_of(work, first, cut.index) - mean_of(work, cut.index, end)) >= log1p(STEP_SMALLEST_PCT / 100))
            cuts[kept++] = cut.index;
    }
    work->cuts.count = kept;
}

/* From the differences between neighbours, of which steps and spikes spoil only a few. */
static double estimate_noise(const double *logs, size_t count)
{
    const double median_to_sigma = 0.9539;
    const double clipped_share = 0.973; /* of a normal variance, within three sigmas */
    AUTO_FREE double *gaps = xcalloc(count, sizeof(*gaps));
    for (size_t i = 1; i < count; i++)
        gaps[i - 1] = fabs(logs[i] - logs[i - 1]);
    double rough = spread_of(gaps, count - 1).median / median_to_sigma;
    double squares = 0;
    double used = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        bool is_noise = gaps[i] <= 3 * M_SQRT2 * rough;
        squares += is_noise ? gaps[i] * gaps[i] : 0;
        used += is_noise;
    }
    return fmax(rough, sqrt(squares / used / 2 / clipped_share));
}

/* Any of a few differences may be a step, but hardly the smallest of three or more. */
static double assume_noise(const double *logs, size_t count, double of_repeats)
{
    double smallest = count > 3 ? (double)INFINITY : 0;
    for (size_t i = 1; i < count; i++)
        smallest = fmin(smallest, fabs(logs[i] - logs[i - 1]));
    return fmax(smallest, of_repeats > 0 ? fmax(2 * of_repeats, USUAL_DRIFT) : USUAL_NOISE);
}

static void flatten_spikes(double *logs, size_t count, double noise)
{
    for (size_t i = 1; i + 1 < count; i++) {
        double rise = logs[i] - logs[i - 1];
        double fall = logs[i] - logs[i + 1];
        if (rise * fall > 0 && fmin(fabs(rise), fabs(fall)) > SPIKE_SIGMAS * noise)
            logs[i] -= fabs(rise) < fabs(fall) ? rise : fall;
    }
}

static void find_exact(struct figure_series series, level_change_list *out)
{
    for (size_t i = 1; i < series.count; i++)
        if (100 * fabs(series.values[i] / series.values[i - 1] - 1) >= STEP_SMALLEST_PCT)
            *VECTOR_PUSH(out) = (struct level_change){i, series.values[i - 1], series.values[i]};
}

void steps_find(struct figure_series series, level_change_list *out)
{
    size_t count = series.count;
    if (series.exact)
        find_exact(series, out);
    if (series.exact || count < 2)
        return;
    AUTO_FREE double *logs = xcalloc(count, sizeof(*logs));
    for (size_t i = 0; i < count; i++)
        logs[i] = log(series.values[i] / series.values[0]);
    bool is_short = count < FEWEST_FOR_NOISE;
    double noise = is_short ? assume_noise(logs, count, series.noise) : fmax(series.noise, estimate_noise(logs, count));
    if (!is_short && noise > QUIETEST)
        flatten_spikes(logs, count, noise);

    AUTO_FREE double *sums = xcalloc(count + 1, sizeof(*sums));
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + logs[i];
    /* The largest of many contrasts grows with their number, and a short series tells its noise only roughly. */
    double sigmas = (sqrt(2 * log((double)count + 10)) + 1.1) * (is_short ? 1 : 1 + 6 / (double)count);
    struct segmenter work = {sums, pow(sigmas * fmax(noise, QUIETEST), 2), {0}};
    split(&work, 0, count);
    settle(&work, count);
    settle(&work, count);
    for (size_t i = 0; i < work.cuts.count; i++) {
        size_t at = work.cuts.items[i];
        size_t first = i ? work.cuts.items[i - 1] : 0;
        size_t end = i + 1 < work.cuts.count ? work.cuts.items[i + 1] : count;
        *VECTOR_PUSH(out) = (struct level_change){at, series.values[0] * exp(mean_of(&work, first, at)),
                                                  series.values[0] * exp(mean_of(&work, at, end))};
    }
    free(work.cuts.items);
}
