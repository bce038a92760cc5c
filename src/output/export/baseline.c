#include "output/export/baseline.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "compare/compare.h"
#include "profile/source_text.h"
#include "profile/summary.h"

#include <string.h>

enum { LINE_LIMIT = 20, FUNCTION_LIMIT = 10, FILE_LIMIT_BYTES = 256 << 20 };

static bool is_named(const rule_list *rules, const char *metric)
{
    for (size_t i = 0; rules && i < rules->count; i++)
        if (text_equal(rules->items[i].metric, metric))
            return true;
    return false;
}

static void put_metrics(json_t *to, const json_t *from, const struct profile *profile, const rule_list *rules)
{
    json_t *kept = json_object();
    const char *name = NULL;
    json_t *metric = NULL;
    json_object_foreach (json_object_get(from, "metrics"), name, metric)
        if (!profile->exact || metric_is_exact(profile, name) || text_equal(name, profile->main_metric) ||
            is_named(rules, name))
            json_put_shared(kept, name, metric);
    json_put(to, "metrics", kept);
}

/* A file outside the project lies somewhere else on each machine. */
static void put_portable_file(json_t *row)
{
    const char *file = json_get_text(row, "file");
    if (file && !path_is_contained(file))
        json_put(row, "file", json_textf("<external>/%s", path_name(file)));
}

static void put_costliest(json_t *to, const json_t *from, const char *key, const char *omitted_key, size_t limit)
{
    json_t *kept = json_array();
    double omitted = json_number_value(json_object_get(from, omitted_key));
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (json_object_get(from, key), index, row) {
        if (index >= limit) {
            omitted += json_get_double(row, "cost");
            continue;
        }
        json_t *small = json_object();
        json_put_members(small, row, json_object_get(row, "name") ? "name" : "file", "line", "cost", "text_hash", NULL);
        put_portable_file(small);
        json_array_append_new(kept, small);
    }
    json_put(to, key, kept);
    if (omitted > 0)
        json_put(to, omitted_key, json_quantity(omitted));
}

static void put_text_hashes(json_t *rows, const struct profile *profile, const struct kernel *kernel)
{
    AUTO_DETAIL source = {0};
    if (json_array_size(rows))
        source_text_load(profile, kernel, &source);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const struct line_cost *line = &kernel->lines.items[i];
        const char *text = source_text_line(profile, &source, line->file, line->line, &source.arena);
        if (text)
            json_put_text(json_array_get(rows, i), "text_hash", source_text_hash(text, &source.arena));
    }
}

/* The rules find the rest again in the metrics. What a back end found is kept by name, for `compare` to miss it. */
static void put_leads(json_t *kernel, const json_t *full)
{
    json_auto_t *leads = json_array();
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach (json_object_get(json_object_get(full, "diagnosis"), "findings"), index, finding) {
        if (!json_get_bool(finding, "from_profiler"))
            continue;
        json_t *lead = json_pack("{ss}", "evidence", "seen when it was accepted");
        json_put_members(lead, finding, "rule", "title", "gain", "from_profiler", NULL);
        json_array_append_new(leads, lead);
    }
    if (json_array_size(leads))
        json_put(kernel, "diagnosis", json_pack("{sO}", "findings", leads));
}

/* Launches repeat what the metrics say, and advice quotes figures that are not exact. */
static json_t *reduce_kernel(const json_t *full, const struct profile *profile, const rule_list *rules)
{
    json_t *kernel = json_object();
    json_put_members(kernel, full, "name", "symbol", "type", "block_dim", "grid", "launch_count", "itemised_launches",
                     NULL);
    json_put(kernel, "launches", json_array());
    put_metrics(kernel, full, profile, rules);
    /* A lone group repeats the kernel's figures. */
    json_t *groups = json_object_get(full, "groups");
    if (json_array_size(groups) == 1)
        json_object_del(json_array_get(groups, 0), "metrics");
    json_put_shared(kernel, "groups", groups);
    put_costliest(kernel, full, "hot_lines", "omitted_line_cost", LINE_LIMIT);
    if (json_object_get(full, "functions"))
        put_costliest(kernel, full, "functions", "omitted_function_cost", FUNCTION_LIMIT);
    json_put(kernel, "advice", json_array());
    put_leads(kernel, full);
    return kernel;
}

