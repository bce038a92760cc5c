/* summary.json: the profile without its detail. */
#pragma once

#include "profile/coverage.h"

#include <stdio.h>

#define SUMMARY_SCHEMA "msopprof-summary/v1"

/* The costliest of each kernel's are kept. */
enum { SUMMARY_LINE_LIMIT = 50, SUMMARY_FUNCTION_LIMIT = 50 };
/* With more launches than this in all, each keeps only the main metric. */
enum { SUMMARY_FULL_LAUNCH_LIMIT = 2000 };

/* It holds no source text, times or process ids. */
json_t *summary_from_profile(const struct profile *profile);
/* A summary whose "kernels" are empty. `summary_print` fills them in as it prints, one at a time, since thousands of
 * kernels take several times the profile's memory as one document. */
json_t *summary_outline(const struct profile *profile);
void summary_print(FILE *stream, const json_t *outline, const struct profile *profile);
/* Checks a document that a person may have edited. `name` is for messages. The profile is finished. */
bool summary_to_profile(const json_t *summary, const char *name, struct profile **out, struct error *err);

/* The profile's conditions, and from its provenance "build_type", "compilers" and "flags". */
json_t *summary_conditions(const struct profile *profile);
/* {unit, percent, verdict}, or null when nothing is known. */
json_t *summary_limiter(const struct limiter *limiter);
/* {bound, verdict, at_limit, findings}, and whatever else is known. */
json_t *summary_diagnosis(const struct diagnosis *diagnosis);
/* {measured, launched}. */
json_t *summary_coverage(struct coverage coverage);
json_t *summary_texts(const text_list *texts);
