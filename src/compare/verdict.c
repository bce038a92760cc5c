/* From the checks to the verdict, and the line that tells it. */
#include "compare/steps.h"

#include "base/figure.h"
#include "base/text.h"
#include "profile/wording.h"

#include <math.h>

static void add_extent(struct strbuf *text, const struct comparison *comparison)
{
    size_t missing = 0;
    VECTOR_EACH (kernel, &comparison->kernels)
        missing += !kernel->current;
    size_t added = comparison->kernels.count - comparison->matched_count - missing;
    if (!comparison->base) {
        strbuf_format(text, "%s, no baseline", figure_count((double)added, "kernel", "kernels").text);
        return;
    }
    strbuf_format(text, "%s compared", figure_count((double)comparison->matched_count, "kernel", "kernels").text);
    if (added)
        strbuf_format(text, ", %zu new with no baseline", added);
    if (missing)
        strbuf_format(text, ", %zu missing", missing);
}

/* The total, or where a side has none, the kernel that moved most. */
static void add_change(struct strbuf *text, struct comparison *comparison)
{
    const struct metric_change *change = &comparison->total;
    const char *kernel = NULL;
    if (!change->base_repeats || !change->current_repeats) {
        if (!comparison->matched_count)
            return;
        change = &comparison->kernels.items->main;
        kernel = comparison->kernels.items->name;
    }
    if (change->base_repeats && change->current_repeats)
        strbuf_format(text, " %s%s%s: %s to %s (%s);", wording_metric_title(&comparison->arena, change->name),
                      kernel ? " of " : "", kernel ? kernel : "", figure_rounded(change->base.median, NULL).text,
                      figure_rounded(change->current.median, change->unit).text,
                      isnan(change->change_pct) ? "from zero" : figure_change(change->change_pct).text);
}

static void add_coverage(struct strbuf *text, struct comparison *comparison)
{
    struct coverage coverage = profile_coverage(comparison->current);
    if (coverage.measured)
        strbuf_format(text, " %s;", wording_coverage(&comparison->arena, coverage));
    if (coverage_is_partial(coverage) && comparison->verdict <= OUTCOME_PASSED)
        strbuf_add(text, " the others may have changed, and " MEASURE_ALL " measures them;");
    if (!profile_is_sound(comparison->current))
        strbuf_add(text, text->length ? " the new result is in doubt;" : " The new result is in doubt;");
}

static const char *write_headline(struct comparison *comparison)
{
    static const char *const titles[] = {[OUTCOME_NO_LIMITS] = "No limits given",
                                         [OUTCOME_PASSED] = "Passed",
                                         [OUTCOME_INCONCLUSIVE] = "Inconclusive",
                                         [OUTCOME_UNJUDGED] = "Cannot judge",
                                         [OUTCOME_EXCEEDED] = "Failed"};
    AUTO_STRBUF text = {0};
    strbuf_format(&text, "%s: ", titles[comparison->verdict]);
    VECTOR_EACH (difference, &comparison->differences)
        if (difference->blocking)
            return arena_format(&comparison->arena,
                                "%sthe results differ in %s (%s and %s), so nothing was compared; measure both alike.",
                                text.data, difference->name, difference->base, difference->current);
    for (enum outcome outcome = OUTCOME_EXCEEDED; outcome >= OUTCOME_PASSED; outcome--) {
        size_t count = 0;
        VECTOR_EACH (check, &comparison->checks)
            count += check->outcome == outcome;
        if (count)
            strbuf_format(&text, "%s %s; ", figure_count((double)count, "check", "checks").text, outcome_name(outcome));
    }
    if (comparison->absent_baseline)
        strbuf_format(&text,
                      "the baseline %s does not exist; build the profile-accept target, or name an earlier result",
                      comparison->absent_baseline);
    else
        add_extent(&text, comparison);
    return arena_format(&comparison->arena, "%s.", text.data);
}

