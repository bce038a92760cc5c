#include "history/chart.h"

#include "base/clock.h"
#include "base/figure.h"
#include "output/page/markup.h"

#include <math.h>

enum { WIDTH = 960, HEIGHT = 230, LEFT = 96, RIGHT = 24, TOP = 26, BOTTOM = 28, COLUMN_LIMIT = 240, LABEL_GAP = 64 };

/* One point, or in a long history several neighbours. */
struct chart_column {
    const struct timeline_point *first;
    const struct timeline_point *last;
    struct spread spread; /* the mean of their values, and the ends of their spreads */
    size_t count;
};

struct chart {
    struct strbuf *out;
    struct chart_column columns[COLUMN_LIMIT];
    size_t column_count;
    double low;
    double high;
    double tick;
};

static void fill_columns(struct chart *chart, const struct case_timeline *line, size_t segment)
{
    size_t count = line->segments.items[segment].count;
    size_t index = 0;
    chart->column_count = count < COLUMN_LIMIT ? count : COLUMN_LIMIT;
    VECTOR_EACH (point, &line->points) {
        if (point->segment != segment)
            continue;
        struct chart_column *column = &chart->columns[index++ * chart->column_count / count];
        const struct spread *spread = &point->point->spread;
        /* What is not on the line is not averaged into it. */
        if (!column->count || (timeline_point_is_on_line(point) && !timeline_point_is_on_line(column->first)))
            *column = (struct chart_column){point, .spread = *spread};
        else if (!timeline_point_is_on_line(point))
            continue;
        column->last = point;
        column->spread.median += (spread->median - column->spread.median) / (double)++column->count;
        column->spread.minimum = fmin(column->spread.minimum, spread->minimum);
        column->spread.maximum = fmax(column->spread.maximum, spread->maximum);
    }
}

/* The axis spans at least a tenth of the values, so that a flat line looks flat. */
static void choose_scale(struct chart *chart)
{
    double low = INFINITY;
    double high = 0;
    for (size_t i = 0; i < chart->column_count; i++) {
        low = fmin(low, chart->columns[i].spread.minimum);
        high = fmax(high, chart->columns[i].spread.maximum);
    }
    double margin = fmax(0.05 * high - (high - low) / 2, 0.04 * (high - low));
    double rough = high > 0 ? (high - low + 2 * margin) / 4 : 1;
    double power = pow(10, floor(log10(rough)));
    chart->tick = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    chart->low = fmax(0, floor((low - margin) / chart->tick) * chart->tick);
    chart->high = fmax(chart->low + chart->tick, ceil((high + margin) / chart->tick) * chart->tick);
}

static double x_of(const struct chart *chart, double column)
{
    return LEFT + (WIDTH - LEFT - RIGHT) * (column + 0.5) / (double)chart->column_count;
}

static double y_of(const struct chart *chart, double value)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * (value - chart->low) / (chart->high - chart->low);
}

static void add_axes(const struct chart *chart)
{
    for (int i = 0; i <= 8 && chart->low + (i - 0.5) * chart->tick < chart->high; i++) {
        double value = chart->low + i * chart->tick;
        double y = y_of(chart, value);
        strbuf_format(chart->out,
                      "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
                      LEFT, y, WIDTH - RIGHT, LEFT - 8, y + 4, figure_rounded(value, NULL).text);
    }
    const struct history_origin *ends[] = {chart->columns[0].first->point->origin,
                                           chart->columns[chart->column_count - 1].last->point->origin};
    for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
        strbuf_format(chart->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%.10s, %.10s</text>",
                      i ? WIDTH - RIGHT : LEFT, HEIGHT - 8, i ? "end" : "start", ends[i]->commit,
                      clock_timestamp((double)ends[i]->committed).text);
}

