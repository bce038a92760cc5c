#include "compare/ranking.h"

#include "base/json.h"
#include "base/text.h"
#include "output/escape.h"
#include "output/figure.h"
#include "output/page_table.h"
#include "output/wording.h"
#include "profile/summary.h"

#include <math.h>

static double worst_ratio(const struct ranking_row *first, const struct ranking_row *end, const char *metric)
{
    double worst = NAN;
    for (; first < end; first++)
        if (text_equal(first->metric, metric))
            worst = fmax(worst, first->ratio);
    return worst;
}

/* `name_metric` is for a group whose rows do not share one. */
static void add_row(struct page_table *table, const struct ranking_row *row, double worst, bool name_metric)
{
    struct arena *arena = &table->arena;
    const char *unit = name_metric && text_equal(row->unit, "count") ? row->metric : row->unit;
    page_table_add(table, STYLE_FAINT, row->rank > 0 ? figure_plain((double)row->rank).text : "-");
    page_table_add(table, STYLE_STRONG, row->about.name);
    page_table_add(table, STYLE_PLAIN,
                   row->kernel_count > 1 ? arena_format(arena, "%s (+%zu)", row->kernel, row->kernel_count - 1)
                                         : row->kernel);
    page_table_add(table, STYLE_PLAIN, figure_rounded(row->spread.median, unit).text);
    page_table_add(table, STYLE_FAINT, isnan(row->spread_pct) ? NULL : arena_format(arena, "%.1f%%", row->spread_pct));
    page_table_add(table, STYLE_PLAIN, isnan(row->ratio) ? NULL : arena_format(arena, "%.2fx", row->ratio));
    page_table_add_bar(table, row->rank == 1 ? STYLE_GOOD : STYLE_ACCENT, worst > 1 ? row->ratio / worst : (double)NAN);
    page_table_add(table, STYLE_PLAIN, wording_limiter_short(arena, &row->limiter));
    page_table_add(table, row->about.failed ? STYLE_BAD : STYLE_PLAIN, row->about.status);
}

static void print_group(struct page *page, const struct ranking_row *first, const struct ranking_row *end)
{
    bool mixed = false;
    for (const struct ranking_row *row = first; row < end; row++)
        mixed |= row->metric && !text_equal(row->metric, first->metric);
    AUTO_FREE char *title = wording_metric_title(mixed || !first->metric ? "median" : first->metric);
    const struct column columns[] = {
        {"#", COLUMN_NUMBER, 1},      {"Case", COLUMN_NAME, 0},
        {"Kernel", COLUMN_NAME, 6},   {title, COLUMN_NUMBER, 0},
        {"Spread", COLUMN_NUMBER, 3}, {"To best", COLUMN_NUMBER, 2},
        {"", COLUMN_BAR, 5},          {"Limited by", COLUMN_WORDS, 4},
        {"Status", COLUMN_WORDS, 0},  {0},
    };
    AUTO_TABLE table = {.page = page, .columns = columns};
    for (const struct ranking_row *row = first; row < end; row++)
        add_row(&table, row, worst_ratio(first, end, row->metric), mixed);
    if (first->about.group)
        page_heading(page, 2, first->about.group, NULL);
    page_table_print(&table);
    for (const struct ranking_row *row = first; row < end; row++)
        if (row->about.reason)
            page_item(page, STYLE_PLAIN, NULL, "%s: %s", row->about.name, row->about.reason);
}

static void print_page(FILE *stream, const struct ranking *ranking, enum page_format format)
{
    struct page page = page_open(stream, format);
    const struct ranking_row *rows = ranking->rows.items;
    for (size_t first = 0, end = 0; first < ranking->rows.count; first = end) {
        while (end < ranking->rows.count && text_equal(rows[end].about.group, rows[first].about.group))
            end++;
        print_group(&page, rows + first, rows + end);
    }
}

void ranking_print_text(FILE *stream, const struct ranking *ranking)
{
    print_page(stream, ranking, PAGE_TEXT);
}

void ranking_print_markdown(FILE *stream, const struct ranking *ranking)
{
    print_page(stream, ranking, PAGE_MARKDOWN);
}

void ranking_print_csv(FILE *stream, const struct ranking *ranking)
{
    fputs("name,group,status,backend,kernel,metric,unit,limiting_unit,median,min,max,repeats,spread_pct,rank,ratio,"
          "limiting_pct,reason\n",
          stream);
    VECTOR_EACH (row, &ranking->rows) {
        const char *texts[] = {row->about.name, row->about.group, row->about.status, row->backend,
                               row->kernel,     row->metric,      row->unit,         row->limiter.unit};
        const double numbers[] = {row->spread.median,  row->spread.minimum,
                                  row->spread.maximum, row->metric ? (double)row->repeats : (double)NAN,
                                  row->spread_pct,     row->metric ? (double)row->rank : (double)NAN,
                                  row->ratio,          row->limiter.percent};
        AUTO_STRBUF line = {0};
        for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
            escape_csv(&line, texts[i]);
            strbuf_add_char(&line, ',');
        }
        for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
            strbuf_format(&line, "%s,", figure_plain(numbers[i]).text);
        escape_csv(&line, row->about.reason);
        fprintf(stream, "%s\n", line.data);
    }
}

static json_t *row_to_json(const struct ranking_row *row)
{
    json_t *object = json_object();
    json_put_text(object, "name", row->about.name);
    json_put_text(object, "group", row->about.group);
    json_put_text(object, "status", row->about.status);
    json_put_text(object, "reason", row->about.reason);
    json_put_text(object, "link", row->about.link);
    json_put(object, "failed", json_boolean(row->about.failed));
    json_put_text(object, "backend", row->backend);
    json_put_text(object, "kernel", row->kernel);
    json_put(object, "kernel_count", json_integer((json_int_t)row->kernel_count));
    json_put_text(object, "metric", row->metric);
    json_put_text(object, "unit", row->unit);
    json_put(object, "median", json_quantity(row->spread.median));
    json_put(object, "min", json_quantity(row->spread.minimum));
    json_put(object, "max", json_quantity(row->spread.maximum));
    json_put(object, "repeats", row->metric ? json_integer((json_int_t)row->repeats) : NULL);
    json_put(object, "spread_pct", json_quantity(row->spread_pct));
    json_put(object, "rank", row->metric ? json_integer(row->rank) : NULL);
    json_put(object, "ratio", json_quantity(row->ratio));
    json_put(object, "limiter", summary_limiter(&row->limiter));
    return object;
}

json_t *ranking_to_json(const struct ranking *ranking)
{
    json_t *cases = json_array();
    VECTOR_EACH (row, &ranking->rows)
        json_array_append_new(cases, row_to_json(row));
    return json_pack("{ss so}", "schema", RANKING_SCHEMA, "cases", cases);
}
