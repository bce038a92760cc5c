#include "suite/gate.h"

#include "base/message.h"
#include "base/path.h"
#include "base/tree.h"
#include "output/export/baseline.h"
#include "output/html/report.h"
#include "output/view/view.h"

#include <stdlib.h>

/* What a result is judged by. */
struct basis {
    const struct profile *profile; /* NULL if there is none */
    const char *label;             /* NULL for a baseline */
    const rule_list *rules;
};

static bool read_rules(const struct suite_case *which, rule_list *rules, struct error *err)
{
    return rule_parse_all(&which->limits, rules, err) || fail_within(err, "LIMITS");
}

/* For a run that prints JSON. */
static void keep_line(const struct suite_case *which, const char *line)
{
    if (which->news)
        strvec_push(&which->news->gate_lines, line);
}

PRINTF_LIKE(2) static void tell(const struct suite_case *which, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    keep_line(which, text.data);
    if (which->passed_line)
        strbuf_add_item(which->passed_line, " ", text.data);
    else
        message_note("[%s] %s", which->name, text.data);
}

void gate_warn(const struct suite_case *which, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    keep_line(which, text.data);
    message_warning("%s", text.data);
}

void gate_leave_unchecked(const struct suite_case *which, const char *why)
{
    AUTO_RULES rules = {0};
    AUTO_STRBUF text = {0};
    struct error told_by_verdict;
    read_rules(which, &rules, &told_by_verdict);
    VECTOR_EACH (rule, &rules)
        if (rule_is_relative(rule))
            strbuf_add_item(&text, " ", rule->text);
    if (!text.length)
        return;
    strbuf_format(&text, " was not checked; %s", why);
    if (which->unchecked)
        strbuf_add(which->unchecked, text.data);
    keep_line(which, text.data);
    if (which->news)
        which->news->verdict = "unchecked";
}

bool gate_forget(const struct suite_case *which, struct error *err)
{
    AUTO_FREE char *page = xasprintf("%s" GATE_PAGE_SUFFIX, which->collection_root);
    return !path_is_file(page) || tree_remove(page, err);
}

static bool write_page(const struct suite_case *which, const struct result *result, const struct comparison *comparison,
                       struct error *err)
{
    AUTO_FREE char *page = xasprintf("%s" GATE_PAGE_SUFFIX, which->collection_root);
    return report_write(page, result,
                        &(struct report_options){.comparison = comparison, .index_link = which->index_page}, err);
}

/* A summary is enough for the verdict. The explanation quotes source lines, so it needs the whole collection. */
static bool explain(const struct suite_case *which, const struct result *result, const struct basis *basis,
                    struct error *err)
{
    AUTO_RESULTS opened = {0};
    AUTO_COMPARISON comparison = {0};
    if (result->summary_only && !result_open_one(which->collection_root, &(struct result_options){0}, &opened, err))
        return false;
    const struct result *whole = result->summary_only ? opened.results.items : result;
    comparison_make(&comparison, basis->profile, whole->profile, basis->rules);
    comparison.base_label = basis->label ? basis->label : comparison.base_label;
    comparison.current_label = which->name;
    putchar('\n');
    AUTO_PAGE screen = page_open(stdout, PAGE_TEXT);
    view_comparison(&screen, &comparison);
    putchar('\n');
    fflush(stdout);
    return write_page(which, whole, &comparison, err);
}

static bool conclude(const struct suite_case *which, const struct result *result, const struct basis *basis,
                     struct error *err)
{
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, basis->profile, result->profile, basis->rules);
    if (comparison_gate(&comparison, err)) {
        if (which->unchecked && which->unchecked->length)
            return true;
        if (which->news && comparison.verdict != OUTCOME_NO_LIMITS)
            which->news->verdict = outcome_name(comparison.verdict);
        tell(which, "%s%s%s%s %s", basis->label ? "Against " : "", basis->label ? basis->label : "",
             basis->label ? ": " : "", comparison.headline, comparison.figures ? comparison.figures : "");
        VECTOR_EACH (note, &comparison.notes)
            tell(which, "Note: %s", *note);
        return true;
    }
    struct error why = {0};
    if (!explain(which, result, basis, &why))
        message_warning("%s: %s", which->name, why.message);
    return false;
}

bool gate_judge_against(const struct suite_case *which, const struct result *result, const struct profile *base,
                        const char *label, struct error *err)
{
    AUTO_RULES rules = {0};
    return read_rules(which, &rules, err) && conclude(which, result, &(struct basis){base, label, &rules}, err);
}

