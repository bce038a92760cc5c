#include "sweep/plot.h"

#include "base/figure.h"
#include "output/page/markup.h"

#include <math.h>

enum { WIDTH = 900, HEIGHT = 320, LEFT = 84, RIGHT = 40, TOP = 28, BOTTOM = 46, COLOUR_COUNT = 7, DOT_LIMIT = 1500 };

struct scale {
    double low;
    double high;
    bool is_logarithmic;
};

static double position(const struct scale *scale, double value)
{
    if (scale->high <= scale->low)
        return 0.5;
    return scale->is_logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                 : (value - scale->low) / (scale->high - scale->low);
}

static double x_of(const struct scale *scale, double value)
{
    return LEFT + position(scale, value) * (WIDTH - LEFT - RIGHT);
}

static double y_of(const struct scale *scale, double value)
{
    return HEIGHT - BOTTOM - position(scale, value) * (HEIGHT - TOP - BOTTOM);
}

static void add_label(struct strbuf *out, double x, double y, const char *anchor, const char *text)
{
    strbuf_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    html_add(out, "%s</text>", text);
}

/* It starts at 0 and ends at a round figure, or spans whole powers of ten. Returns the step or the factor of its lines.
 */
static double round_out(struct scale *y)
{
    y->is_logarithmic = y->low > 0 && y->high > 30 * y->low;
    if (y->is_logarithmic) {
        *y = (struct scale){pow(10, floor(log10(y->low))), pow(10, ceil(log10(y->high))), true};
        return 10;
    }
    double power = pow(10, floor(log10(y->high / 5)));
    double step = power * (y->high <= 10 * power ? 2 : y->high <= 25 * power ? 5 : 10);
    *y = (struct scale){0, step * ceil(y->high / step), false};
    return step;
}

static void add_y_axis(struct strbuf *out, const struct scale *y, double step)
{
    for (int line = 0; line < 40; line++) {
        double value = y->is_logarithmic ? y->low * pow(step, line) : step * line;
        if (value > y->high * 1.001)
            break;
        strbuf_format(out, "<path d=\"M%d %.1fH%d\" stroke=\"var(--line)\"/>", LEFT, y_of(y, value), WIDTH - RIGHT);
        add_label(out, LEFT - 8, y_of(y, value) + 4, "end", figure_rounded(value, NULL).text);
    }
}

/* At the first series' own marks, as far as there is room. */
static void add_x_axis(struct strbuf *out, const struct plot *plot, const struct scale *x)
{
    double last = -INFINITY;
    VECTOR_EACH (series, &plot->series) {
        VECTOR_EACH (mark, &series->marks) {
            if (x_of(x, mark->x) < last + 70)
                continue;
            last = x_of(x, mark->x);
            add_label(out, last, HEIGHT - BOTTOM + 18, "middle",
                      plot->ticks ? plot->ticks[(size_t)mark->x] : figure_rounded(mark->x, NULL).text);
        }
    }
}

static void add_series(struct strbuf *out, const struct plot_series *series, const struct scale *x,
                       const struct scale *y)
{
    strbuf_format(out, "<g color=\"var(--series-%zu)\" fill=\"currentColor\">", series->colour % COLOUR_COUNT);
    if (series->style != PLOT_DOTS) {
        strbuf_add(out, "<path fill=\"none\" stroke=\"currentColor\" stroke-width=\"2\" d=\"");
        VECTOR_EACH (mark, &series->marks)
            strbuf_format(out,
                          mark == series->marks.items   ? "M%.1f %.1f"
                          : series->style == PLOT_STEPS ? "H%.1fV%.1f"
                                                        : "L%.1f %.1f",
                          x_of(x, mark->x), y_of(y, mark->y));
        strbuf_add(out, "\"/>");
    }
    for (size_t i = 0; i < series->marks.count; i += 1 + series->marks.count / DOT_LIMIT) {
        const struct plot_mark *mark = &series->marks.items[i];
        if (!mark->hint)
            continue;
        strbuf_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" %s>", x_of(x, mark->x), y_of(y, mark->y),
                      series->style == PLOT_DOTS ? "r=\"3\" opacity=\".5\"" : "r=\"4\"");
        html_add(out, "<title>%s</title></circle>", mark->hint);
    }
    strbuf_add(out, "</g>\n");
}

static void add_legend(struct strbuf *out, const struct plot *plot)
{
    strbuf_add(out, "<p class=\"legend\">");
    VECTOR_EACH (series, &plot->series) {
        if (!series->name)
            continue;
        strbuf_format(out, "<span><i style=\"background:var(--series-%zu)\"></i>", series->colour % COLOUR_COUNT);
        html_add(out, "%s</span>", series->name);
    }
    strbuf_add(out, "</p>\n");
}

void plot_draw(struct strbuf *out, const struct plot *plot)
{
    struct scale x = {INFINITY, -INFINITY, false};
    struct scale y = x;
    VECTOR_EACH (series, &plot->series) {
        VECTOR_EACH (mark, &series->marks) {
            x = (struct scale){fmin(x.low, mark->x), fmax(x.high, mark->x), false};
            y = (struct scale){fmin(y.low, mark->y), fmax(y.high, mark->y), false};
        }
    }
    if (!(y.high > 0))
        return;
    x.is_logarithmic = plot->x_is_size && !plot->ticks && x.low > 0 && x.high >= 4 * x.low;
    double step = round_out(&y);
    strbuf_format(out, "<svg viewBox=\"0 0 %d %d\" style=\"max-width:%dpx\" role=\"img\" ", WIDTH, HEIGHT, WIDTH);
    html_add(out, "aria-label=\"%s against %s\">", plot->y_title, plot->x_title);
    add_y_axis(out, &y, step);
    add_x_axis(out, plot, &x);
    add_label(out, 0, 12, "start", plot->y_title);
    add_label(out, (LEFT + WIDTH - RIGHT) / 2.0, HEIGHT - 6, "middle", plot->x_title);
    VECTOR_EACH (series, &plot->series)
        add_series(out, series, &x, &y);
    strbuf_add(out, "</svg>\n");
    add_legend(out, plot);
}
