/* The raw page: a row of names, a row of units, then one row for each launch. */
#pragma once

#include "backend/ncu/read/report.h"
#include "base/intern.h"

struct ncu_raw {
    struct ncu_page page;
    struct strvec names; /* by column; likewise `units` */
    struct strvec units;
    size_t first_metric; /* the columns before it say which launch the row is */

    struct intern known_names;
    VECTOR(size_t) columns; /* by number in `known_names` */
};

#define AUTO_NCU_RAW AUTO(ncu_raw_release) struct ncu_raw

/* `kind` is PAGE_RAW or PAGE_SAMPLES. An empty page has no rows and is no error. */
bool ncu_raw_open(struct ncu_raw *raw, struct ncu_report *report, enum page_kind kind, long launch_id,
                  struct error *err);
bool ncu_raw_next_launch(struct ncu_raw *raw);
/* "" if the report lacks it. */
const char *ncu_raw_text(const struct ncu_raw *raw, const char *name);
/* NAN if the report lacks it. */
double ncu_raw_number(const struct ncu_raw *raw, const char *name);
double ncu_raw_number_at(const struct ncu_raw *raw, const char *name_format, ...) PRINTF_LIKE(2);
/* Whether the metric is a series over time. */
bool ncu_raw_is_sampled(const char *name);
void ncu_raw_release(struct ncu_raw *raw);