static const char *write_figures(struct comparison *comparison)
{
    AUTO_STRBUF text = {0};
    add_change(&text, comparison);
    add_coverage(&text, comparison);
    return text.length ? arena_format(&comparison->arena, "%.*s.", (int)text.length - 2, text.data + 1) : NULL;
}

/* Of equally bad checks, one that names a kernel says more than the total, and then the one that moved most. */
static bool tells_more(const struct limit_check *check, const struct limit_check *other)
{
    if (check->outcome != other->outcome)
        return check->outcome > other->outcome;
    if (check->outcome == OUTCOME_UNJUDGED)
        return check->subject.scope == SCOPE_COVERAGE && other->subject.scope != SCOPE_COVERAGE;
    if (!check->subject.kernel != !other->subject.kernel)
        return check->subject.kernel;
    return fabs(check->change.change_pct) > fabs(other->change.change_pct);
}

void comparison_conclude(struct comparison *comparison)
{
    const struct limit_check *worst = NULL;
    VECTOR_EACH (check, &comparison->checks)
        worst = !worst || tells_more(check, worst) ? check : worst;
    comparison->verdict = worst ? worst->outcome : OUTCOME_NO_LIMITS;
    bool nothing_in_common = comparison->base && comparison->kernels.count && !comparison->matched_count;
    bool has_no_basis = nothing_in_common || comparison->absent_baseline;
    if (!comparison->comparable || (has_no_basis && comparison->verdict < OUTCOME_UNJUDGED))
        comparison->verdict = OUTCOME_UNJUDGED;
    comparison->failed_check =
        worst && worst->outcome > OUTCOME_PASSED && worst->outcome == comparison->verdict ? worst : NULL;
    comparison->headline = write_headline(comparison);
    comparison->figures = write_figures(comparison);
}

const struct kernel_change *comparison_checked_kernel(const struct comparison *comparison,
                                                      const struct limit_check *check)
{
    VECTOR_EACH (kernel, &comparison->kernels)
        if (kernel->name == check->subject.kernel)
            return kernel;
    return NULL;
}

char *check_subject_name(const struct check_subject *subject)
{
    switch (subject->scope) {
    case SCOPE_KERNEL:
        return xstrdup(subject->kernel);
    case SCOPE_GROUP:
        return xasprintf("%s (%s)", subject->kernel, subject->shape ? subject->shape : "no known shape");
    case SCOPE_TOTAL:
        return subject->kernel ? xasprintf("all launches of %s", subject->kernel) : xstrdup("the total");
    case SCOPE_COVERAGE:
        return xstrdup("the unmeasured launches");
    case SCOPE_PROGRAM:
        break;
    }
    return NULL;
}

bool comparison_gate(const struct comparison *comparison, struct error *err)
{
    if (comparison->verdict <= OUTCOME_PASSED)
        return true;
    enum error_kind kind = comparison->verdict == OUTCOME_EXCEEDED ? ERROR_LIMIT : ERROR_UNJUDGED;
    const struct limit_check *check = comparison->failed_check;
    if (!check)
        return fail(err, kind, "%s", comparison->headline);
    const struct kernel_change *kernel = comparison_checked_kernel(comparison, check);
    AUTO_FREE char *subject = check_subject_name(&check->subject);
    const char *more = comparison->headline;
    if (kind == ERROR_LIMIT && kernel && kernel->explanation.count &&
        text_equal(kernel->main.name, check->rule->metric))
        more = kernel->explanation.items[0];
    else if (kind == ERROR_LIMIT && check->subject.scope == SCOPE_TOTAL && comparison->total_explanation.count)
        more = comparison->total_explanation.items[0];
    return fail(err, kind, "%s%s%s: %s. %s", check->rule->text, subject ? " on " : "", subject ? subject : "",
                check->message, more);
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {[OUTCOME_NO_LIMITS] = "compared",
                                        [OUTCOME_PASSED] = "passed",
                                        [OUTCOME_INCONCLUSIVE] = "inconclusive",
                                        [OUTCOME_UNJUDGED] = "unjudged",
                                        [OUTCOME_EXCEEDED] = "exceeded"};
    return names[outcome];
}