/* It borrows the rules. Free its `items`. */
static rule_list list_absolute(const rule_list *rules)
{
    rule_list absolute = {0};
    VECTOR_EACH (rule, rules)
        if (!rule_is_relative(rule))
            *VECTOR_PUSH(&absolute) = *rule;
    return absolute;
}

bool gate_judge_alone(const struct suite_case *which, const struct result *result, struct error *err)
{
    AUTO_RULES rules = {0};
    if (!read_rules(which, &rules, err))
        return false;
    rule_list absolute = list_absolute(&rules);
    bool passed = !absolute.count || conclude(which, result, &(struct basis){.rules = &absolute}, err);
    free(absolute.items);
    return passed;
}

static bool judge_without_file(const struct suite_case *which, const struct result *result, const rule_list *rules,
                               struct error *err)
{
    /* Accepting, the usual way out, would be refused. */
    if (!profile_is_sound(result->profile))
        return fail(err, ERROR_UNJUDGED, "the result is in doubt: %s", result->profile->doubts.items[0]);
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, NULL, result->profile, rules);
    if (comparison.verdict == OUTCOME_EXCEEDED)
        return conclude(which, result, &(struct basis){.rules = rules}, err);
    return fail(err, ERROR_UNJUDGED, "the baseline %s does not exist; build the target %s to write it", which->baseline,
                which->accept_target);
}

bool gate_judge(const struct suite_case *which, const struct result *result, struct error *err)
{
    AUTO_RULES rules = {0};
    AUTO_RESULTS baselines = {0};
    if (!read_rules(which, &rules, err))
        return false;
    if (which->baseline && !path_exists(which->baseline))
        return judge_without_file(which, result, &rules, err);
    if (which->baseline)
        return result_open_one(which->baseline, &(struct result_options){.prefer_summary = true}, &baselines, err) &&
               conclude(which, result, &(struct basis){baselines.results.items[0].profile, .rules = &rules}, err);
    gate_leave_unchecked(which, "set MSOPPROF_AGAINST=<revision>, or give the case a BASELINE");
    return gate_judge_alone(which, result, err);
}

/* NULL if there is none that can be read. */
static const struct profile *open_baseline(const struct suite_case *which, struct result_list *opened)
{
    struct error ignored = {0};
    if (!which->baseline || !path_exists(which->baseline) ||
        !result_open_one(which->baseline, &(struct result_options){.prefer_summary = true}, opened, &ignored))
        return NULL;
    return opened->results.items[0].profile;
}

bool gate_needs_second_count(const struct suite_case *which, const struct profile *profile)
{
    const struct metric *total = profile_total(profile);
    if (!which->baseline || !profile->exact || !profile_is_sound(profile) || !total || total->samples.count > 1)
        return false;
    AUTO_RESULTS opened = {0};
    const struct profile *base = open_baseline(which, &opened);
    /* A released baseline was called exact after one run, which may be this very one. */
    return !base || !base->exact || !base->kernels.count || !base->kernels.items[0]->groups.count ||
           metric_spread(profile_total(base)).median != total->samples.items[0];
}

bool gate_knows_count_wanders(const struct suite_case *which, const struct profile *profile)
{
    AUTO_RESULTS opened = {0};
    const struct profile *base = profile->exact ? open_baseline(which, &opened) : NULL;
    return base && ranking_count_wanders(base);
}

static bool check_absolute_limits(const struct suite_case *which, const struct profile *profile, const rule_list *rules,
                                  struct error *err)
{
    rule_list absolute = list_absolute(rules);
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, NULL, profile, &absolute);
    bool passed = comparison_gate(&comparison, err);
    struct error why = {0};
    if (!passed && !explain(which, &(struct result){.summary_only = true}, &(struct basis){.rules = &absolute}, &why))
        message_warning("%s: %s", which->name, why.message);
    free(absolute.items);
    return passed || fail_within(err, "accepting does not lift a max or min limit");
}

bool gate_accept(const struct suite_case *which, const struct profile *profile, struct error *err)
{
    AUTO_RULES rules = {0};
    bool changed = false;
    if (!read_rules(which, &rules, err) ||
        (which->baseline && !baseline_write(which->baseline, profile, &rules, &changed, err)))
        return false;
    if (which->baseline)
        message_note("[%s] %s %s", which->name, changed ? "wrote the baseline" : "no change to the baseline",
                     which->baseline);
    return check_absolute_limits(which, profile, &rules, err);
}
