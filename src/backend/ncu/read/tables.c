/* One launch's section tables and sampled series. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_LIMIT = 500, VALUE_LIMIT_BYTES = 400, SERIES_LIMIT = 256, SERIES_POINT_LIMIT = 200000 };

static void add_row(struct detail *detail, struct table *table, const char *const *cells)
{
    if (++table->total_rows > DETAIL_TABLE_ROW_LIMIT)
        return;
    for (size_t i = 0; i < table->columns.count; i++) {
        bool is_long = strlen(cells[i]) > VALUE_LIMIT_BYTES;
        AUTO_FREE char *text = xasprintf("%.*s%s", VALUE_LIMIT_BYTES, cells[i], is_long ? "..." : "");
        detail_add_cell(detail, table, text);
    }
}

/* Cuts "Label (metric__name)" in two, in place, and returns the name. A metric with no label is its name alone. */
static const char *split_label(char *label)
{
    char *open = strrchr(label, '(');
    if (!open || open == label || open[-1] != ' ' || !text_ends_with(open, ")") || strchr(open, ' '))
        return label;
    open[-1] = '\0';
    open[strlen(open + 1)] = '\0';
    return open + 1;
}

bool ncu_read_sections(struct ncu_report *report, long launch_id, struct detail *out, struct error *err)
{
    AUTO_NCU_PAGE page = {0};
    if (!ncu_report_open_page(report, PAGE_TABLES, launch_id, &page, err))
        return false;
    ncu_page_next_row(&page);
    size_t section = ncu_page_find(&page, "Section Name");
    size_t item = ncu_page_find(&page, "Body Item Label");
    size_t name = ncu_page_find(&page, "Metric Name");
    size_t unit = ncu_page_find(&page, "Metric Unit");
    size_t value = ncu_page_find(&page, "Metric Value");
    size_t first_table = out->tables.count;
    AUTO_INTERN titles = {0};
    while (ncu_page_next_row(&page)) {
        if (!*ncu_page_cell(&page, name) || value >= page.cells.count)
            continue;
        AUTO_FREE char *title = xasprintf("%s%s%s", ncu_page_cell(&page, section),
                                          *ncu_page_cell(&page, item) ? ": " : "", ncu_page_cell(&page, item));
        size_t index = intern_add_text(&titles, title);
        if (index == TABLE_LIMIT) {
            detail_note(out, "only the first 500 tables of the launch are shown");
            break;
        }
        if (first_table + index == out->tables.count)
            detail_add_table(out, title, "Label", "Value", "Unit", "Metric", NULL);
        AUTO_FREE char *label = xstrdup(ncu_page_cell(&page, name));
        const char *metric = split_label(label);
        add_row(out, &out->tables.items[first_table + index],
                (const char *const[]){label, ncu_page_cell(&page, value), ncu_page_cell(&page, unit), metric});
    }
    return ncu_page_finish(&page, err);
}

/* Steps through "TOTAL (KEY: VALUE; KEY: VALUE)", in place. Start with *cursor at the opening bracket. */
static bool next_instance(char **cursor, char **key, char **value)
{
    char *colon = *cursor ? strchr(*cursor + 1, ':') : NULL;
    if (!colon)
        return false;
    *colon = '\0';
    *key = text_trim(*cursor + 1);
    char *end = colon + 1 + strcspn(colon + 1, ";)");
    *cursor = *end == ';' ? end : NULL;
    *end = '\0';
    *value = text_trim(colon + 1);
    return true;
}

/* A key is "NANOSECONDS (+OFFSET)". Each pass has its own start, so only the offset can be compared. */
static void read_series(const char *name, const char *unit, char *cursor, struct detail *out)
{
    struct series series = {0};
    for (char *key, *value; next_instance(&cursor, &key, &value);) {
        const char *offset = strstr(key, "(+");
        if (!offset || isnan(ncu_cell_number(value)))
            continue;
        if (series.values.count == SERIES_POINT_LIMIT) {
            detail_note(out, "only the first 200,000 samples of %s were read", name);
            break;
        }
        *ARENA_PUSH(&out->arena, &series.times_us) = strtod(offset + 2, NULL) / 1e3;
        *ARENA_PUSH(&out->arena, &series.values) = ncu_cell_number(value);
    }
    if (!series.values.count)
        return;
    /* What comes before the metric's own name only says which counter unit sampled it. */
    const char *own = strstr(name, "__");
    while (own && own > name && own[-1] != '.' && own[-1] != ':')
        own--;
    series.name = arena_copy(&out->arena, own ? own : name);
    series.unit = arena_copy(&out->arena, unit);
    *ARENA_PUSH(&out->arena, &out->series) = series;
}

static void read_instruction_mix(char *cursor, struct detail *out)
{
    struct table *table = detail_add_table(out, "Executed instructions by opcode", "Opcode", "Instructions", NULL);
    for (char *key, *value; next_instance(&cursor, &key, &value);)
        add_row(out, table, (const char *const[]){key, value});
}

static void note_dropped_samples(char *cursor, struct detail *out)
{
    double dropped = 0;
    for (char *key, *value; next_instance(&cursor, &key, &value);)
        dropped += ncu_cell_number(value);
    if (dropped > 0)
        detail_note(out, "the sampler dropped %.0f samples, so the series have gaps", dropped);
}

bool ncu_read_samples(struct ncu_report *report, long launch_id, struct detail *out, struct error *err)
{
    AUTO_NCU_RAW raw = {0};
    if (!ncu_raw_open(&raw, report, PAGE_SAMPLES, launch_id, err))
        return false;
    ncu_raw_next_launch(&raw);
    for (size_t column = raw.first_metric; column < raw.names.count && column < raw.page.cells.count; column++) {
        const char *name = raw.names.items[column];
        char *instances = strchr(raw.page.cells.items[column], '(');
        if (instances && text_equal(name, "sass__inst_executed_per_opcode") && out->wanted & DETAIL_TABLES)
            read_instruction_mix(instances, out);
        if (!(out->wanted & DETAIL_SERIES))
            continue;
        if (out->series.count == SERIES_LIMIT) {
            detail_note(out, "only the first 256 sampled metrics were read");
            break;
        }
        if (ncu_raw_is_sampled(name))
            read_series(name, raw.units.items[column], instances, out);
        else if (text_equal(name, "profiler__pmsampler_dropped_samples"))
            note_dropped_samples(instances, out);
    }
    return ncu_page_finish(&raw.page, err);
}
