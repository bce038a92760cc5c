#include "sweep/export.h"

#include "base/figure.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/expression.h"
#include "output/escape.h"
#include "output/html/frame.h"
#include "sweep/progress.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static void add_csv_row(struct strbuf *out, const struct sweep_result *result, const struct shape_index *index,
                        const struct result_point *point)
{
    const struct shape_result *shape = shape_index_find(index, result, point->texts);
    bool is_best = shape && !point->reason;
    for (size_t i = 0; i < result->names.count; i++) {
        is_best = is_best && text_equal(shape->texts[i], point->texts[i]);
        /* A negative number is no formula. */
        (expression_value_of(point->texts[i]).kind == EXPRESSION_TEXT ? escape_csv : strbuf_add)(out, point->texts[i]);
        strbuf_add_char(out, ',');
    }
    strbuf_format(out, "%s,%s,%s,", point_status(point), figure_plain(point->value).text, is_best ? "1" : "");
    const double figures[] = {is_best ? shape_teraflops(result, shape) : (double)NAN,
                              is_best ? shape_gigabytes(result, shape) : (double)NAN,
                              is_best ? shape->reference_value / shape->value.median : (double)NAN};
    for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
        strbuf_format(out, "%s,", figure_plain(figures[i]).text);
    AUTO_FREE char *reason = point->reason ? reason_in_short(point->reason) : NULL;
    escape_csv(out, reason);
    strbuf_add_char(out, '\n');
}

static void add_csv(struct strbuf *out, const struct sweep_result *result)
{
    AUTO_SHAPE_INDEX index = shape_index_make(result);
    VECTOR_EACH (name, &result->names) {
        escape_csv(out, *name);
        strbuf_add_char(out, ',');
    }
    strbuf_add(out, "status,");
    escape_csv(out, result->metric ? result->metric : "value");
    strbuf_add(out, ",best,tflop_per_s,gb_per_s,speedup,reason\n");
    VECTOR_EACH (point, &result->points)
        add_csv_row(out, result, &index, point);
}

void sweep_print_csv(FILE *stream, const struct sweep_result *result)
{
    AUTO_STRBUF text = {0};
    add_csv(&text, result);
    fputs(text.data, stream);
}

void sweep_add_benchmarks(json_t *array, const struct sweep_result *result)
{
    VECTOR_EACH (shape, &result->shapes) {
        AUTO_FREE char *label = sweep_shape_label(result, shape->texts);
        if (!isnan(shape->value.median))
            json_array_append_new(array, json_pack("{so so sf}", "name",
                                                   json_textf("%s%s%s", result->name, *label ? " " : "", label), "unit",
                                                   json_text(figure_unit(metric_unit(result->metric), result->metric)),
                                                   "value", shape->value.median));
    }
}

