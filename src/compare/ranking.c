#include "compare/ranking.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *choose(struct ranking *ranking, const char *given, const struct profile *profile, const char *key)
{
    AUTO_FREE char *recorded = profile ? json_get_bytes(profile->provenance, key) : NULL;
    const char *text = given ? given : recorded;
    return text && *text ? arena_copy(&ranking->arena, text) : NULL;
}

static void add_figures(struct arena *arena, struct ranking_row *row, const struct profile *profile)
{
    const struct kernel *costliest = NULL;
    double highest = 0;
    VECTOR_EACH (kernel, &profile->kernels) {
        double cost = kernel_total_cost(profile, *kernel);
        if (!costliest || cost > highest) {
            costliest = *kernel;
            highest = cost;
        }
    }
    row->backend = arena_copy(arena, profile->backend);
    row->kernel_count = profile->kernels.count;
    if (!costliest)
        return;
    row->kernel = arena_copy(arena, costliest->name);
    row->limiter = (struct limiter){arena_copy(arena, costliest->limiter.unit), costliest->limiter.percent,
                                    arena_copy(arena, costliest->limiter.verdict)};
    const struct metric *metric = metric_find(&costliest->metrics, profile->main_metric);
    if (!metric)
        return;
    row->metric = arena_copy(arena, metric->name);
    row->unit = arena_copy(arena, metric->unit);
    row->spread = metric_spread(metric);
    row->repeats = metric->samples.count;
    if (row->repeats > 1 && row->spread.median > 0)
        row->spread_pct = 100 * (row->spread.maximum - row->spread.minimum) / row->spread.median;
}

void ranking_add(struct ranking *ranking, const struct ranking_case *about, const struct profile *profile)
{
    struct arena *arena = &ranking->arena;
    const char *status = choose(ranking, about->status, profile, "status");
    struct ranking_row row = {
        .about = {arena_copy(arena, about->name), choose(ranking, about->group, profile, "group"),
                  status ? status : "ok", arena_copy(arena, about->reason), arena_copy(arena, about->link),
                  about->failed},
        .spread = spread_of(NULL, 0),
        .spread_pct = NAN,
        .limiter.percent = NAN,
        .rank = -1,
        .ratio = NAN,
    };
    if (profile)
        add_figures(arena, &row, profile);
    *ARENA_PUSH(arena, &ranking->rows) = row;
}

static int compare_texts(const char *left, const char *right)
{
    return strcmp(left ? left : "", right ? right : "");
}

static int compare_rows(const void *left, const void *right)
{
    const struct ranking_row *a = left;
    const struct ranking_row *b = right;
    int order = compare_texts(a->about.group, b->about.group);
    order = order ? order : !a->metric - !b->metric;
    order = order ? order : compare_texts(a->metric, b->metric);
    order = order ? order : (a->spread.median > b->spread.median) - (a->spread.median < b->spread.median);
    return order ? order : strcmp(a->about.name, b->about.name);
}

void ranking_finish(struct ranking *ranking)
{
    VECTOR_SORT(&ranking->rows, compare_rows);
    const struct ranking_row *best = NULL;
    VECTOR_EACH (row, &ranking->rows) {
        if (!row->metric)
            continue;
        if (!best || !text_equal(best->about.group, row->about.group) || !text_equal(best->metric, row->metric))
            best = row;
        bool tied = row != best && row[-1].spread.median == row->spread.median;
        row->rank = tied ? row[-1].rank : row - best + 1;
        row->ratio = best->spread.median > 0 ? row->spread.median / best->spread.median : (double)NAN;
    }
}

void ranking_release(struct ranking *ranking)
{
    arena_release(&ranking->arena);
    *ranking = (struct ranking){0};
}
