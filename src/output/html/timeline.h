/* Turns a stream of spans into the document of one timeline, in bounded memory.
 *
 * Up to TIMELINE_SPAN_LIMIT spans are kept whole. Beyond that, or when they do not fit the page, the caller streams
 * them once more after `timeline_start_binning`, and each lane becomes a row of how busy it was in equal steps of time.
 * The extent is only known after the first pass, since spans come in no order. Totals and the longest spans always
 * cover every span. */
#pragma once

#include "profile/detail.h"

enum { TIMELINE_SPAN_LIMIT = 100000 };

struct timeline;

#define AUTO_TIMELINE AUTO(timeline_auto_free) struct timeline *

struct timeline *timeline_new(void);
void timeline_auto_free(struct timeline **slot);
void timeline_add(struct timeline *timeline, const struct span *span);
size_t timeline_span_count(const struct timeline *timeline);
/* The bins will take about half of `room_bytes` at most. */
void timeline_start_binning(struct timeline *timeline, size_t room_bytes);
/* Before binning, this needs at most TIMELINE_SPAN_LIMIT spans. */
json_t *timeline_document(struct timeline *timeline);
