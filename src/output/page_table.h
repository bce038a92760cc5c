/* A table on a page. A column whose cells are all empty is left out. */
#pragma once

#include "base/arena.h"
#include "output/page.h"

enum column_kind {
    COLUMN_WORDS,
    COLUMN_NUMBER, /* aligned right, and never cut */
    COLUMN_NAME,   /* code; its end is cut when there is no room */
    COLUMN_PATH,   /* code; its start is cut */
    COLUMN_BAR,
};

struct column {
    const char *heading; /* NULL ends the columns */
    enum column_kind kind;
    int spare; /* above 0, a narrow terminal may drop it: the highest first */
};

struct cell {
    const char *text;
    enum style style;
};

struct page_table {
    struct page *page;
    const struct column *columns;
    struct arena arena;
    VECTOR(struct cell) cells; /* row by row */
};

#define AUTO_TABLE AUTO(page_table_release) struct page_table

/* NULL is an empty cell. */
void page_table_add(struct page_table *table, enum style style, const char *text);
/* "file:line", or the file alone when the line is not known. */
void page_table_add_place(struct page_table *table, const char *file, long line);
/* `fraction` runs from 0 to 1; NAN is an empty cell. */
void page_table_add_bar(struct page_table *table, enum style style, double fraction);
/* Prints nothing if there are no rows. */
void page_table_print(const struct page_table *table);
void page_table_release(struct page_table *table);
