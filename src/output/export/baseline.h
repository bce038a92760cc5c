/* Baselines: summaries that are small enough to review in a diff, and that two builds of one commit give alike.
 * Open one with `result_open_one`. */
#pragma once

#include "compare/rule.h"
#include "profile/profile.h"

/* What `baseline_write` would write. The caller frees it. */
char *baseline_text(const struct profile *profile, const rule_list *rules);
/* The profile should have its detail, so that lines can be followed when they move. Metrics that do not repeat exactly
 * are left out, unless one of `rules` (which may be NULL) names them. The file's folder is created. A file that already
 * has this content is left alone; `changed` (which may be NULL) tells. A file that is not a summary is never
 * overwritten, and a profile in doubt is refused with ERROR_UNJUDGED. */
bool baseline_write(const char *path, const struct profile *profile, const rule_list *rules, bool *changed,
                    struct error *err);
/* Its two halves. The second replaces only a file with the document's schema. */
json_t *baseline_from_profile(const struct profile *profile, const rule_list *rules);
bool baseline_write_document(const char *path, json_t *baseline, bool *changed, struct error *err);
