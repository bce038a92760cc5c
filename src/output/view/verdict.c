#include "output/view/verdict.h"

#include "output/view/view.h"
#include "profile/kernel_name.h"

enum { SCREEN_CHECK_LIMIT = 30, PAGE_CHECK_LIMIT = 200 };

static const enum style outcome_styles[] = {[OUTCOME_NO_LIMITS] = STYLE_STRONG,
                                            [OUTCOME_PASSED] = STYLE_GOOD,
                                            [OUTCOME_INCONCLUSIVE] = STYLE_WARNING,
                                            [OUTCOME_UNJUDGED] = STYLE_WARNING,
                                            [OUTCOME_EXCEEDED] = STYLE_BAD};

enum style outcome_style(enum outcome outcome)
{
    return outcome_styles[outcome];
}

struct cell shift_cell(struct arena *arena, const struct metric_change *change)
{
    return cell_shift(arena, change->base.median, change->current.median, change->change_pct, change->unit,
                      change->name);
}

bool kernel_is_shown(const struct comparison *comparison, const struct kernel_change *kernel)
{
    return kernel_is_selected(kernel->current ? kernel->current : kernel->base, comparison->kernel_glob);
}

static bool check_is_shown(const struct comparison *comparison, const struct limit_check *check)
{
    const struct kernel_change *kernel = comparison->kernel_glob ? comparison_checked_kernel(comparison, check) : NULL;
    return !kernel || check->outcome != OUTCOME_PASSED || kernel_is_shown(comparison, kernel);
}

void view_more(struct page *page, size_t count)
{
    page_say(page, LINE_SENTENCE, STYLE_FAINT, "And %zu more; %s--format json lists them all.", count,
             page->format == PAGE_HTML ? "compare " : "");
}

void view_limit(struct page *page, const struct limit_check *check)
{
    AUTO_FREE char *subject = check_subject_name(&check->subject);
    page_line(page, LINE_ITEM, outcome_styles[check->outcome], outcome_name(check->outcome),
              CELLS({check->rule->text, .kind = CELL_CODE}, {subject, STYLE_STRONG, .glue = " on "},
                    {check->message, .glue = ": "}));
}

void view_limits(struct page *page, const struct comparison *comparison)
{
    if (!comparison->checks.count)
        return;
    page_topic(page, "Limits");
    size_t limit = page->format == PAGE_HTML ? PAGE_CHECK_LIMIT : SCREEN_CHECK_LIMIT;
    size_t count = comparison->failed_check != NULL;
    if (comparison->failed_check)
        view_limit(page, comparison->failed_check);
    for (enum outcome outcome = OUTCOME_EXCEEDED; outcome >= OUTCOME_PASSED; outcome--)
        VECTOR_EACH (check, &comparison->checks)
            if (check->outcome == outcome && check != comparison->failed_check && check_is_shown(comparison, check) &&
                count++ < limit)
                view_limit(page, check);
    if (count > limit)
        view_more(page, count - limit);
    VECTOR_EACH (note, &comparison->notes)
        page_item(page, STYLE_WARNING, "note", "%s", *note);
}

void view_comparison_teaser(struct page *page, const struct comparison *comparison)
{
    struct cell name = {0};
    struct cell shift = {0};
    const struct limit_check *failed = comparison->failed_check;
    if (failed) {
        AUTO_FREE char *subject = check_subject_name(&failed->subject);
        name = cell_format(&page->arena, "%s%s%s", failed->rule->text, subject ? " on " : "", subject ? subject : "");
        name.style = STYLE_STRONG;
        shift = (struct cell){failed->message, .glue = ": "};
    }
    for (size_t i = 0; i < comparison->matched_count && !name.text; i++) {
        const struct kernel_change *kernel = &comparison->kernels.items[i];
        if (!kernel_is_shown(comparison, kernel))
            continue;
        name = (struct cell){kernel->name, .style = STYLE_STRONG};
        shift = shift_cell(&page->arena, &kernel->main);
        shift.glue = " against the baseline: ";
    }
    page_line(page, LINE_SENTENCE, outcome_styles[comparison->verdict], NULL,
              CELLS(name, shift, {comparison->headline, .glue = "\n"}, {comparison->figures, .glue = " "},
                    {"See what changed", .glue = " ", .html_only = true, .anchor = "#view=comparison"}));
}
