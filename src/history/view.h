/* A history for people and for programs. */
#pragma once

#include "history/timeline.h"
#include "output/page/page.h"

/* A line of bars for each case, with its steps. */
void view_history(struct page *page, const struct commit_timeline *timeline);
void export_history_json(FILE *stream, const struct commit_timeline *timeline);
void export_history_csv(FILE *stream, const struct commit_timeline *timeline);

/* "3fa2b1c9d0 Its subject", from the page's arena. */
const char *view_commit_name(struct page *page, const char *hash, const char *subject);
/* The word after its value: "us", "instructions". */
const char *view_unit(const struct history_point *point);
/* How many commits of the main line lie after the step's last point before, up to its first point after; 0 if git does
 * not say. Up to `room` of them, the newest first, go to `out`. */
size_t view_step_commits(const struct commit_timeline *timeline, const struct timeline_step *step,
                         const struct commit **out, size_t room);
