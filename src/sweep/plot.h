/* A chart of lines and dots, as SVG that needs no script. */
#pragma once

#include "base/strbuf.h"

struct plot_mark {
    double x;
    double y;
    const char *hint;
};

struct plot_series {
    const char *name; /* NULL leaves it out of the legend */
    size_t colour;
    enum { PLOT_LINE, PLOT_STEPS, PLOT_DOTS } style;
    VECTOR(struct plot_mark) marks; /* x rising; every figure is finite */
};

struct plot {
    const char *x_title;
    const char *y_title;
    bool x_is_size;           /* logarithmic, if that suits its range */
    const char *const *ticks; /* optional: a name for each x from 0, in place of numbers */
    VECTOR(struct plot_series) series;
};

void plot_draw(struct strbuf *out, const struct plot *plot);
