/* Results for programs and spreadsheets: JSON, CSV and JUnit. */
#pragma once

#include "compare/compare.h"
#include "compare/ranking.h"

#define COMPARISON_SCHEMA "msopprof-comparison/v1"
#define RANKING_SCHEMA "msopprof-ranking/v1"

/* One row for each metric of each kernel, then of the whole program. */
void export_profile_csv(FILE *stream, const struct profile *profile);
/* Appends each kernel's main metric to `array`, as github-action-benchmark's customSmallerIsBetter wants it. Names
 * start with `prefix`, unless it is NULL. */
void export_benchmarks(json_t *array, const struct profile *profile, const char *prefix);

json_t *export_comparison_json(const struct comparison *comparison);
void export_comparison_junit(FILE *stream, const struct comparison *comparison);

/* A ranking must be finished. */
void export_ranking_csv(FILE *stream, const struct ranking *ranking);
/* {"schema", "cases": [{name, group, status, reason, link, failed, backend, kernel, kernel_count, metric, unit, median,
 * min, max, repeats, spread_pct, rank, ratio, limiter: {unit, percent, verdict}}]}; what is absent is null. */
json_t *export_ranking_json(const struct ranking *ranking);
/* That document, from a file called index*.json, for the caller to own; NULL for anything else. */
json_t *exported_ranking_open(const char *path);
/* Adds its rows to `ranking`. `name` is for messages. */
bool exported_ranking_read(struct ranking *ranking, const json_t *document, const char *name, struct error *err);