json_t *baseline_from_profile(const struct profile *profile, const rule_list *rules)
{
    json_auto_t *full = summary_from_profile(profile);
    json_t *baseline = json_object();
    json_put_members(baseline, full, "schema", "backend", "main_metric", "line_cost_unit", "exact", "conditions", NULL);
    json_t *kernels = json_array();
    size_t index = 0;
    json_t *kernel = NULL;
    json_array_foreach (json_object_get(full, "kernels"), index, kernel) {
        json_t *reduced = reduce_kernel(kernel, profile, rules);
        put_text_hashes(json_object_get(reduced, "hot_lines"), profile, profile->kernels.items[index]);
        json_array_append_new(kernels, reduced);
    }
    json_put(baseline, "kernels", kernels);
    if (profile->metrics.count)
        put_metrics(baseline, full, profile, rules);
    json_put_members(baseline, full, "coverage", NULL);
    if (profile->census.known)
        json_put_members(baseline, full, "census", NULL);
    return baseline;
}

static void add_on_one_line(struct strbuf *out, const json_t *value)
{
    AUTO_FREE char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    strbuf_add(out, text ? text : "null");
}

/* One line for each metric, source line and function, so that a diff reads like a table. */
static void add_value(struct strbuf *out, json_t *value, int depth)
{
    bool is_object = json_is_object(value);
    size_t count = is_object ? json_object_size(value) : json_array_size(value);
    if (!count || json_object_get(value, "samples") || json_object_get(value, "cost") ||
        json_object_get(value, "count") || json_object_get(value, "measured")) {
        add_on_one_line(out, value);
        return;
    }
    void *member = json_object_iter(value);
    for (size_t i = 0; i < count; i++) {
        strbuf_format(out, "%s\n%*s", i ? "," : is_object ? "{" : "[", 2 * depth + 2, "");
        if (is_object) {
            json_auto_t *key = json_string(json_object_iter_key(member));
            add_on_one_line(out, key);
            strbuf_add(out, ": ");
        }
        add_value(out, is_object ? json_object_iter_value(member) : json_array_get(value, i), depth + 1);
        member = json_object_iter_next(value, member);
    }
    strbuf_format(out, "\n%*s%s", 2 * depth, "", is_object ? "}" : "]");
}

/* A baseline that a merge left broken is still one. */
static bool may_replace(const struct strbuf *content, const char *schema)
{
    struct error ignored = {0};
    json_auto_t *old = NULL;
    if (json_read_bytes(strbuf_text(content), content->length, "", &old, &ignored))
        return text_equal(json_get_text(old, "schema"), schema) || (json_is_object(old) && !json_object_size(old));
    const char *text = strbuf_text(content);
    return strspn(text, " \t\r\n") == content->length || (strstr(text, "\"schema\"") && strstr(text, schema));
}

static char *format_document(json_t *baseline)
{
    AUTO_STRBUF text = {0};
    add_value(&text, baseline, 0);
    strbuf_add_char(&text, '\n');
    return strbuf_detach(&text);
}

char *baseline_text(const struct profile *profile, const rule_list *rules)
{
    json_auto_t *baseline = baseline_from_profile(profile, rules);
    return format_document(baseline);
}

bool baseline_write(const char *path, const struct profile *profile, const rule_list *rules, bool *changed,
                    struct error *err)
{
    if (!profile_is_sound(profile))
        return fail(err, ERROR_UNJUDGED, "not accepted, since the result is in doubt: %s", profile->doubts.items[0]);
    json_auto_t *baseline = baseline_from_profile(profile, rules);
    return baseline_write_document(path, baseline, changed, err);
}

bool baseline_write_document(const char *path, json_t *baseline, bool *changed, struct error *err)
{
    AUTO_FREE char *text = format_document(baseline);
    AUTO_STRBUF old = {0};
    if (path_exists(path) && !file_read(path, FILE_LIMIT_BYTES, &old, err))
        return false;
    if (!may_replace(&old, json_get_text(baseline, "schema")))
        return fail(err, ERROR_INPUT, "%s is not a baseline, so it was left alone; remove it or name another file",
                    path);
    bool differs = !text_equal(strbuf_text(&old), text);
    if (changed)
        *changed = differs;
    return !differs || (tree_create_parent(path, err) && file_write(path, text, strlen(text), err));
}
