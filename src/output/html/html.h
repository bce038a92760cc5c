/* Pieces of HTML. Whatever came from a user or a profiler goes through these, and so stays text. */
#pragma once

#include "base/strbuf.h"

/* A copy with controls and invalid bytes spelled out, and with "…" for what lies past 2,000 bytes. */
char *html_label(const char *text);
/* Appends that label, escaped for content or for a double-quoted attribute. NULL is empty. */
void html_text(struct strbuf *out, const char *text);
/* Appends `markup`, with each `%s` in it replaced by the next argument as `html_text` writes it. */
void html_add(struct strbuf *out, const char *markup, ...) PRINTF_LIKE(2);
/* A rounded figure and its unit, in a <data> element that holds the exact value. A dash for NAN. `unit` may be NULL. */
void html_quantity(struct strbuf *out, double value, const char *unit);
/* The same with every digit that was measured. */
void html_exact_quantity(struct strbuf *out, double value, const char *unit);
/* A table cell of a rounded figure. */
void html_quantity_cell(struct strbuf *out, double value, const char *unit);
/* `share` is from 0 to 1. `tone` is a class of the style sheet, or NULL. */
void html_bar(struct strbuf *out, double share, const char *tone);
/* Opens a table that scrolls when it is too wide. `headings` are separated by `|`; `>` before one aligns it right,
 * and a space alone heads a column of bars. */
void html_open_table(struct strbuf *out, const char *headings);
void html_close_table(struct strbuf *out);
/* "Showing the first 10 of 25 kernels.", if `total` is above `shown`. */
void html_cut_note(struct strbuf *out, size_t shown, size_t total, const char *noun);
/* The word to put after a metric's value: its unit, or its name when the unit says nothing, as "count" does. */
const char *html_unit_of(const char *metric_name, const char *unit);
/* "Device busy" for device_busy_pct, to stand beside a figure that carries the unit. The caller frees it. */
char *html_metric_title(const char *metric_name);
