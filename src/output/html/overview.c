#include "output/html/overview.h"

#include "base/json.h"
#include "base/text.h"
#include "output/html/answers.h"
#include "output/html/changes.h"
#include "output/html/html.h"

enum { WARNING_LIMIT = 20, OPEN_WARNING_LIMIT = 2, COMMIT_LENGTH = 10 };

static void add_tag(struct strbuf *out, const char *text)
{
    if (text && *text)
        html_add(out, "<span class=\"tag\">%s</span>", text);
}

void overview_write_masthead(struct strbuf *out, const struct result *result)
{
    const struct profile *profile = result->profile;
    html_add(out, "<header class=\"masthead\"><h1>%s</h1>", result->label);
    add_tag(out, profile->backend);
    add_tag(out, json_get_text(profile->conditions, "chip"));
    add_tag(out, text_equal(json_get_text(profile->conditions, "mode"), "simulator") ? "simulator" : NULL);
    const json_t *git = json_object_get(json_object_get(profile->provenance, "build"), "git");
    if (json_get_text(git, "commit")) {
        AUTO_FREE char *commit = xasprintf("commit %.*s%s", COMMIT_LENGTH, json_get_text(git, "commit"),
                                           json_get_bool(git, "dirty") ? ", modified" : "");
        add_tag(out, commit);
    }
    add_tag(out, result->summary_only ? "summary only" : NULL);
    strbuf_add(out, "</header>\n");
}

/* A long list is folded, so that it does not push the answers off the first screen. */
static void add_warnings(struct strbuf *out, const text_list *warnings)
{
    bool folded = warnings->count > OPEN_WARNING_LIMIT;
    if (folded)
        strbuf_format(out, "<details class=\"notice warning\"><summary>%zu warnings about these figures</summary>",
                      warnings->count);
    for (size_t i = 0; i < warnings->count && i < WARNING_LIMIT; i++)
        html_add(out, "<p class=\"%s\">%s</p>\n", folded ? "" : "notice warning", warnings->items[i]);
    html_cut_note(out, WARNING_LIMIT, warnings->count, "warnings");
    if (folded)
        strbuf_add(out, "</details>\n");
}

static void add_ranking(struct strbuf *out, const struct selection *selection)
{
    strbuf_add(out, "<div class=\"card\" id=\"kernels\"><h3>Kernels, by their cost over all launches</h3>\n");
    html_open_table(out, "Kernel| |>Share|>Total|>Launches|>Median");
    for (size_t i = 0; i < selection->kernels.count; i++) {
        const struct chosen_kernel *chosen = &selection->kernels.items[i];
        const char *unit = chosen->main ? html_unit_of(chosen->main->name, chosen->main->unit) : NULL;
        strbuf_format(out, "<tr><td class=\"name\"><a href=\"#kernel=%zu\">", i);
        html_add(out, "%s</a></td><td class=\"bar-cell\">", chosen->kernel->name);
        html_bar(out, chosen->total / selection->total, NULL);
        strbuf_add(out, "</td>");
        html_quantity_cell(out, 100 * chosen->total / selection->total, "%");
        html_quantity_cell(out, chosen->total, unit);
        html_quantity_cell(out, (double)chosen->kernel->launch_count, NULL);
        html_quantity_cell(out, metric_spread(chosen->main).median, unit);
        strbuf_add(out, "</tr>\n");
    }
    html_close_table(out);
    html_cut_note(out, selection->kernels.count, selection->matching_count,
                  "kernels; write the report with --kernel-name to see others");
    strbuf_add(out, "</div>\n");
}

static void add_program_metrics(struct strbuf *out, const metric_list *metrics)
{
    strbuf_add(out, "<div class=\"card\" id=\"program\"><h3>Whole program</h3><dl class=\"figures\">\n");
    VECTOR_EACH (metric, metrics) {
        AUTO_FREE char *title = html_metric_title(metric->name);
        html_add(out, "<div><dt title=\"%s\">%s</dt><dd>", metric->name, title);
        html_quantity(out, metric_spread(metric).median, html_unit_of(NULL, metric->unit));
        strbuf_add(out, "</dd></div>\n");
    }
    strbuf_add(out, "</dl></div>\n");
}

void overview_write(struct strbuf *out, const struct result *result, const struct selection *selection,
                    const struct comparison *comparison)
{
    const struct profile *profile = result->profile;
    strbuf_add(out, "<section id=\"overview\" class=\"stack\" aria-label=\"Overview\">\n");
    if (comparison)
        changes_write_verdict(out, comparison, true);
    add_warnings(out, &profile->warnings);
    if (!selection->kernels.count)
        strbuf_add(out, "<p class=\"notice\">This result holds no kernel. <code>msopprof-collect kernels</code> lists "
                        "those that a program launches.</p>\n");
    for (size_t i = 0; i < selection->kernels.count; i++)
        answers_write(out, result, selection, i);
    if (selection->kernels.count > 1)
        add_ranking(out, selection);
    if (selection->matching_count < profile->kernels.count)
        strbuf_format(out, "<p class=\"note\">--kernel-name chose %zu of the result's %zu kernels.</p>\n",
                      selection->matching_count, profile->kernels.count);
    if (profile->metrics.count)
        add_program_metrics(out, &profile->metrics);
    strbuf_add(out, "</section>\n");
}