/* A number that C reads as we do, or else a string. A question mark is escaped for the sake of trigraphs. */
static void add_c_value(struct strbuf *out, const char *text)
{
    const char *digits = text + (*text == '-');
    if (expression_value_of(text).kind != EXPRESSION_TEXT && !(digits[0] == '0' && isdigit((unsigned char)digits[1]))) {
        strbuf_format(out, digits > text ? "(%s)" : "%s", text);
        return;
    }
    strbuf_add_char(out, '"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        strbuf_format(out, !isprint(*at) ? "\\%03o" : strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
    strbuf_add_char(out, '"');
}

/* The sweep's name and a shape's key, which may be "", as the start of an identifier. */
static char *make_prefix(const struct sweep_result *result, const char *key, bool in_capitals)
{
    char *prefix = xasprintf("%s%s_%s%s", isdigit((unsigned char)*result->name) ? "sweep_" : "", result->name, key,
                             *key ? "_" : "");
    char *name_end = prefix + strlen(prefix) - strlen(key) - (*key != '\0');
    for (char *at = prefix; at < name_end; at++)
        *at = (char)(!isalnum((unsigned char)*at) ? '_' : in_capitals ? toupper((unsigned char)*at) : *at);
    return prefix;
}

static void add_header(struct strbuf *out, const struct sweep_result *result)
{
    AUTO_FREE char *all = make_prefix(result, "", true);
    AUTO_FREE char *names = strvec_join(&result->names, ", ");
    AUTO_STRBUF table = {0};
    strbuf_add(out, "/* The best point of each shape. msopprof-collect wrote this file. */\n#pragma once\n");
    VECTOR_EACH (shape, &result->shapes) {
        AUTO_FREE char *prefix = make_prefix(result, shape->key, true);
        if (isnan(shape->value.median))
            continue;
        strbuf_add(out, sweep_is_tuned(result) ? "\n" : "");
        strbuf_add(&table, " \\\n    ROW(");
        for (size_t i = 0; i < result->names.count; i++) {
            add_c_value(&table, shape->texts[i]);
            strbuf_add(&table, i + 1 < result->names.count ? ", " : ")");
            if (i < result->swept_count)
                continue;
            strbuf_format(out, "#define %s%s ", prefix, result->names.items[i]);
            add_c_value(out, shape->texts[i]);
            strbuf_add_char(out, '\n');
        }
    }
    strbuf_format(out, "\n/* ROW(%s) for each shape. */\n#define %sFOR_EACH_BEST(ROW)%s\n", names, all,
                  strbuf_text(&table));
}

/* In a list a semicolon is escaped, so that it stays inside its item. */
static void add_cmake_variable(struct strbuf *out, const char *prefix, const char *name, text_list values, bool is_list)
{
    strbuf_format(out, "set(%s%s", prefix, name);
    VECTOR_EACH (value, &values) {
        strbuf_add(out, " \"");
        for (const char *at = *value; *at; at++)
            strbuf_format(out, strchr("\"\\$@", *at) || (is_list && *at == ';') ? "\\%c" : "%c", *at);
        strbuf_add_char(out, '"');
    }
    strbuf_add(out, ")\n");
}

static void add_cmake(struct strbuf *out, const struct sweep_result *result)
{
    AUTO_FREE char *all = make_prefix(result, "", false);
    struct arena arena = {0};
    text_list keys = {0};
    strbuf_add(out, "# The best point of each shape. msopprof-collect wrote this file.\n");
    VECTOR_EACH (shape, &result->shapes) {
        AUTO_FREE char *prefix = make_prefix(result, shape->key, false);
        if (isnan(shape->value.median))
            continue;
        *ARENA_PUSH(&arena, &keys) = shape->key;
        strbuf_add_char(out, '\n');
        for (size_t i = 0; i < result->names.count; i++)
            add_cmake_variable(out, prefix, result->names.items[i], (text_list){&shape->texts[i], 1, 0}, false);
        if (shape->definitions.count)
            add_cmake_variable(out, prefix, "DEFINITIONS", shape->definitions, true);
        if (shape->variant.count)
            add_cmake_variable(out, prefix, "VARIANT", shape->variant, true);
    }
    if (result->swept_count) {
        strbuf_add_char(out, '\n');
        add_cmake_variable(out, all, "SHAPES", keys, true);
    }
    arena_release(&arena);
}

/* One that has not changed is left alone, since a project that includes it would be built again. */
static bool write_file(const char *folder, const char *name, void (*add)(struct strbuf *, const struct sweep_result *),
                       const struct sweep_result *result, struct error *err)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_STRBUF text = {0};
    AUTO_STRBUF old = {0};
    struct error ignored;
    add(&text, result);
    return (file_read(path, text.length, &old, &ignored) && text_equal(old.data, text.data)) ||
           file_write(path, text.data, text.length, err);
}

bool sweep_write_files(const char *folder, const struct sweep_result *result, const sweep_group *group,
                       struct error *err)
{
    AUTO_FREE char *json_path = path_join(folder, SWEEP_FILE);
    AUTO_FREE char *html_path = path_join(folder, SWEEP_PAGE);
    json_auto_t *document = sweep_result_to_json(result, false);
    AUTO_PAGE page = page_open(NULL, PAGE_HTML);
    view_sweep_page(&page, result, group);
    return tree_create(folder, err) && write_file(folder, "sweep.csv", add_csv, result, err) &&
           write_file(folder, "best.h", add_header, result, err) &&
           write_file(folder, "best.cmake", add_cmake, result, err) &&
           frame_write(html_path, result->name, &page, false, err) && json_write_file(json_path, document, err);
}
