/* One test case for each check. An exceeded limit is a failure, and what cannot be judged is an error: never a skip,
 * which CI would show as green. */
#include "output/export/export.h"

#include "output/escape.h"

struct junit_suite {
    const char *name;
    struct strbuf cases;
    size_t counts[OUTCOME_EXCEEDED + 1];
};

static void add_attribute(struct strbuf *out, const char *name, const char *value)
{
    strbuf_format(out, " %s=\"", name);
    escape_xml(out, value);
    strbuf_add_char(out, '"');
}

static void add_case(struct junit_suite *suite, const char *name, enum outcome outcome, const char *message,
                     const text_list *explanation)
{
    struct strbuf *out = &suite->cases;
    const char *element = outcome == OUTCOME_EXCEEDED ? "failure" : outcome > OUTCOME_PASSED ? "error" : "system-out";
    suite->counts[outcome]++;
    strbuf_add(out, "    <testcase");
    add_attribute(out, "classname", suite->name);
    add_attribute(out, "name", name);
    strbuf_format(out, ">\n      <%s", element);
    if (outcome > OUTCOME_PASSED) {
        add_attribute(out, "type", outcome_name(outcome));
        add_attribute(out, "message", message);
    }
    strbuf_add_char(out, '>');
    escape_xml(out, message);
    for (size_t i = 0; explanation && i < explanation->count; i++) {
        strbuf_add_char(out, '\n');
        escape_xml(out, explanation->items[i]);
    }
    strbuf_format(out, "</%s>\n    </testcase>\n", element);
}

void export_comparison_junit(FILE *stream, const struct comparison *comparison)
{
    struct junit_suite suite = {.name = comparison->current_label};
    VECTOR_EACH (check, &comparison->checks) {
        const struct kernel_change *kernel = comparison_checked_kernel(comparison, check);
        AUTO_FREE char *subject = check_subject_name(&check->subject);
        AUTO_FREE char *name = xasprintf("%s%s%s", check->rule->text, subject ? " on " : "", subject ? subject : "");
        const text_list *of_total = check->subject.scope == SCOPE_TOTAL ? &comparison->total_explanation : NULL;
        add_case(&suite, name, check->outcome, check->message, kernel ? &kernel->explanation : of_total);
    }
    if (!suite.counts[comparison->verdict])
        add_case(&suite, "comparison", comparison->verdict, comparison->headline, NULL);

    size_t errors = suite.counts[OUTCOME_UNJUDGED] + suite.counts[OUTCOME_INCONCLUSIVE];
    size_t total =
        errors + suite.counts[OUTCOME_EXCEEDED] + suite.counts[OUTCOME_PASSED] + suite.counts[OUTCOME_NO_LIMITS];
    AUTO_STRBUF attributes = {0};
    AUTO_STRBUF headline = {0};
    add_attribute(&attributes, "name", suite.name);
    strbuf_format(&attributes, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", total, suite.counts[OUTCOME_EXCEEDED],
                  errors);
    escape_xml(&headline, comparison->headline);
    if (comparison->figures) {
        strbuf_add_char(&headline, '\n');
        escape_xml(&headline, comparison->figures);
    }
    VECTOR_EACH (note, &comparison->notes) {
        strbuf_add_char(&headline, '\n');
        escape_xml(&headline, *note);
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites%s>\n  <testsuite%s>\n%s"
            "    <system-out>%s</system-out>\n  </testsuite>\n</testsuites>\n",
            attributes.data, attributes.data, strbuf_text(&suite.cases), strbuf_text(&headline));
    strbuf_release(&suite.cases);
}