static void add_curve(const struct chart *chart)
{
    char command = 'M';
    strbuf_add(chart->out, "<path class=\"curve\" d=\"");
    for (size_t i = 0; i < chart->column_count; i++) {
        if (!timeline_point_is_on_line(chart->columns[i].first))
            continue;
        strbuf_format(chart->out, "%c%.1f %.1f", command, x_of(chart, (double)i),
                      y_of(chart, chart->columns[i].spread.median));
        command = 'L';
    }
    strbuf_add(chart->out, "\"/>\n");
}

static void add_column(const struct chart *chart, size_t index)
{
    const struct chart_column *column = &chart->columns[index];
    const struct history_point *point = column->last->point;
    AUTO_STRBUF hint = {0};
    strbuf_add(&hint, figure_rounded(column->spread.median, point->unit).text);
    if (column->spread.minimum < column->spread.maximum)
        strbuf_format(&hint, " (%s to %s)", figure_rounded(column->spread.minimum, NULL).text,
                      figure_rounded(column->spread.maximum, NULL).text);
    if (column->count > 1)
        strbuf_format(&hint, " over %zu commits, up to", column->count);
    else
        strbuf_add(&hint, point->origin->uncommitted ? " with uncommitted work on"
                          : column->last->is_merged  ? " on a merged branch, at"
                                                     : " at");
    strbuf_format(&hint, " %.10s %s", point->origin->commit, point->origin->subject);
    double x = x_of(chart, (double)index);
    html_add(chart->out, "<g><title>%s</title>", hint.data);
    if (column->spread.minimum < column->spread.maximum)
        strbuf_format(chart->out, "<path class=\"range\" d=\"M%.1f %.1fV%.1f\"/>", x,
                      y_of(chart, column->spread.minimum), y_of(chart, column->spread.maximum));
    strbuf_format(chart->out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%s\"/></g>\n",
                  timeline_point_is_on_line(column->first) ? "column" : "aside", x, y_of(chart, column->spread.median),
                  chart->column_count > COLUMN_LIMIT / 3 ? "2" : "3.5");
}

static void add_steps(const struct chart *chart, const struct case_timeline *line, size_t segment, const char *anchor,
                      size_t first_linked)
{
    size_t column = 0;
    double marked_x = -LABEL_GAP;
    double labelled_x = -LABEL_GAP;
    for (size_t i = 0; i < line->steps.count; i++) {
        const struct timeline_step *step = &line->steps.items[i];
        if (step->first_after->segment != segment)
            continue;
        while (column + 1 < chart->column_count && chart->columns[column].last < step->first_after)
            column++;
        double x = x_of(chart, (double)column - 0.5);
        if (x > marked_x)
            strbuf_format(chart->out, "<path class=\"guide\" d=\"M%.1f %dV%d\"/>", x, TOP - 6, HEIGHT - BOTTOM);
        marked_x = x;
        if (x < labelled_x + LABEL_GAP)
            continue;
        labelled_x = x;
        if (i >= first_linked)
            strbuf_format(chart->out, "<a href=\"#%s-%zu\">", anchor, i);
        strbuf_format(chart->out, "<text class=\"%s\" x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>%s\n",
                      step->change_pct > 0 ? "worse" : "better", x, TOP - 11, figure_change(step->change_pct).text,
                      i >= first_linked ? "</a>" : "");
    }
}

void chart_add(struct strbuf *out, const struct case_timeline *line, size_t segment, const char *anchor,
               size_t first_linked)
{
    struct chart chart = {.out = out};
    fill_columns(&chart, line, segment);
    if (!chart.column_count)
        return;
    choose_scale(&chart);
    strbuf_format(out, "<div class=\"scroll\"><svg class=\"history\" viewBox=\"0 0 %d %d\" role=\"group\" ", WIDTH,
                  HEIGHT);
    html_add(out, "aria-label=\"%s by commit\">\n", line->name);
    add_axes(&chart);
    add_steps(&chart, line, segment, anchor, first_linked);
    add_curve(&chart);
    for (size_t i = 0; i < chart.column_count; i++)
        add_column(&chart, i);
    strbuf_add(out, "</svg></div>\n");
}
