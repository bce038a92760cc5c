#include "backend/msprof/read/gauge.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static void hit_rate_add(struct hit_rate *rate, struct csv *csv, double pct)
{
    for (size_t i = 0; i < rate->column_count && !isnan(pct); i++) {
        double requests = fmax(0, csv_number(csv, rate->request_columns[i]));
        rate->requests += requests;
        rate->weighted_pct += requests * pct;
    }
}

struct counter_gauge gauge_find(const struct csv *csv, const char *column)
{
    static const char *const prefixes[SIDE_COUNT] = {"aic_", "aiv_", ""};
    struct counter_gauge gauge = {.columns = {CSV_NO_COLUMN, CSV_NO_COLUMN, CSV_NO_COLUMN}};
    for (enum side side = 0; side < SIDE_COUNT && column; side++) {
        char name[64];
        stpcpy(stpcpy(name, prefixes[side]), column);
        gauge.columns[side] = csv_find_column(csv, name);
    }
    return gauge;
}

double gauge_read(struct counter_gauge *gauge, struct csv *csv)
{
    double found = NAN;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        double value = gauge->columns[side] == CSV_NO_COLUMN ? (double)NAN : csv_number(csv, gauge->columns[side]);
        figure_tally_add(&gauge->tallies[side], value);
        found = fmax(found, value);
    }
    hit_rate_add(&gauge->hit_rate, csv, found);
    return found;
}

/* For "read_hit_rate(%)", the counts such as "aiv_r0_read_cache_hit" and "aic_read_far_miss". */
void gauge_weigh_by_requests(struct counter_gauge *gauge, const struct csv *csv, const char *rate_column)
{
    struct hit_rate *rate = &gauge->hit_rate;
    AUTO_FREE char *glob = xasprintf("*_%.*s_*[!)]", (int)strcspn(rate_column, "_"), rate_column);
    for (size_t column = 0; column < csv_column_count(csv); column++)
        if (text_matches(csv_column_name(csv, column), glob) && rate->column_count < ARRAY_SIZE(rate->request_columns))
            rate->request_columns[rate->column_count++] = column;
}

double gauge_fold(const struct counter_gauge *gauge, enum fold fold)
{
    if (fold == FOLD_HIT_RATE && gauge->hit_rate.requests > 0)
        return gauge->hit_rate.weighted_pct / gauge->hit_rate.requests;
    double value = NAN;
    for (const struct figure_tally *tally = gauge->tallies; tally < gauge->tallies + SIDE_COUNT; tally++)
        value = fold == FOLD_SUM
                    ? figure_add(value, figure_tally_sum(tally))
                    : fmax(value, fold == FOLD_MAXIMUM ? figure_tally_maximum(tally) : figure_tally_mean(tally));
    return value;
}
