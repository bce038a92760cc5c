/* The pieces of lines and tables. Each has its words, which are all that text and Markdown show. HTML also gets the
 * figure behind them, and draws that. Constructors put the words in `arena`. */
#pragma once

#include "base/arena.h"
#include "profile/metric.h"

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_BAD, STYLE_WARNING, STYLE_ACCENT };
enum cell_kind {
    CELL_WORDS,
    CELL_CODE,
    CELL_TAG,
    CELL_QUANTITY,
    CELL_CHANGE,
    CELL_SHIFT,
    CELL_BAR,
    CELL_BAR_PAIR,
    CELL_BAR_CUT
};

struct cell {
    const char *text; /* NULL is empty; a bar has none */
    enum style style; /* in a table; a line has one style */
    enum cell_kind kind;
    const char *glue; /* in a line, what joins it to the cell before it; "\n" is a space but in HTML */
    bool html_only;   /* in a line */

    /* For HTML. */
    double value;
    double base; /* of a shift or a pair */
    double change_pct;
    const char *unit;
    enum metric_direction direction; /* colours a change */
    bool estimated;                  /* marked with a tilde */
    bool exact;                      /* every digit is shown */
    bool leads;                      /* an answer */
    const char *label;               /* in place of `text`, which is then its hint */
    const char *second;              /* a fainter line under it */
    const char *anchor;              /* links to this address in the page: "#kernel=3" */
    const char *path;                /* links to this file, relative to the page */
    const char *file;                /* links to this line of the source view */
    long line;
};

struct cells {
    const struct cell *items;
    size_t count;
};

#define CELLS(...)                                                                                                     \
    ((struct cells){(const struct cell[]){__VA_ARGS__},                                                                \
                    sizeof((const struct cell[]){__VA_ARGS__}) / sizeof(struct cell)})

struct cell cell_words(const char *text);
struct cell cell_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* "file:line", or the file alone when the line is not known. */
struct cell cell_place(struct arena *arena, const char *file, long line);

/* Rounded; a dash for NAN. Where the unit says nothing, as "count" does, HTML gives `metric_name`, which may be NULL.
 */
struct cell cell_quantity(struct arena *arena, double value, const char *unit, const char *metric_name);
/* The same with every digit that was measured. */
struct cell cell_exact(struct arena *arena, double value, const char *unit, const char *metric_name);
/* "12.5%"; empty unless it is finite. */
struct cell cell_percent(struct arena *arena, double percent);
/* "1.25x"; empty for NAN. */
struct cell cell_ratio(struct arena *arena, double ratio);
/* With its sign. `unit` is "%", "points" or NULL. */
struct cell cell_change(struct arena *arena, double change, const char *unit, enum metric_direction direction);
/* Of a cost: "10 to 15 us (+50.0%)". */
struct cell cell_shift(struct arena *arena, double base, double current, double change_pct, const char *unit,
                       const char *metric_name);

/* `fraction` runs from 0 to 1; NAN is empty. */
struct cell cell_bar(enum style style, double fraction);
/* Two bars, as parts of `scale`. For a column that only HTML has. */
struct cell cell_bar_pair(double base, double current, double scale);
/* A whole bar whose end, `fraction` of it, is marked as what could go. Likewise only for HTML. */
struct cell cell_bar_cut(double fraction, bool estimated);

bool cell_is_empty(const struct cell *cell);
