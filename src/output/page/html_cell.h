/* Cells as HTML: figures, changes, bars and links. Private to this folder. */
#pragma once

#include "base/strbuf.h"
#include "output/page/cell.h"

/* The class of each style, after a space; NULL for none. */
extern const char *const html_tones[STYLE_ACCENT + 1];

void html_add_cell(struct strbuf *out, const struct cell *cell);
/* With their glue. `left_out` is one of them, or NULL. */
void html_add_cells(struct strbuf *out, struct cells cells, const struct cell *left_out);
/* One bar and its legend, for LINE_PARTS. */
void html_add_parts(struct strbuf *out, struct cells cells);
