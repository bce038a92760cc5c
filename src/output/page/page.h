/* What a view says, whatever the format: a title, sections, lines and tables, all made of cells. A renderer draws them
 * as text, Markdown or HTML. Any bytes may be given as text, and stay text.
 *
 * On a terminal, lines wrap and tables shrink to its width (COLUMNS overrides it), and there is colour unless NO_COLOR
 * is set. In a file or a pipe, nothing is cut. HTML scrolls and folds, so it also shows what is marked as HTML's. */
#pragma once

#include "base/strbuf.h"
#include "output/page/cell.h"

enum page_format { PAGE_TEXT, PAGE_MARKDOWN, PAGE_HTML };
enum page_part { PART_NONE, PART_HEADING, PART_SENTENCE, PART_ITEM, PART_TABLE };

struct page {
    enum page_format format;
    struct arena arena; /* for the texts of cells, and whatever else a view needs until the page is released */

    /* Text and Markdown are written as they come. */
    FILE *stream;
    size_t columns; /* SIZE_MAX: no limit */
    bool colour;
    bool unicode;
    size_t indent;
    enum page_part last;

    /* HTML is kept for the frame around it. */
    const char *index_link; /* the masthead links to this file, relative to the page; or NULL */
    struct strbuf masthead;
    struct strbuf body;
    bool in_card;
    bool in_article;
};

#define AUTO_PAGE AUTO(page_release) struct page

/* HTML needs no `stream`. */
struct page page_open(FILE *stream, enum page_format format);
void page_release(struct page *page);

/* Sections. Each ends where the next begins; only a card lies inside another. */

enum section_kind {
    SECTION_TITLE, /* of the page; HTML keeps the first */
    SECTION_TOPIC, /* headed by our own words */
    SECTION_NAMED, /* headed by the name of a kernel or a group, or by nothing */
    SECTION_DECK,  /* the same, and made of cards */
    SECTION_CARD,  /* of a deck; only HTML shows where it starts */
    SECTION_END,   /* what follows belongs to no section */
};

struct page_section {
    enum section_kind kind;
    const char *title;
    struct cells tags;   /* follow the title */
    const char *classes; /* of the style sheet; these two are ours, and may be NULL */
    const char *id;
};

void page_section(struct page *page, struct page_section section);
void page_topic(struct page *page, const char *title);
void page_card(struct page *page, const char *classes, const char *title);
/* Every view ends with this, or outside any section. */
void page_end_section(struct page *page);

/* Lines. One that shows no cell is left out. */

enum line_role {
    LINE_SENTENCE,
    LINE_FOOTER,   /* a sentence apart from the section before it */
    LINE_ITEM,     /* one of a list; with no label, it gets a bullet */
    LINE_ANSWER,   /* an item that HTML draws as its leading cell, large, and a note of the others */
    LINE_HEADLINE, /* a sentence that HTML draws large, without its label */
    LINE_ASIDE,    /* from here on, only in HTML */
    LINE_GAP,      /* stands in for what is not known */
    LINE_LEGEND,   /* names the two bars of a pair */
    LINE_PARTS,    /* one bar, of which each cell names a part and has its fraction as `value` */
};

struct page_line {
    enum line_role role;
    enum style style;
    const char *label; /* ours, and short. In STYLE_ACCENT it repeats its card's title, so HTML leaves it out */
    struct cells cells;
};

void page_line(struct page *page, enum line_role role, enum style style, const char *label, struct cells cells);
/* The same for plain words, given as to printf. */
#define page_say(page, role, style, ...)                                                                               \
    page_line(page, role, style, NULL, CELLS(cell_format(&(page)->arena, __VA_ARGS__)))
#define page_item(page, style, label, ...)                                                                             \
    page_line(page, LINE_ITEM, style, label, CELLS(cell_format(&(page)->arena, __VA_ARGS__)))
/* An aside, "Showing the first 10 of 25 kernels.", if `total` is above `shown`. */
void page_cut_note(struct page *page, size_t shown, size_t total, const char *noun);
/* A section of their own, if there are any. */
void page_warnings(struct page *page, const char *const *warnings, size_t count);

/* Tables. A column whose cells are all empty is left out, and so is a table with no row. */

enum column_kind {
    COLUMN_WORDS,
    COLUMN_NUMBER, /* aligned right, and never cut */
    COLUMN_NAME,   /* code; its end is cut when there is no room */
    COLUMN_PATH,   /* code; its start is cut */
    COLUMN_BAR,
};

struct page_column {
    const char *heading;
    enum column_kind kind;
    int spare; /* above 0, a narrow terminal may drop it: the highest first */
    bool html_only;
    bool under_name;     /* HTML puts its cells under those of the first name or path */
    const char *classes; /* of the style sheet, or NULL */
    const char *unit;    /* HTML adds it to the heading */
};

/* Starts a column: `{COLUMN("Share", NUMBER), .spare = 1}`. */
#define COLUMN(heading_, kind_) .heading = (heading_), .kind = COLUMN_##kind_

enum { PAGE_COLUMN_LIMIT = 16 };

struct page_row {
    struct cell *cells;
    const char *note;     /* a remark on the row's first name, or NULL */
    const char *log;      /* lines that HTML quotes under that, or NULL */
    const char *log_path; /* the file that they come from, relative to the page, or NULL */
};

struct page_table {
    struct page_column columns[PAGE_COLUMN_LIMIT];
    const char *classes; /* of the style sheet, or NULL */
    bool as_figures;     /* HTML lays the first two cells of each row out as a label and its figure */
    VECTOR(struct page_row) rows;
};

/* Takes one cell for each column. The row is valid until the next is added. */
struct page_row *page_row(struct page *page, struct page_table *table, struct cells cells);
/* Draws the table, which is then used up. */
void page_table(struct page *page, struct page_table *table);

/* One format of a page. Only this folder uses these.
 * Each is given only what its format shows: no empty cell in a line, and no empty column. The cells of text and
 * Markdown tables are printable, with bars drawn as characters. Their lines and tags come as one cell. */
struct renderer {
    void (*section)(struct page *page, const struct page_section *section);
    void (*line)(struct page *page, const struct page_line *line);
    void (*table)(struct page *page, const struct page_table *table, size_t column_count);
    /* NULL for a topic with an item each. */
    void (*warnings)(struct page *page, const char *const *warnings, size_t count);
};

extern const struct renderer text_renderer;
extern const struct renderer markdown_renderer;
extern const struct renderer html_renderer;
