/* A diagnosis: what to change, what would not help, and how far the chip's limits are. Private to this folder. */
#pragma once

#include "output/page/page.h"
#include "profile/profile.h"

/* At most `limit` findings, and then what would not help. */
void view_findings(struct page *page, const struct diagnosis *diagnosis, size_t limit);
/* The rates beside their peaks, the shortest time, and what the diagnosis lacks. */
void view_peaks(struct page *page, const struct diagnosis *diagnosis);
