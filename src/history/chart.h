/* One segment of a case's history as SVG that needs no script. */
#pragma once

#include "history/timeline.h"

/* The mark of the case's step number N, from 0, links to "#`anchor`-N" if N is at least `first_linked`. */
void chart_add(struct strbuf *out, const struct case_timeline *line, size_t segment, const char *anchor,
               size_t first_linked);
