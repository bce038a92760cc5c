/* One pass: from its command to its record in the journal. */
#pragma once

#include "collect/collector.h"

/* Runs and judges the pass, or in a dry run only describes it. A pass that fails is a record, not an error. *record is
 * borrowed from the account. `name` is for its logs. */
bool runner_run(struct collector *collector, const struct pass *pass, const char *name, long repeat, json_t **record,
                struct verdict *verdict, struct error *err);

/* One profiler run to import. */
struct import_source {
    char *path;
    block_set blocks;
    long repeat;
    char *staged;         /* a scratch folder with a copy and what the back end extracted from it, or NULL */
    const char *found_in; /* borrowed; as in `struct run` */
};

/* Narrows source->blocks to those that it can serve. None is an error. It writes nothing in the output. */
bool runner_examine(const struct request *request, struct import_source *source, struct error *err);
/* As `runner_run`, for an examined source, which is copied. */
bool runner_import(struct collector *collector, const struct import_source *source, const struct pass *pass,
                   json_t **record, struct error *err);
