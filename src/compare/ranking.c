#include "compare/ranking.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/wording.h"

#include <math.h>
#include <string.h>

/* Counts that differ by more between two runs depend on something other than the program. */
static const double STEADY_COUNT_PCT = 1;

bool ranking_count_wanders(const struct profile *profile)
{
    const struct metric *total = profile_total(profile);
    struct spread spread = metric_spread(total);
    return total && text_equal(total->unit, "count") &&
           100 * (spread.maximum - spread.minimum) > STEADY_COUNT_PCT * spread.median;
}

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
    double sum = 0;
    VECTOR_EACH (kernel, &profile->kernels) {
        double cost = kernel_total_cost(profile, *kernel);
        sum += cost;
        if (!costliest || cost > highest) {
            costliest = *kernel;
            highest = cost;
        }
    }
    row->backend = arena_copy(arena, profile->backend);
    const char *chip = wording_condition(arena, json_object_get(profile->conditions, "chip"));
    const char *mode = wording_condition(arena, json_object_get(profile->conditions, "mode"));
    row->chip = chip && mode ? arena_format(arena, "%s, %s", chip, mode) : chip ? chip : mode;
    row->coverage = profile_coverage(profile);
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
    row->error_pct = metric_spread(metric_find(&costliest->metrics, "duration_error_pct")).median;
    /* A released baseline has no total, but its medians and launch counts come close. */
    struct spread total = profile_total(profile) ? metric_spread(profile_total(profile)) : row->spread;
    row->total = profile_total(profile) ? total.median : sum;
    if (row->repeats > 1 && total.median > 0)
        row->spread_pct = 100 * (total.maximum - total.minimum) / total.median;
}

static void withdraw(struct arena *arena, struct ranking_row *row, const char *why)
{
    row->competes = false;
    if (!row->about.reason || !row->about.failed)
        row->about.reason = arena_format(arena, "not ranked: %s", why);
}

static void decide_entry(struct arena *arena, struct ranking_row *row, const char *unranked,
                         const struct profile *profile)
{
    row->competes = row->metric && (row->about.group || !json_get_text(profile->provenance, "name"));
    row->in_doubt = !profile_is_sound(profile);
    if (row->in_doubt) {
        row->competes = false;
        row->about.reason = row->about.reason ? row->about.reason : arena_copy(arena, profile->doubts.items[0]);
    } else if (row->competes && (unranked || ranking_count_wanders(profile))) {
        withdraw(arena, row, unranked ? unranked : RANKING_WANDERS);
    }
}

static struct ranking_date date_of(struct arena *arena, struct ranking_date date, const struct profile *profile)
{
    if (profile) {
        const json_t *git = json_object_get(json_object_get(profile->provenance, "build"), "git");
        date = (struct ranking_date){json_get_text(profile->provenance, "created_at"), json_get_text(git, "commit"),
                                     json_get_bool(git, "dirty")};
    }
    return (struct ranking_date){arena_copy(arena, date.time), arena_copy(arena, date.commit), date.modified};
}

void ranking_add(struct ranking *ranking, const struct ranking_case *about, const struct profile *profile)
{
    struct arena *arena = &ranking->arena;
    const char *status = about->status || !profile ? about->status : profile_status(profile);
    struct ranking_row row = {
        .about = {arena_copy(arena, about->name), choose(ranking, about->group, profile, "group"),
                  status ? arena_copy(arena, status) : "ok", arena_copy(arena, about->reason),
                  arena_copy(arena, about->link), about->failed, .log = arena_copy(arena, about->log),
                  .log_link = arena_copy(arena, about->log_link), .date = date_of(arena, about->date, profile)},
        .spread = spread_of(NULL, 0),
        .total = NAN,
        .coverage.launched = -1,
        .error_pct = NAN,
        .spread_pct = NAN,
        .limiter.percent = NAN,
        .rank = -1,
        .ratio = NAN,
    };
    if (profile) {
        add_figures(arena, &row, profile);
        decide_entry(arena, &row, about->unranked, profile);
    }
    *ARENA_PUSH(arena, &ranking->rows) = row;
}

static int compare_texts(const char *left, const char *right)
{
    return strcmp(left ? left : "", right ? right : "");
}

static int compare_fields(const struct ranking_row *a, const struct ranking_row *b)
{
    int order = compare_texts(a->about.group, b->about.group);
    order = order ? order : !a->metric - !b->metric;
    order = order ? order : compare_texts(a->metric, b->metric);
    order = order ? order : compare_texts(a->backend, b->backend);
    return order ? order : compare_texts(a->chip, b->chip);
}

bool ranking_are_rivals(const struct ranking_row *left, const struct ranking_row *right)
{
    return compare_fields(left, right) == 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct ranking_row *a = left;
    const struct ranking_row *b = right;
    int order = compare_fields(a, b);
    order = order ? order : b->competes - a->competes;
    order = order ? order : (a->total > b->total) - (a->total < b->total);
    return order ? order : strcmp(a->about.name, b->about.name);
}

/* A part of one case's work can stand against another's only if it is the same part, as when each measures one of ten
 * launches of its kernel. */
static void withdraw_partial(struct arena *arena, struct ranking_row *first, const struct ranking_row *end)
{
    bool alike = true;
    for (const struct ranking_row *row = first; row < end && row->competes; row++)
        alike &=
            row->coverage.measured == first->coverage.measured && row->coverage.launched == first->coverage.launched;
    for (struct ranking_row *row = first; row < end; row++)
        if (row->competes && coverage_is_partial(row->coverage) && (!alike || row->coverage.unmeasured_kernels))
            withdraw(arena, row,
                     arena_format(arena, "only %s; use LAUNCH_COUNT all (--launch-count all)",
                                  wording_coverage(arena, row->coverage)));
}

static void rank_rivals(struct arena *arena, struct ranking_row *first, const struct ranking_row *end)
{
    withdraw_partial(arena, first, end);
    sort_array(first, (size_t)(end - first), sizeof(*first), compare_rows);
    for (struct ranking_row *row = first; row < end && row->competes; row++) {
        bool tied = row != first && row[-1].total == row->total;
        row->rank = tied ? row[-1].rank : row - first + 1;
        row->ratio = first->total > 0 ? row->total / first->total : (double)NAN;
        double error_pct = row != first ? hypot(row[-1].error_pct, row->error_pct) : (double)NAN;
        if (!row->about.reason && !isnan(error_pct) && 100 * (row->total / row[-1].total - 1) < error_pct)
            row->about.reason = arena_format(arena, "too close to %s to tell, as the difference may be off by %.1f%%",
                                             row[-1].about.name, error_pct);
    }
}

void ranking_finish(struct ranking *ranking)
{
    VECTOR_SORT(&ranking->rows, compare_rows);
    struct ranking_row *rows = ranking->rows.items;
    for (size_t first = 0, end = 0; first < ranking->rows.count; first = end) {
        while (end < ranking->rows.count && ranking_are_rivals(&rows[first], &rows[end]))
            end++;
        rank_rivals(&ranking->arena, rows + first, rows + end);
    }
}

void ranking_release(struct ranking *ranking)
{
    arena_release(&ranking->arena);
    *ranking = (struct ranking){0};
}
