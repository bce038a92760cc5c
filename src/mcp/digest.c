#include "mcp/digest.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/text.h"
#include "profile/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KERNELS_SHOWN = 3, FINDINGS_SHOWN = 3, REMARKS_SHOWN = 3, SHAPES_SHOWN = 8 };

/* NULL after the first `limit`. */
static const json_t *item_of(const json_t *array, size_t index, size_t limit)
{
    return index < limit ? json_array_get(array, index) : NULL;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

static void add_rest(struct strbuf *out, size_t count, size_t shown, const char *what)
{
    if (count > shown)
        strbuf_format(out, "  More %s: %zu\n", what, count - shown);
}

static void add_remarks(struct strbuf *out, const char *label, const json_t *texts)
{
    const json_t *text = NULL;
    for (size_t i = 0; (text = item_of(texts, i, REMARKS_SHOWN)); i++)
        strbuf_format(out, "  %s: %s\n", label, json_string_value(text));
    add_rest(out, json_array_size(texts), REMARKS_SHOWN, "like that");
}

static void add_figure(struct strbuf *out, const json_t *owner, const char *metric)
{
    double value = json_get_double(owner, "value");
    double minimum = json_get_double(owner, "min");
    double maximum = json_get_double(owner, "max");
    const json_t *coverage = json_object_get(owner, "coverage");
    const struct coverage launches = {.measured = json_get_long(coverage, "measured", 0),
                                      .launched = json_get_long(coverage, "launched", -1)};
    struct arena arena = {0};
    if (isfinite(value))
        strbuf_format(out, "; %s %s", metric, figure_rounded(value, NULL).text);
    if (minimum < maximum)
        strbuf_format(out, " (%s to %s)", figure_rounded(minimum, NULL).text, figure_rounded(maximum, NULL).text);
    if (coverage)
        strbuf_format(out, "; %s", wording_coverage(&arena, launches));
    arena_release(&arena);
}

static void add_shape(struct strbuf *out, const json_t *shape, const char *metric)
{
    const char *name = NULL;
    json_t *value = NULL;
    strbuf_add(out, json_object_get(shape, "value") ? "  Best:" : "  No winner:");
    json_object_foreach (json_object_get(shape, "parameters"), name, value) {
        if (json_is_string(value))
            strbuf_format(out, " %s=%s", name, json_string_value(value));
        else
            strbuf_format(out, " %s=%s", name, figure_plain(json_number_value(value)).text);
    }
    add_figure(out, shape, metric);
    size_t tie_count = json_array_size(json_object_get(shape, "tied_with"));
    if (tie_count)
        strbuf_format(out, "; tied with %s", figure_count((double)tie_count, "other point", "other points").text);
    if (json_get_text(shape, "gate"))
        strbuf_format(out, "; gate %s", text_at(shape, "gate"));
    if (json_get_text(shape, "reason"))
        strbuf_format(out, "; %s", text_at(shape, "reason"));
    strbuf_add_char(out, '\n');
}

static void add_verdict(struct strbuf *out, const json_t *entry)
{
    const char *error = json_get_text(entry, "error");
    const json_t *change = json_object_get(entry, "since_last_run");
    strbuf_format(out, "%s: %s", text_at(entry, "name"), text_at(entry, "status"));
    add_figure(out, entry, text_at(entry, "metric"));
    if (json_object_get(entry, "point_count"))
        strbuf_format(out, "; a sweep of %s, %ld failed or in doubt",
                      figure_count(json_get_double(entry, "point_count"), "point", "points").text,
                      json_get_long(entry, "unusable_count", 0));
    strbuf_add_char(out, '\n');
    if (error)
        strbuf_format(out, "  Error: %.*s\n", (int)strcspn(error, "\n"), error);
    add_remarks(out, "In doubt", json_object_get(entry, "doubts"));
    add_remarks(out, "Gate", json_object_get(entry, "gate"));
    if (json_is_object(change))
        strbuf_format(out, "  Since the last run: %s\n", text_at(change, "text"));
    for (const char *const *key = (const char *const[]){"without_best", "best", NULL}; *key; key++) {
        const json_t *shapes = json_object_get(entry, *key);
        const json_t *shape = NULL;
        for (size_t i = 0; (shape = item_of(shapes, i, SHAPES_SHOWN)); i++)
            add_shape(out, shape, text_at(entry, "metric"));
        add_rest(out, json_array_size(shapes), SHAPES_SHOWN, "shapes");
    }
}

static void add_findings(struct strbuf *out, const json_t *findings)
{
    const json_t *finding = NULL;
    for (size_t i = 0; (finding = item_of(findings, i, FINDINGS_SHOWN)); i++) {
        strbuf_format(out, "  - %s", text_at(finding, "title"));
        if (isfinite(json_get_double(finding, "gain")))
            strbuf_format(out, " (gains at most %.2fx)", json_get_double(finding, "gain"));
        strbuf_format(out, ": %s", text_at(finding, "evidence"));
        if (json_get_text(finding, "file"))
            strbuf_format(out, ", at %s:%ld", text_at(finding, "file"), json_get_long(finding, "line", 0));
        strbuf_format(out, "; %s.\n", text_at(finding, "fix"));
    }
    add_rest(out, json_array_size(findings), FINDINGS_SHOWN, "findings");
}

static void add_details(struct strbuf *out, const json_t *entry)
{
    const char *error = text_at(entry, "error");
    const json_t *kernel = NULL;
    strbuf_format(out, "\n%s%s\n", text_at(entry, "name"), error + strcspn(error, "\n"));
    add_remarks(out, "Warning", json_object_get(entry, "warnings"));
    add_findings(out, json_object_get(entry, "findings"));
    for (size_t i = 0; (kernel = item_of(json_object_get(entry, "kernels"), i, KERNELS_SHOWN)); i++) {
        strbuf_format(out, "  Kernel %s", text_at(kernel, "name"));
        add_figure(out, kernel, text_at(entry, "metric"));
        strbuf_format(out, "%s%s\n", json_get_text(kernel, "limited_by") ? "; " : "", text_at(kernel, "limited_by"));
        add_findings(out, json_object_get(kernel, "findings"));
    }
    add_rest(out, (size_t)json_get_long(entry, "kernel_count", 0), KERNELS_SHOWN, "kernels");
    const json_t *paths = json_object_get(entry, "paths");
    for (const char *const *key = (const char *const[]){"result", "previous", "baseline", "log", NULL}; *key; key++)
        if (json_get_text(paths, *key))
            strbuf_format(out, "  %s: %s\n", *key, text_at(paths, *key));
}

/* From the most urgent. */
enum urgency { URGENCY_FAILED, URGENCY_IN_DOUBT, URGENCY_MEASURED, URGENCY_UNCHANGED, URGENCY_COUNT };

static enum urgency urgency_of(const json_t *entry)
{
    if (json_get_text(entry, "error"))
        return URGENCY_FAILED;
    if (json_array_size(json_object_get(entry, "doubts")) || text_equal(json_get_text(entry, "status"), "unchecked"))
        return URGENCY_IN_DOUBT;
    return text_equal(json_get_text(entry, "status"), "up to date") ? URGENCY_UNCHANGED : URGENCY_MEASURED;
}

bool digest_run(const json_t *document, struct strbuf *out)
{
    json_auto_t *entries = json_array();
    json_array_extend(entries, json_object_get(document, "cases"));
    json_array_extend(entries, json_object_get(document, "sweeps"));
    AUTO_STRBUF details = {0};
    for (enum urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) {
        const json_t *entry = NULL;
        for (size_t i = 0; (entry = json_array_get(entries, i)); i++) {
            if (urgency_of(entry) != urgency)
                continue;
            add_verdict(out, entry);
            add_details(&details, entry);
        }
    }
    strbuf_add(out, strbuf_text(&details));
    return json_array_size(entries) > 0;
}
