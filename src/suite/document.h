/* What `run --format json` prints: how each case ended, what limits it, and where the rest is. */
#pragma once

#include "suite/outcome.h"

#define RUN_SCHEMA "msopprof-run/v1"

/* With no case and no sweep yet. */
json_t *run_document_new(void);
/* Appends {name, status, error} to the list called `list`, and returns it, borrowed, for more keys. */
json_t *run_document_add(json_t *document, const char *list, const char *name, const char *status,
                         const struct error *failure);
/* `profile` is NULL for a case that gave none. `which->news` must be set. */
void run_document_add_case(json_t *document, const struct suite_case *which, const struct case_outcome *outcome,
                           const struct profile *profile);
/* Sets `key` to `stem` followed by `suffix`, if that file or folder exists. */
void run_document_put_path(json_t *paths, const char *key, const char *stem, const char *suffix);
/* `failure` is the command's own. */
void run_document_finish(json_t *document, const struct error *failure);
