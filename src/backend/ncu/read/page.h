/* The text that `ncu --csv` prints. It is not quite CSV: quotes inside a cell are not escaped, rows differ in length,
 * and titles and messages come between them. So a row is split wherever `","` stands. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

enum { PAGE_ROW_LIMIT_BYTES = 64 << 20, PAGE_CELL_LIMIT = 100000 };

#define PAGE_NO_COLUMN ((size_t)-1)

struct ncu_page {
    VECTOR(char *) cells; /* of the current row; valid until the next */
    bool failed;          /* a read error, or a row past the limits */

    FILE *file;
    char *path;
    struct strbuf row;
};

#define AUTO_NCU_PAGE AUTO(ncu_page_release) struct ncu_page

bool ncu_page_open(struct ncu_page *page, const char *path, struct error *err);
/* Moves to the next line that starts with a quote. False at the end or on an error: `ncu_page_finish` tells which. */
bool ncu_page_next_row(struct ncu_page *page);
/* "" for a cell that the row lacks. */
const char *ncu_page_cell(const struct ncu_page *page, size_t column);
/* The first cell of the current row with this text, or PAGE_NO_COLUMN. */
size_t ncu_page_find(const struct ncu_page *page, const char *text);
/* Cells `first` to `last` as the one text that they were. The caller frees it. */
char *ncu_page_join(const struct ncu_page *page, size_t first, size_t last);
bool ncu_page_finish(const struct ncu_page *page, struct error *err);
void ncu_page_release(struct ncu_page *page);

/* The number that a cell starts with, as in "42" and "42 (0: 40; 1: 2)". NAN for "", "-", "n/a" and other text. */
double ncu_cell_number(const char *cell);
