#include "output/page/cell.h"

#include "base/figure.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>

struct cell cell_words(const char *text)
{
    return (struct cell){.text = text};
}

struct cell cell_format(struct arena *arena, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    return cell_words(arena_copy(arena, strbuf_text(&text)));
}

struct cell cell_place(struct arena *arena, const char *file, long line)
{
    struct cell cell = line > 0 ? cell_format(arena, "%s:%ld", file, line) : cell_words(file);
    cell.label = cell.text ? path_name(cell.text) : NULL;
    return cell;
}

static struct cell quantity(const char *text, double value, const char *unit)
{
    return (struct cell){.text = text, .kind = CELL_QUANTITY, .value = value, .unit = unit};
}

struct cell cell_quantity(struct arena *arena, double value, const char *unit, const char *metric_name)
{
    return quantity(arena_copy(arena, figure_rounded(value, unit).text), value, figure_unit(unit, metric_name));
}

struct cell cell_exact(struct arena *arena, double value, const char *unit, const char *metric_name)
{
    struct cell cell = cell_quantity(arena, value, unit, metric_name);
    cell.text = arena_copy(arena, figure_exact(value, unit).text);
    cell.exact = true;
    return cell;
}

struct cell cell_percent(struct arena *arena, double percent)
{
    return quantity(isfinite(percent) ? arena_format(arena, "%.1f%%", percent) : NULL, percent, "%");
}

struct cell cell_ratio(struct arena *arena, double ratio)
{
    return quantity(isnan(ratio) ? NULL : arena_format(arena, "%.2fx", ratio), ratio, "×");
}

struct cell cell_change(struct arena *arena, double change, const char *unit, enum metric_direction direction)
{
    struct cell cell = {.kind = CELL_CHANGE, .value = change, .unit = unit, .direction = direction};
    if (text_equal(unit, "points")) {
        cell.text = arena_format(arena, "%+.1f points", change);
        cell.value = round(10 * change) / 10;
    } else if (unit) {
        cell.text = arena_copy(arena, figure_change(change).text);
    } else {
        cell.text = arena_format(arena, "%s%s", change > 0 ? "+" : "", figure_rounded(change, NULL).text);
    }
    return cell;
}

struct cell cell_shift(struct arena *arena, double base, double current, double change_pct, const char *unit,
                       const char *metric_name)
{
    /* Rounding must not hide a change. */
    bool looks_equal =
        base != current && text_equal(figure_rounded(base, unit).text, figure_rounded(current, unit).text);
    struct cell cell = (looks_equal ? cell_exact : cell_quantity)(arena, current, unit, metric_name);
    cell.kind = CELL_SHIFT;
    cell.text = arena_format(arena, "%s to %s (%s)", (looks_equal ? figure_exact : figure_rounded)(base, NULL).text,
                             cell.text, figure_change(change_pct).text);
    cell.base = base;
    cell.change_pct = change_pct;
    return cell;
}

struct cell cell_bar(enum style style, double fraction)
{
    return (struct cell){.style = style, .kind = CELL_BAR, .value = fraction};
}

struct cell cell_bar_pair(double base, double current, double scale)
{
    return (struct cell){.kind = CELL_BAR_PAIR, .value = current / scale, .base = base / scale};
}

struct cell cell_bar_cut(double fraction, bool estimated)
{
    return (struct cell){.kind = CELL_BAR_CUT, .value = fraction, .estimated = estimated};
}

bool cell_is_empty(const struct cell *cell)
{
    if (cell->kind == CELL_BAR || cell->kind == CELL_BAR_PAIR || cell->kind == CELL_BAR_CUT)
        return isnan(cell->value) && !(cell->base > 0);
    return !cell->text || !*cell->text;
}
